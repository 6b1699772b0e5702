import { type Column, type NumberArray, storedBounds } from "../../catalog/column.ts";
import { boundsOf, orZero } from "../../catalog/column-builder.ts";
import type { Dictionary } from "../../catalog/dictionary.ts";
import type { Bounds } from "../../types/value.ts";
import { keyCodesOf, translateCodes } from "./key-codes.ts";
import { offsetsFrom, WORD_RANGE } from "./key-words.ts";
import type { Account } from "./memory.ts";
import { flatten, nullsOf, type Vector } from "./relation.ts";
import { scratch } from "./scratch.ts";
import type { Task } from "./task.ts";
import { numberVector, type ValueNumbers, valueNumbersFor, WordNumbers } from "./value-numbers.ts";

/** How a value becomes a code: by its distance from the least value, or by looking it up. */
type Coding =
  | { readonly kind: "range"; readonly bounds: Bounds }
  | { readonly kind: "lookup"; readonly values: Dictionary | ValueNumbers }
  /** The codes are the stored column's own. Only the values of another column need `numbers`. */
  | { readonly kind: "stored"; readonly column: Column; numbers(): WordNumbers };

export interface KeyCoding {
  readonly coding: Coding;
  /** The code of NULL, or -1. */
  readonly nullCode: number;
}

/** One key column of a join's build side, as small codes. */
export interface KeyDomain extends KeyCoding {
  /** For each build row; -1 for a NULL that matches nothing. */
  readonly codes: Int32Array;
  readonly size: number;
}

export function* keyDomain(vector: Vector, nullSafe: boolean, account: Account): Task<KeyDomain> {
  account(4 * (vector.rows ?? vector.column).length);
  const nulls = nullsOf(vector);
  const { coding, codes, size } = storedCodes(vector, account) ?? (yield* encode(vector, account));
  const nullCode = nullSafe && nulls ? size : -1;
  if (nulls) markNulls(nulls, nullCode, codes);
  return { coding, codes, size: Math.max(1, size, nullCode + 1), nullCode };
}

type Encoded = Omit<KeyDomain, "nullCode">;

/** The column's own codes, unless it has more values than the build side has rows. */
function storedCodes({ column, rows }: Vector, account: Account): Encoded | undefined {
  const stored = keyCodesOf(column);
  if (!stored || stored.firstRows.length > (rows ?? column).length) return undefined;
  const size = stored.firstRows.length;
  let numbered: WordNumbers | undefined;
  const numbers = (): WordNumbers => {
    if (numbered) return numbered;
    numbered = new WordNumbers(column.type, account, size);
    translateCodes(column, stored, numbered, true);
    return numbered;
  };
  const codes = offsetsFrom(flatten({ column: stored.codes, rows }).values as NumberArray, 0);
  return { coding: { kind: "stored", column, numbers }, codes, size };
}

function* encode(vector: Vector, account: Account): Task<Encoded> {
  const { length } = vector.rows ?? vector.column;
  const narrow = storedBounds(vector.column) && narrowCodes(flatten(vector));
  if (narrow) return narrow;
  const numbers = valueNumbersFor(vector.column.type, account, length);
  const codes = yield* numberVector(numbers, vector, true, scratch(Int32Array, length));
  return { coding: { kind: "lookup", values: numbers }, codes, size: numbers.count };
}

/** For text with a dictionary, and numbers whose range fits a word. */
function narrowCodes(column: Column): Encoded | undefined {
  const { dictionary, length, nulls } = column;
  const values = column.values as NumberArray;
  if (dictionary) {
    const codes = offsetsFrom(values, 0);
    return { coding: { kind: "lookup", values: dictionary }, codes, size: dictionary.entries.length };
  }
  const bounds = boundsOf(values, nulls, 0, length);
  if (bounds.max - bounds.min >= WORD_RANGE - 2) return undefined;
  const { min, max } = orZero(bounds);
  return { coding: { kind: "range", bounds: { min, max } }, codes: offsetsFrom(values, min), size: max - min + 1 };
}

function markNulls(nulls: Uint8Array, nullCode: number, codes: Int32Array): void {
  for (let row = 0; row < nulls.length; row++) if (nulls[row] === 1) codes[row] = nullCode;
}
