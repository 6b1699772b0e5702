import { type Column, isNumberArray, longsOf, storageOf, valueAt, ZONE_ROWS } from "../../catalog/column.ts";
import { longOf } from "../../catalog/limbs.ts";
import { overLimit } from "../../common/limits.ts";
import { identityKey } from "../../types/compare.ts";
import { INT64, inRange } from "../../types/exact.ts";
import { exactRange } from "../../types/kinds.ts";
import { isFloating, isNested, isText, type SqlType } from "../../types/sql-type.ts";
import type { NonNullValue } from "../../types/value.ts";
import { ByteNumbers, writeIdentity } from "./byte-numbers.ts";
import { KeyTable } from "./key-table.ts";
import type { Account } from "./memory.ts";
import { consecutiveRows, type Vector } from "./relation.ts";
import { inChunks, type Task } from "./task.ts";

/** Numbers the distinct values of one type from 0, so that they can be parts of keys. */
export type ValueNumbers = WordNumbers | ByteNumbers;

export function valueNumbersFor(type: SqlType, account: Account, expected = 0): ValueNumbers {
  if (isNested(type)) return new ByteNumbers(writeIdentity, account, expected);
  if (isText(type)) return new ByteNumbers((out, text: string) => out.text(text), account, expected);
  return new WordNumbers(type, account, expected);
}

/** Writes the number of each row, or -1. NULL counts as one more value. */
export function* numberVector(
  numbers: ValueNumbers,
  { column, rows }: Vector,
  adds: boolean,
  into: Int32Array,
): Task<Int32Array> {
  const numberRows = (from: number, to: number): void =>
    numbers.numberRows(column, rows?.subarray(from, to) ?? consecutiveRows(from, to), adds, into.subarray(from));
  yield* inChunks(into.length, numberRows, ZONE_ROWS);
  return into;
}

const BYTES_PER_ENTRY = 64;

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
export class WordNumbers extends KeyTable {
  readonly #standIns = new Map<unknown, number>();
  readonly #isFloating: boolean;
  readonly #mayBeWider: boolean;

  constructor(type: SqlType, account: Account, expected: number) {
    super(2, account, expected);
    this.#isFloating = isFloating(type);
    this.#mayBeWider = exactRange(type).max > INT64.max;
  }

  /** The value's number, or -1. */
  lookUp(value: NonNullValue, adds: boolean): number {
    this.enqueueValue(0, value, adds);
    return this.lookUpOne(adds);
  }

  /** For a whole number of 64 bits, which then need not be made a bigint. */
  lookUpLong(low: number, high: number, adds: boolean): number {
    this.enqueueLong(0, low, high, adds);
    return this.lookUpOne(adds);
  }

  enqueueValue(position: number, value: NonNullValue, adds: boolean): void {
    this.#split(value, adds);
    this.enqueue(position, halves[0], halves[1]);
  }

  enqueueLong(position: number, low: number, high: number, adds: boolean): void {
    if (high === STAND_IN) this.enqueueValue(position, longOf(low, high), adds);
    else this.enqueue(position, low, high);
  }

  numberRows(column: Column, rows: Int32Array, adds: boolean, numbers: Int32Array): void {
    const { nulls } = column;
    const words = longsOf(column)?.words;
    const storage = storageOf(column);
    const values = isNumberArray(storage) ? storage : undefined;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      if (row < 0 || (nulls !== undefined && nulls[row] === 1)) this.enqueue(i, NULL, STAND_IN);
      else if (words !== undefined) this.enqueueLong(i, words[2 * row], words[2 * row + 1], adds);
      else this.enqueueValue(i, values ? values[row] : (valueAt(column, row) as NonNullValue), adds);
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
