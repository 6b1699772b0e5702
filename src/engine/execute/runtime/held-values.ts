import { type Column, valueAt } from "../../catalog/column.ts";
import { gather } from "../../catalog/column-ops.ts";
import type { AggregateCall } from "../../logical/expression.ts";
import { ColumnWriter } from "./column-writer.ts";
import type { Account } from "./memory.ts";
import { scratch } from "./scratch.ts";
import { sortRows } from "./sort.ts";
import type { Task } from "./task.ts";

const ROWS_PER_PAUSE = 1 << 14;

/**
 * A call's result for each group, from columns of the rows that it counts: the group, the arguments and
 * any sort keys. Sorting them lets one state at a time take its rows, where a state for each group would
 * miss the cache on every row.
 */
export function* aggregateHeld(
  { overload, args, orderBy, column }: AggregateCall,
  [groups, ...others]: readonly Column[],
  groupCount: number,
  account: Account,
): Task<Column> {
  const keys = others.slice(args.length).map((values, i) => ({ ...orderBy[i], column: values }));
  const byGroup = { column: groups, descending: false, nullsFirst: false };
  const { order, ties } = yield* sortRows([byGroup, ...keys], groups.length, account);
  const values = others.slice(0, args.length).map((each) => gather(each, order, scratch));
  const results = new ColumnWriter(column.type, groupCount, account);
  let row = 0;
  const finishGroup = (group: number): void => {
    const state = overload.create();
    const first = row;
    const hasRows = row < order.length && groups.values[order[row]] === group;
    for (; hasRows && row < order.length && (row === first || ties[row] > 0); row++) {
      if (values.length === 1) state.add(valueAt(values[0], row));
      else state.add(...values.map((each) => valueAt(each, row)));
    }
    results.set(group, state.result());
  };
  for (let group = 0, paused = 0; group < groupCount; group++) {
    finishGroup(group);
    if (row + group - paused < ROWS_PER_PAUSE) continue;
    paused = row + group;
    yield;
  }
  return results.column();
}
