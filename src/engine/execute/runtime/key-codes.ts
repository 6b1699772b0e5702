/**
 * Dictionary codes for a stored column of scattered values, such as 64-bit ids. They are made the first time that most
 * of its rows are grouped, and stay with the column, as the codes of text do. An array then serves for a hash table.
 */

import type { Column } from "../../catalog/column.ts";
import { INTEGER } from "../../types/sql-type.ts";
import type { Account } from "./memory.ts";
import type { Vector } from "./relation.ts";
import { scratch } from "./scratch.ts";
import { finish, type Task } from "./task.ts";
import { numberVector, WordNumbers } from "./value-numbers.ts";

export interface KeyCodes {
  /** Each row's code, counting from 0 in order of arrival. NULL has a code like any other value. */
  readonly codes: Column;
  /** For each code, the first row that has it. */
  readonly firstRows: Int32Array;
}

const known = new WeakMap<Column, KeyCodes>();

export function keyCodesOf(column: Column): KeyCodes | undefined {
  return known.get(column);
}

/**
 * The vector's codes, if it has any. A padded column with NULLs is left as it is, since its padding would not equal
 * the code of NULL.
 */
export function asCodes(vector: Vector, isPadded = vector.padded): Vector {
  const coded = isPadded && vector.column.nulls ? undefined : known.get(vector.column);
  return coded ? { ...vector, column: coded.codes } : vector;
}

export function* encodeKeys(column: Column, expected: number, account: Account): Task {
  const { type, length } = column;
  const numbers = new WordNumbers(type, account, expected);
  const values = yield* numberVector(numbers, { column }, true, new Int32Array(length));
  const bounds = { min: 0, max: numbers.count - 1 };
  const layout = { sorted: false, unique: numbers.count === length };
  known.set(column, {
    codes: { type: INTEGER, length, values, bounds, layout },
    firstRows: firstRowsOf(values, numbers.count),
  });
}

function firstRowsOf(codes: Int32Array, count: number): Int32Array {
  const firstRows = new Int32Array(count);
  for (let row = 0, next = 0; next < count; row++) {
    firstRows[next] = row;
    next += +(codes[row] === next);
  }
  return firstRows;
}

/** For each code, the number that its value has among `numbers`, or -1. */
export function translateCodes(
  column: Column,
  { firstRows }: KeyCodes,
  numbers: WordNumbers,
  adds = false,
): Int32Array {
  return finish(numberVector(numbers, { column, rows: firstRows }, adds, scratch(Int32Array, firstRows.length)));
}
