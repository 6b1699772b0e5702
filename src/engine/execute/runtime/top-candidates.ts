import { isNumberArray, type NumberArray, storageOf, valueAt } from "../../catalog/column.ts";
import { gather } from "../../catalog/column-ops.ts";
import { perKind } from "../../catalog/per-kind.ts";
import { comparatorFor } from "../../types/compare.ts";
import type { NonNullValue, Value } from "../../types/value.ts";
import { Abbreviations } from "./abbreviations.ts";
import type { Account } from "./memory.ts";
import { compose, flatten, takeEach, type Vector } from "./relation.ts";
import { scratch } from "./scratch.ts";
import { sortRows } from "./sort.ts";
import type { SortColumn } from "./sort-levels.ts";
import { inChunks, type Task } from "./task.ts";

/** Whether `keep` is so small a part of `length` that it pays to rule most rows out before sorting. */
export function isFew(keep: number, length: number): boolean {
  return keep > 0 && length > 4096 && keep * 24 < length;
}

interface SortVector extends Omit<SortColumn, "column"> {
  readonly vector: Vector;
}

/** The first `count` of so many rows, in the order of the keys. */
export function* firstRows(
  keys: readonly SortVector[],
  length: number,
  count: number,
  account: Account,
): Task<Int32Array> {
  const keep = Math.min(length, count);
  const candidates = keys.length > 0 && isFew(keep, length) ? yield* topCandidates(keys, keep, account) : undefined;
  const given = keys.map(({ vector }) => vector);
  const columns = sortColumns(keys, candidates ? takeEach(given, candidates) : given);
  const { order } = yield* sortRows(columns, candidates?.length ?? length, account, keep);
  return candidates ? compose(candidates, order) : order;
}

export function sortColumns(keys: readonly Omit<SortColumn, "column">[], values: readonly Vector[]): SortColumn[] {
  return keys.map(({ descending, nullsFirst }, i) => ({ column: flatten(values[i]), descending, nullsFirst }));
}

/**
 * The rows that may be among the first `keep`, in their own order. No row that comes after the first `keep` of a sample
 * can be, and that rules out all but about as many as were sampled. The next key thins out those that tie.
 */
function* topCandidates([key, ...others]: readonly SortVector[], keep: number, account: Account): Task<Int32Array> {
  const column = flatten(key.vector);
  const { before, tied } = yield* divideAtSample({ ...key, column: column.micros ?? column }, keep, account);
  let kept = others.length === 0 ? tied.subarray(0, keep) : tied;
  if (isFew(keep, kept.length)) {
    const vectors = takeEach(
      others.map(({ vector }) => vector),
      tied,
    );
    const chosen = yield* topCandidates(
      others.map((other, i) => ({ ...other, vector: vectors[i] })),
      keep,
      account,
    );
    kept = chosen.map((position) => tied[position]);
  }
  const candidates = new Int32Array(before.length + kept.length);
  candidates.set(before);
  candidates.set(kept, before.length);
  return candidates.sort();
}

/** Row numbers. Any that are in neither list come after the cut-off. */
interface Division {
  readonly before: number[];
  readonly tied: Int32Array;
  tiedCount: number;
}

function* divideAtSample(key: SortColumn, keep: number, account: Account): Task<Division> {
  const { column, nullsFirst } = key;
  const size = Math.ceil(Math.sqrt(column.length * keep));
  const sampled = Int32Array.from({ length: size }, (_, i) => (i * column.length) / size);
  const sample = gather(column, sampled);
  const { order } = yield* sortRows([{ ...key, column: sample }], size, account, keep);
  const last = valueAt(sample, order[keep - 1]);
  account(4 * column.length);
  const division: Division = { before: [], tied: scratch(Int32Array, column.length), tiedCount: 0 };
  const values = storageOf(column);
  const isPast = pastTest(key, last);
  const isSurelyPast = abbreviatedTest(key, sampled[order[keep - 1]]);
  const divideValues = (from: number, to: number): void => {
    for (let row = from; row < to; row++) {
      if (isSurelyPast?.(row)) continue;
      const value = valueAt(column, row);
      if (value === null ? last !== null && !nullsFirst : isPast(value)) continue;
      if (value === last) division.tied[division.tiedCount++] = row;
      else division.before.push(row);
    }
  };
  const sign = key.descending ? -1 : 1;
  yield* inChunks(column.length, (from, to) =>
    typeof last === "number" && isNumberArray(values)
      ? divideNumbers(values, column.nulls, nullsFirst, sign, last, from, to, division)
      : divideValues(from, to),
  );
  return { ...division, tied: division.tied.subarray(0, division.tiedCount) };
}

const divideNumbers = perKind(
  (
    values,
    nulls: Uint8Array | undefined,
    keepsNull: boolean,
    sign: number,
    last: number,
    from: number,
    to: number,
    division: Division,
  ) => {
    for (let row = from; row < to; row++) {
      const isNull = nulls !== undefined && nulls[row] === 1;
      if (isNull ? !keepsNull : sign * values[row] > sign * last) continue;
      if (!isNull && values[row] === last) division.tied[division.tiedCount++] = row;
      else division.before.push(row);
    }
  },
);

/** For packed text: true for most rows that come after the row `last`, without a look at their text. */
function abbreviatedTest({ column, descending }: SortColumn, last: number): ((row: number) => boolean) | undefined {
  const { dictionary, nulls, length } = column;
  const packed = dictionary ? dictionary.packed : column.packed;
  if (!packed || nulls?.[last] || length < packed.length / 4) return undefined;
  const abbreviations = Abbreviations.of(packed);
  const codes = dictionary && (column.values as NumberArray);
  const keyAt = (row: number): number => abbreviations.at(codes ? codes[row] : row);
  const [sign, bar] = [descending ? -1 : 1, keyAt(last)];
  return (row) => !nulls?.[row] && sign * (keyAt(row) - bar) > 0;
}

/** True only for values that come after `last`. It may miss some, as JavaScript's own order does with NaN. */
function pastTest({ column, descending, nullsFirst }: SortColumn, last: Value): (value: NonNullValue) => boolean {
  if (last === null) return () => nullsFirst;
  const hasOwnOrder = typeof last === "object" || (typeof last === "string" && /[\ud800-\uffff]/.test(last));
  if (!hasOwnOrder) return descending ? (value) => value < last : (value) => value > last;
  const compare = comparatorFor(column.type);
  return descending ? (value) => compare(value, last) < 0 : (value) => compare(value, last) > 0;
}
