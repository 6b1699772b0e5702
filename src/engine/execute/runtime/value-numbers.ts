import { type Column, isNumberArray, longsOf, storageOf, valueAt } from "../../catalog/column.ts";
import { longOf } from "../../catalog/limbs.ts";
import { overLimit } from "../../common/limits.ts";
import { identityKey } from "../../types/compare.ts";
import { INT64, inRange } from "../../types/exact.ts";
import { exactRange } from "../../types/kinds.ts";
import { partTypes } from "../../types/nested-types.ts";
import { isFloating, isNested, isText, type NestedType, type SqlType } from "../../types/sql-type.ts";
import type { NonNullValue, Parts } from "../../types/value.ts";
import { KeyTable } from "./key-table.ts";
import type { Account } from "./memory.ts";
import { TextNumbers } from "./text-numbers.ts";

/** Numbers the distinct values of one type from 0, so that they can be parts of keys. */
export interface ValueNumbers {
  readonly count: number;
  /** The value's number, or -1. */
  find(value: NonNullValue): number;
  add(value: NonNullValue): number;
}

export function valueNumbersFor(type: SqlType, account: Account, expected = 0): ValueNumbers {
  if (isNested(type)) return new NestedNumbers(type, account, expected);
  return isText(type) ? new TextNumbers(account, expected) : new WordNumbers(type, account, expected);
}

const BYTES_PER_ENTRY = 64;

/** A value's parts are numbered, and then each of its prefixes in turn, from the one before and the next part. */
class NestedNumbers implements ValueNumbers {
  readonly #parts: readonly ValueNumbers[];
  readonly #prefixes: KeyTable;
  readonly #wholes: KeyTable;

  constructor(type: NestedType, account: Account, expected: number) {
    this.#parts = partTypes(type).map((part) => valueNumbersFor(part, account));
    this.#prefixes = new KeyTable(2, account);
    this.#wholes = new KeyTable(2, account, expected);
  }

  get count(): number {
    return this.#wholes.count;
  }

  find(value: Parts): number {
    return this.#lookUp(value, false);
  }

  add(value: Parts): number {
    return this.#lookUp(value, true);
  }

  #lookUp(parts: Parts, adds: boolean): number {
    const numberings = this.#parts;
    let prefix = NULL;
    let last = UNKNOWN;
    for (let i = 0; i < parts.length; i++) {
      if (i > 0) prefix = adds ? this.#prefixes.add(prefix, last) : this.#prefixes.find(prefix, last);
      const part = parts[i];
      const numbers = numberings[numberings.length > 1 ? i : 0];
      last = part === null ? NULL : adds ? numbers.add(part) : numbers.find(part);
      if (prefix === UNKNOWN || last === UNKNOWN) return UNKNOWN;
    }
    return adds ? this.#wholes.add(prefix, last) : this.#wholes.find(prefix, last);
  }
}

/** The 64 bits of a key. */
const doubles = new Float64Array(1);
const longs = new BigInt64Array(doubles.buffer);
const halves = new Int32Array(doubles.buffer);

/** The high word of the keys that stand in for values which do not fit 64 bits. */
const STAND_IN = -(2 ** 31);
const [UNKNOWN, NULL] = [-1, -2];

/** As many as a Map can hold. */
const MOST_STAND_INS = 2 ** 24;

/** For anything but text and nested values. A value is two words of a hash table's key. */
export class WordNumbers implements ValueNumbers {
  readonly #table: KeyTable;
  readonly #standIns = new Map<unknown, number>();
  readonly #isFloating: boolean;
  readonly #mayBeWider: boolean;

  constructor(
    type: SqlType,
    readonly account: Account,
    readonly expected: number,
  ) {
    this.#table = new KeyTable(2, account, expected);
    this.#isFloating = isFloating(type);
    this.#mayBeWider = exactRange(type).max > INT64.max;
  }

  get count(): number {
    return this.#table.count;
  }

  find(value: NonNullValue): number {
    this.#split(value, false);
    return this.#table.find(halves[0], halves[1]);
  }

  add(value: NonNullValue): number {
    this.#split(value, true);
    return this.#table.add(halves[0], halves[1]);
  }

  /** For a whole number of 64 bits, which then need not be made a bigint. */
  ofWords(low: number, high: number, adds: boolean): number {
    if (high === STAND_IN) return this[adds ? "add" : "find"](longOf(low, high));
    return adds ? this.#table.add(low, high) : this.#table.find(low, high);
  }

  enqueue(position: number, value: NonNullValue, adds: boolean): void {
    this.#split(value, adds);
    this.#table.enqueue(position, halves[0], halves[1]);
  }

  enqueueWords(position: number, low: number, high: number, adds: boolean): void {
    if (high === STAND_IN) this.enqueue(position, longOf(low, high), adds);
    else this.#table.enqueue(position, low, high);
  }

  lookUpQueued(count: number, adds: boolean, numbers: Int32Array): void {
    this.#table.lookUpQueued(count, adds, numbers);
  }

  /** Writes the numbers of at most a zone of rows. NULL counts as one more value. */
  numberRows(column: Column, rows: Int32Array, adds: boolean, numbers: Int32Array): void {
    const { nulls } = column;
    const words = longsOf(column)?.words;
    const storage = storageOf(column);
    const values = isNumberArray(storage) ? storage : undefined;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      if (row < 0 || (nulls !== undefined && nulls[row] === 1)) this.#table.enqueue(i, NULL, STAND_IN);
      else if (words !== undefined) this.enqueueWords(i, words[2 * row], words[2 * row + 1], adds);
      else this.enqueue(i, values ? values[row] : (valueAt(column, row) as NonNullValue), adds);
    }
    this.lookUpQueued(rows.length, adds, numbers);
  }

  /** Writes the value's words to `halves`. NaN has many bit patterns, so it takes a stand-in. */
  #split(value: NonNullValue, adds: boolean): void {
    if (typeof value === "bigint" && !(this.#mayBeWider && !inRange(value, INT64))) {
      longs[0] = value;
    } else if (typeof value !== "number" || Number.isNaN(value)) {
      halves[1] = STAND_IN;
    } else if (this.#isFloating) {
      doubles[0] = value + 0;
    } else {
      const high = Math.floor(value / 2 ** 32);
      halves[0] = (value - high * 2 ** 32) >>> 0;
      halves[1] = high;
    }
    if (halves[1] === STAND_IN) halves[0] = this.#standInFor(identityKey(value), adds);
  }

  #standInFor(key: unknown, adds: boolean): number {
    const { size } = this.#standIns;
    const known = this.#standIns.get(key);
    if (known !== undefined || !adds) return known ?? UNKNOWN;
    if (size === MOST_STAND_INS) throw overLimit("The number of distinct keys", MOST_STAND_INS);
    this.account(BYTES_PER_ENTRY);
    this.#standIns.set(key, size);
    return size;
  }
}
