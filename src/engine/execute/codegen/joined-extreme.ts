import type { Column } from "../../catalog/column.ts";
import { gather } from "../../catalog/column-ops.ts";
import type { AggregateOverload } from "../../functions/definition.ts";
import { isText } from "../../types/sql-type.ts";
import { setBits } from "../runtime/bitmap.ts";
import { scratch } from "../runtime/scratch.ts";
import type { Task } from "../runtime/task.ts";
import { firstRows } from "../runtime/top-candidates.ts";
import type { Groups } from "./grouping.ts";
import { ONLY_GROUP } from "./kernel.ts";
import { type Binding, isStored, type Row, rowInColumn } from "./row.ts";

const MOST_ROWS_PER_JOINED_ROW = 32;

/**
 * `min` or `max` of text that a join reaches in no order. Each row only sets a bit, and the texts are read afterwards,
 * once each and in their own order. Undefined for any other call.
 */
export function emitJoinedExtreme(
  { kernel, likelyRows }: Row,
  { store, current }: Groups,
  { primitive }: AggregateOverload,
  [value]: readonly Binding[],
): (() => Task<Column>) | undefined {
  if ((primitive !== "min" && primitive !== "max") || current !== ONLY_GROUP || !isStored(value)) return undefined;
  const { column } = value.vector;
  if (value.cursor.rising || !isText(column.type) || column.length > MOST_ROWS_PER_JOINED_ROW * likelyRows)
    return undefined;
  store.account(column.length / 8);
  const seen = scratch(Int32Array, (column.length >>> 5) + 1);
  const at = rowInColumn(kernel, value);
  kernel.line(`${kernel.element(seen, `${at} >> 5`)} |= 1 << ${at};`);
  return function* extreme(): Task<Column> {
    const rows = setBits(seen);
    const key = { vector: { column, rows }, descending: primitive === "max", nullsFirst: false };
    const [best] = yield* firstRows([key], rows.length, 1, store.account);
    return gather(column, Int32Array.of(rows[best] ?? -1));
  };
}
