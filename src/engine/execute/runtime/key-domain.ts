import { type Column, type NumberArray, storedBounds, valueAt } from "../../catalog/column.ts";
import { boundsOf, orZero } from "../../catalog/column-builder.ts";
import type { Dictionary } from "../../catalog/dictionary.ts";
import type { Bounds } from "../../types/value.ts";
import { WORD_RANGE } from "./key-words.ts";
import type { Account } from "./memory.ts";
import { flatten, type Vector } from "./relation.ts";
import { scratch } from "./scratch.ts";
import { ValueNumbers } from "./value-numbers.ts";

/** How a value becomes a code: by its distance from the least value, or by looking it up. */
type Coding =
  | { readonly kind: "range"; readonly bounds: Bounds }
  | { readonly kind: "lookup"; readonly values: Dictionary | ValueNumbers };

/** One key column of a join's build side, as small codes. */
export interface KeyDomain {
  readonly coding: Coding;
  /** For each build row; -1 for a NULL that matches nothing. */
  readonly codes: Int32Array;
  readonly size: number;
  /** The code of NULL, or -1. */
  readonly nullCode: number;
}

export function keyDomain(vector: Vector, nullSafe: boolean, account: Account): KeyDomain {
  account(4 * (vector.rows ?? vector.column).length);
  const column = flatten(vector);
  const { coding, codes, size } = encode(column, account);
  const nullCode = nullSafe && column.nulls ? size : -1;
  const { nulls } = column;
  if (nulls) for (let row = 0; row < nulls.length; row++) if (nulls[row] === 1) codes[row] = nullCode;
  return { coding, codes, size: Math.max(1, size, nullCode + 1), nullCode };
}

function encode(column: Column, account: Account): Omit<KeyDomain, "nullCode"> {
  const { dictionary, length, nulls } = column;
  const values = column.values as NumberArray;
  if (dictionary) {
    return {
      coding: { kind: "lookup", values: dictionary },
      codes: copyOf(values),
      size: dictionary.entries.length,
    };
  }
  const codes = scratch(Int32Array, length);
  const bounds = storedBounds(column) && boundsOf(values, nulls, 0, length);
  if (bounds && bounds.max - bounds.min < WORD_RANGE - 2) {
    const { min, max } = orZero(bounds);
    for (let row = 0; row < length; row++) codes[row] = values[row] - min;
    return { coding: { kind: "range", bounds: { min, max } }, codes, size: max - min + 1 };
  }
  const numbers = new ValueNumbers(account, length);
  for (let row = 0; row < length; row++) codes[row] = numbers.add(valueAt(column, row));
  return { coding: { kind: "lookup", values: numbers }, codes, size: numbers.count };
}

function copyOf(values: NumberArray): Int32Array {
  const copy = scratch(Int32Array, values.length);
  copy.set(values);
  return copy;
}
