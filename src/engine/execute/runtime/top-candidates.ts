import { isNumberArray, valueAt } from "../../catalog/column.ts";
import { gather } from "../../catalog/column-ops.ts";
import { perKind } from "../../catalog/per-kind.ts";
import { comparatorFor } from "../../types/compare.ts";
import type { NonNullValue, Value } from "../../types/value.ts";
import type { Account } from "./memory.ts";
import { sortRows } from "./sort.ts";
import type { SortColumn } from "./sort-levels.ts";
import { inChunks, type Task } from "./task.ts";

/** Whether `keep` rows are so few of `length` that ruling most of them out first pays. */
export function isFew(keep: number, length: number): boolean {
  return keep > 0 && length > 4096 && keep * 64 < length;
}

/**
 * The rows that may be among the first `keep`, judged by the first sort key. No row that comes
 * after the first `keep` of a sample can be, and that rules out all but about as many as were sampled.
 */
export function* topCandidates(key: SortColumn, keep: number, account: Account): Task<Int32Array> {
  const { column, nullsFirst } = key;
  const size = Math.ceil(Math.sqrt(column.length * keep));
  const sample = gather(
    column,
    Int32Array.from({ length: size }, (_, i) => (i * column.length) / size),
  );
  const { order } = yield* sortRows([{ ...key, column: sample }], size, account, keep);
  const last = valueAt(sample, order[keep - 1]);
  const candidates: number[] = [];
  const { values, nulls, dictionary } = column;
  if (typeof last === "number" && isNumberArray(values)) {
    const sign = key.descending ? -1 : 1;
    yield* inChunks(column.length, (from, to) =>
      addNotPast(values, nulls, nullsFirst, sign, last, from, to, candidates),
    );
    return new Int32Array(candidates);
  }
  const isPast = pastTest(key, last);
  const addFrom = (from: number, to: number): void => {
    for (let row = from; row < to; row++) {
      const isNull = nulls !== undefined && nulls[row] === 1;
      const value = dictionary ? dictionary.entries[values[row] as number] : values[row];
      if (isNull ? nullsFirst || last === null : !isPast(value as NonNullValue)) candidates.push(row);
    }
  };
  yield* inChunks(column.length, addFrom);
  return new Int32Array(candidates);
}

const addNotPast = perKind(
  (
    values,
    nulls: Uint8Array | undefined,
    keepsNull: boolean,
    sign: number,
    last: number,
    from: number,
    to: number,
    rows: number[],
  ) => {
    for (let row = from; row < to; row++)
      if (nulls !== undefined && nulls[row] === 1 ? keepsNull : !(sign * values[row] > sign * last)) rows.push(row);
  },
);

/** True only for values that come after `last`. It may miss some, as JavaScript's own order does with NaN. */
function pastTest({ column, descending, nullsFirst }: SortColumn, last: Value): (value: NonNullValue) => boolean {
  if (last === null) return () => nullsFirst;
  const hasOwnOrder = typeof last === "object" || (typeof last === "string" && /[\ud800-\uffff]/.test(last));
  if (!hasOwnOrder) return descending ? (value) => value < last : (value) => value > last;
  const compare = comparatorFor(column.type);
  return descending ? (value) => compare(value, last) < 0 : (value) => compare(value, last) > 0;
}
