import type { NumberArray } from "../../catalog/column.ts";
import { perKind } from "../../catalog/per-kind.ts";
import type { Account } from "./memory.ts";
import { scratch } from "./scratch.ts";
import { sortRows } from "./sort.ts";
import type { SortColumn } from "./sort-levels.ts";
import { inChunks, type Task } from "./task.ts";

/** The rows that an aggregate has kept until all had arrived. */
export interface HeldRows {
  /** Each row's group. */
  readonly groups: Int32Array;
  readonly groupCount: number;
  /** The call's ORDER BY. */
  readonly keys: readonly SortColumn[];
}

export interface Grouped<Values = Float64Array> {
  /** Each group's values, in the order of its rows. */
  readonly values: Values;
  /** Where each group's values start, and then their number. */
  readonly starts: Int32Array;
}

const distribute = perKind(
  (values, groups: Int32Array, next: Int32Array, sorted: Float64Array, from: number, to: number) => {
    for (let row = from; row < to; row++) sorted[next[groups[row] + 1]++] = values[row];
  },
);

/** A counting sort of the rows' values by the numbers of their groups. */
export function* sortByGroup(
  groups: Int32Array,
  given: NumberArray,
  groupCount: number,
  account: Account,
): Task<Grouped> {
  account(8 * groups.length + 4 * groupCount);
  const [starts, values] = [yield* startsOf(groups, groupCount), scratch(Float64Array, groups.length)];
  yield* inChunks(groups.length, (from, to) => distribute(given, groups, starts, values, from, to));
  return { values, starts: starts.subarray(0, groupCount + 1) };
}

/** The same for the rows' numbers, in the order of the keys. */
export function* rowsByGroup({ groups, groupCount, keys }: HeldRows, account: Account): Task<Grouped<Int32Array>> {
  const order = keys.length > 0 ? (yield* sortRows(keys, groups.length, account)).order : undefined;
  account(4 * (groups.length + groupCount));
  const [starts, values] = [yield* startsOf(groups, groupCount), scratch(Int32Array, groups.length)];
  yield* inChunks(groups.length, (from, to) => {
    for (let i = from; i < to; i++) {
      const row = order === undefined ? i : order[i];
      values[starts[groups[row] + 1]++] = row;
    }
  });
  return { values, starts: starts.subarray(0, groupCount + 1) };
}

/** Where each group starts, one place late. Placing the rows moves each to its group's end, where the next one starts. */
function* startsOf(groups: Int32Array, groupCount: number): Task<Int32Array> {
  const starts = scratch(Int32Array, groupCount + 2);
  yield* inChunks(groups.length, (from, to) => {
    for (let row = from; row < to; row++) starts[groups[row] + 2]++;
  });
  for (let at = 2; at < starts.length; at++) starts[at] += starts[at - 1];
  return starts;
}

/**
 * For each group, how many different codes it has. One array says which group had each code last. That stays in the
 * cache, where a hash table of pairs would not.
 */
export function* countDistinct({ values, starts }: Grouped, codeCount: number, account: Account): Task<Int32Array> {
  account(4 * (codeCount + starts.length));
  const [counts, lastGroup] = [scratch(Int32Array, starts.length - 1), scratch(Int32Array, codeCount)];
  let current = 0;
  yield* inChunks(values.length, (from, to) => {
    let group = current;
    for (let at = from; at < to; at++) {
      while (at === starts[group + 1]) group++;
      const code = values[at] | 0;
      counts[group] += +(lastGroup[code] !== group + 1);
      lastGroup[code] = group + 1;
    }
    current = group;
  });
  return counts;
}
