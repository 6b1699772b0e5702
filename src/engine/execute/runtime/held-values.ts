import { type Column, isNumberArray, storageOf, valueAt } from "../../catalog/column.ts";
import { gather } from "../../catalog/column-ops.ts";
import type { Accumulator } from "../../functions/definition.ts";
import type { AggregateCall } from "../../logical/expression.ts";
import { sortByGroup } from "./by-group.ts";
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
  call: AggregateCall,
  [groups, ...others]: readonly Column[],
  groupCount: number,
  account: Account,
): Task<Column> {
  const { overload, args, orderBy } = call;
  const [{ dictionary, type }] = others;
  const numbers = storageOf(others[0]);
  if (
    others.length === 1 &&
    isNumberArray(numbers) &&
    !dictionary &&
    type.kind !== "boolean" &&
    overload.create().adopt
  ) {
    const { values, starts } = yield* sortByGroup(groups.values as Int32Array, numbers, groupCount, account);
    return yield* finishGroups(call, groupCount, account, (state, group) => {
      state.adopt?.(values.subarray(starts[group], starts[group + 1]));
      return starts[group + 1];
    });
  }
  const keys = others.slice(args.length).map((values, i) => ({ ...orderBy[i], column: values }));
  const byGroup = { column: groups, descending: false, nullsFirst: false };
  const { order, ties } = yield* sortRows([byGroup, ...keys], groups.length, account);
  const values = others.slice(0, args.length).map((each) => gather(each, order, scratch));
  let row = 0;
  return yield* finishGroups(call, groupCount, account, (state, group) => {
    const first = row;
    const hasRows = row < order.length && groups.values[order[row]] === group;
    for (; hasRows && row < order.length && (row === first || ties[row] > 0); row++) {
      if (values.length === 1) state.add(valueAt(values[0], row));
      else state.add(...values.map((each) => valueAt(each, row)));
    }
    return row;
  });
}

/** `fill` gives a state its group's rows, and returns how many rows have been given in all. */
function* finishGroups(
  { overload, column }: AggregateCall,
  groupCount: number,
  account: Account,
  fill: (state: Accumulator, group: number) => number,
): Task<Column> {
  const results = new ColumnWriter(column.type, groupCount, account);
  let group = 0;
  let work = 0;
  const advance = (): void => {
    for (const limit = work + ROWS_PER_PAUSE; group < groupCount && work < limit; group++) {
      const state = overload.create();
      work = fill(state, group) + group;
      results.set(group, state.result());
    }
  };
  for (advance(); group < groupCount; advance()) yield;
  return results.column();
}
