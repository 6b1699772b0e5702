import { identityKey } from "../../types/compare.ts";
import { overLimit } from "../../types/limits.ts";
import type { Value } from "../../types/value.ts";
import { KeyTable } from "./key-table.ts";
import type { Account } from "./memory.ts";

const double = new Float64Array(1);
const long = new BigInt64Array(double.buffer);
const halves = new Int32Array(double.buffer);

/** As many as a Map can hold. */
const MOST_OBJECTS = 2 ** 24;
const BYTES_PER_ENTRY = 64;

/** Numbers the distinct values of any one type from 0, so that they can be parts of keys. */
export class ValueNumbers {
  count = 0;
  #doubles: KeyTable | undefined;
  #longs: KeyTable | undefined;
  readonly #others = new Map<unknown, number>();

  constructor(
    readonly account: Account,
    readonly expected = 0,
  ) {}

  /** The value's number, or -1. */
  find(value: Value): number {
    const key = identityKey(value);
    return this.#tableFor(key)?.find(halves[0], halves[1]) ?? this.#others.get(key) ?? -1;
  }

  add(value: Value): number {
    const key = identityKey(value);
    const number = this.#tableFor(key)?.add(halves[0], halves[1], this.count) ?? this.#addOther(key);
    if (number === this.count) this.count++;
    return number;
  }

  /** For a key of 64 bits, which it leaves in `halves`. NaN has many bit patterns, so it is not one. */
  #tableFor(key: unknown): KeyTable | undefined {
    if (typeof key === "number" && !Number.isNaN(key)) {
      double[0] = key + 0;
      this.#doubles ??= new KeyTable(2, this.account, this.#longs ? 0 : this.expected);
      return this.#doubles;
    }
    if (typeof key !== "bigint" || BigInt.asIntN(64, key) !== key) return undefined;
    long[0] = key;
    this.#longs ??= new KeyTable(2, this.account, this.expected);
    return this.#longs;
  }

  #addOther(key: unknown): number {
    const known = this.#others.get(key);
    if (known !== undefined) return known;
    if (this.#others.size === MOST_OBJECTS) throw overLimit("The number of distinct text keys", MOST_OBJECTS);
    this.account(BYTES_PER_ENTRY + (typeof key === "string" ? key.length : 0));
    this.#others.set(key, this.count);
    return this.count;
  }
}
