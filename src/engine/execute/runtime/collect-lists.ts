import type { Column } from "../../catalog/column.ts";
import { bytesOfColumn, gather } from "../../catalog/column-ops.ts";
import { nestedColumn } from "../../catalog/nested-column.ts";
import type { AggregateCall } from "../../logical/expression.ts";
import type { ListType } from "../../types/sql-type.ts";
import { type HeldRows, rowsByGroup } from "./by-group.ts";
import type { Account } from "./memory.ts";
import { takeEach, type Vector } from "./relation.ts";
import type { Task } from "./task.ts";

/** `list(value)` for each group. Sorted by group, the values are one column of elements, so no list is made as an array. */
export function* collectLists(
  { column }: AggregateCall,
  held: HeldRows,
  values: Vector,
  account: Account,
): Task<Column> {
  const { values: order, starts } = yield* rowsByGroup(held, account);
  const spans = { starts: starts.slice(0, -1), ends: starts.slice(1) };
  const isEmpty = (start: number, group: number): boolean => start === spans.ends[group];
  const nulls = spans.starts.some(isEmpty) ? Uint8Array.from(spans.starts, (...at) => +isEmpty(...at)) : undefined;
  const [{ column: source, rows = order }] = takeEach([values], order);
  const children = [gather(source, rows)];
  const lists = nestedColumn(column.type as ListType, held.groupCount, { spans, children }, nulls);
  account(bytesOfColumn(lists));
  return lists;
}
