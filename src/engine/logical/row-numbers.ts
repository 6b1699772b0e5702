import { rowNumber } from "../functions/window/index.ts";
import { newColumn } from "./build.ts";
import type { ColumnRef, Expression, Frame, SortKey } from "./expression.ts";
import type { IdSource, LogicalNode, Origin } from "./node.ts";

export const WHOLE_PARTITION: Frame = {
  unit: "rows",
  start: { kind: "unbounded" },
  end: { kind: "unbounded" },
  exclude: "none",
};

/** Adds a column that numbers the rows of each partition from 1. */
export function numberRows(
  input: LogicalNode,
  partitionBy: readonly Expression[],
  orderBy: readonly SortKey[],
  origin: Origin,
  ids: IdSource,
): { plan: LogicalNode; column: ColumnRef } {
  const column = newColumn(ids, "row_number", rowNumber.returns);
  const call = { column, name: "row_number", overload: rowNumber, args: [], distinct: false, orderBy: [] };
  const calls = [{ ...call, frame: WHOLE_PARTITION, ignoreNulls: false }];
  return { column, plan: { kind: "window", origin, input, partitionBy, orderBy, calls } };
}
