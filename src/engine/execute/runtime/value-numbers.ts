import { identityKey } from "../../types/compare.ts";
import { overLimit } from "../../types/limits.ts";
import type { Value } from "../../types/value.ts";
import { KeyTable } from "./key-table.ts";
import type { Account } from "./memory.ts";

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

/** As many as a Map can hold. */
const MOST_OBJECTS = 2 ** 24;
const BYTES_PER_ENTRY = 64;

/** Numbers the distinct values of any one type from 0, so that they can be parts of keys. */
export class ValueNumbers {
  count = 0;
  readonly #doubles: KeyTable;
  /** From a double's number in `#doubles` to its number here. */
  readonly #ofDoubles: number[] = [];
  readonly #others = new Map<unknown, number>();

  constructor(readonly account: Account) {
    this.#doubles = new KeyTable(2, account);
  }

  /** The value's number, or -1. */
  find(value: Value): number {
    const key = identityKey(value);
    if (!splitDouble(key)) return this.#others.get(key) ?? -1;
    const found = this.#doubles.find(halves[0], halves[1]);
    return found < 0 ? -1 : this.#ofDoubles[found];
  }

  add(value: Value): number {
    const key = identityKey(value);
    if (splitDouble(key)) {
      const found = this.#doubles.add(halves[0], halves[1]);
      if (found === this.#ofDoubles.length) this.#ofDoubles.push(this.count++);
      return this.#ofDoubles[found];
    }
    const known = this.#others.get(key);
    if (known !== undefined) return known;
    if (this.#others.size === MOST_OBJECTS) throw overLimit("The number of distinct text keys", MOST_OBJECTS);
    this.account(BYTES_PER_ENTRY);
    this.#others.set(key, this.count);
    return this.count++;
  }
}

/** Leaves a number's bits in `halves`. NaN has many bit patterns, so it counts as an object. */
function splitDouble(key: unknown): boolean {
  if (typeof key !== "number" || Number.isNaN(key)) return false;
  double[0] = key + 0;
  return true;
}
