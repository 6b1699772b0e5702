/** A key of a nested type is sorted as a series of keys: its parts, among which NULL is the greatest. */

import type { Column, Spans } from "../../catalog/column.ts";
import { workingColumn } from "../../catalog/column-builder.ts";
import { gather } from "../../catalog/column-ops.ts";
import { partsOf } from "../../catalog/nested-column.ts";
import { comparatorFor } from "../../types/compare.ts";
import { BOOLEAN, INTEGER, isNested } from "../../types/sql-type.ts";
import type { Parts } from "../../types/value.ts";
import type { SortColumn } from "./sort-levels.ts";

/** Each position costs a pass over all rows, so longer lists are compared whole. */
const MOST_POSITIONS = 32;

/** Keys of flat types, each with the position of the key that it stands for. Each is made when it is asked for. */
export function* flatKeys(keys: readonly SortColumn[]): Generator<[number, SortColumn]> {
  for (const [position, key] of keys.entries()) for (const part of flatParts(key)) yield [position, part];
}

function* flatParts(key: SortColumn): Generator<SortColumn> {
  const { column, descending } = key;
  if (!isNested(column.type)) return yield { ...key, column: column.micros ?? column };
  if (column.nulls) yield { ...key, column: workingColumn(BOOLEAN, new Uint8Array(column.length), column.nulls) };
  const { children, spans } = partsOf(column);
  for (const part of spans ? byPosition(column, children[0], spans) : children)
    yield* flatParts({ column: part, descending, nullsFirst: descending });
}

function* byPosition(lists: Column, elements: Column, { starts, ends }: Spans): Generator<Column> {
  for (let position = 0; position < MOST_POSITIONS; position++) {
    const rows = starts.map((start, row) => (start + position < ends[row] ? start + position : -1));
    const isPresent = new Uint8Array(rows.length).map((_, row) => Number(rows[row] >= 0));
    if (!isPresent.includes(1)) return;
    yield workingColumn(BOOLEAN, isPresent);
    yield gather(elements, rows);
  }
  yield ranksOf(lists);
}

function ranksOf({ type, values, nulls, length }: Column): Column {
  const compare = comparatorFor(type);
  const order = (a: number, b: number): number => compare(values[a] as Parts, values[b] as Parts);
  const sorted = Array.from({ length }, (_, row) => row)
    .filter((row) => !nulls?.[row])
    .sort(order);
  const ranks = new Int32Array(length);
  for (let i = 1; i < sorted.length; i++)
    ranks[sorted[i]] = ranks[sorted[i - 1]] + Math.sign(order(sorted[i], sorted[i - 1]));
  return workingColumn(INTEGER, ranks);
}
