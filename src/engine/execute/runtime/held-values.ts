import { type Column, holdsNumbers, valueAt } from "../../catalog/column.ts";
import { gather } from "../../catalog/column-ops.ts";
import { durationColumn } from "../../catalog/unboxed-column.ts";
import type { Accumulator, AggregateOverload } from "../../functions/definition.ts";
import type { AggregateCall, Constant } from "../../logical/expression.ts";
import { BIGINT } from "../../types/sql-type.ts";
import { type HeldRows, rowsByGroup, sortByGroup } from "./by-group.ts";
import { ColumnWriter } from "./column-writer.ts";
import type { Account } from "./memory.ts";
import { scratch } from "./scratch.ts";
import type { Task } from "./task.ts";

const ROWS_PER_PAUSE = 1 << 14;

/**
 * A call's result for each group. `columns` are its arguments, up to those at the end that are constants. Sorting the
 * rows lets one state at a time take its own, where a state for each group would miss the cache on every row.
 */
export function* aggregateHeld(
  call: AggregateCall,
  held: HeldRows,
  columns: readonly Column[],
  account: Account,
): Task<Column> {
  const { overload, args } = call;
  const [first] = columns;
  const isAdoptable = columns.length === 1 && held.keys.length === 0 && overload.create().adopt;
  // A quantile of intervals is one of them, so it can be found among their microseconds.
  if (isAdoptable && first.micros && overload.returns.kind === "interval") {
    const ofMicros = { ...call, overload: { ...overload, returns: BIGINT } };
    return durationColumn(yield* aggregateHeld(ofMicros, held, [first.micros], account));
  }
  if (isAdoptable && holdsNumbers(first)) {
    const { values, starts } = yield* sortByGroup(held.groups, first.values, held.groupCount, account);
    return yield* finishGroups(overload, starts, account, (state, from, to) =>
      state.adopt?.(values.subarray(from, to)),
    );
  }
  const { values: order, starts } = yield* rowsByGroup(held, account);
  const sorted = columns.map((each) => gather(each, order, scratch));
  const values = args.map((arg, i) => (i < columns.length ? null : (arg as Constant).value));
  return yield* finishGroups(overload, starts, account, (state, from, to) => {
    for (let row = from; row < to; row++) {
      for (let i = 0; i < sorted.length; i++) values[i] = valueAt(sorted[i], row);
      if (values.length === 1) state.add(values[0]);
      else state.add(...values);
    }
  });
}

/** `fill` gives a state the rows of its group. */
function* finishGroups(
  overload: AggregateOverload,
  starts: Int32Array,
  account: Account,
  fill: (state: Accumulator, from: number, to: number) => void,
): Task<Column> {
  const groupCount = starts.length - 1;
  const results = new ColumnWriter(overload.returns, groupCount, account);
  let group = 0;
  const advance = (): void => {
    const limit = group + starts[group] + ROWS_PER_PAUSE;
    for (; group < groupCount && group + starts[group] < limit; group++) {
      const state = overload.create();
      fill(state, starts[group], starts[group + 1]);
      results.set(group, state.result());
    }
  };
  for (advance(); group < groupCount; advance()) yield;
  return results.column();
}
