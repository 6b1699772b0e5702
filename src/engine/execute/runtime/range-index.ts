import { type Column, isNumberArray, storageOf, valueAt } from "../../catalog/column.ts";
import { copyNumbers } from "../../catalog/column-ops.ts";
import { DOUBLE, INTEGER } from "../../types/sql-type.ts";
import type { Exact } from "../../types/value.ts";
import type { Chains } from "./join-index.ts";
import type { Account } from "./memory.ts";
import { rowRange } from "./relation.ts";
import { scratch } from "./scratch.ts";
import { sortRows } from "./sort.ts";
import { inChunks, type Task } from "./task.ts";

/** The build rows' values in one bound. */
export interface BoundValues {
  readonly column: Column;
  /** What NULL counts as: an infinity. */
  readonly nullAs: number;
}

/** An exact number as a double. It keeps the order of values, though it may make neighbours equal. */
function approximate(value: Exact): number {
  const number = Number(value);
  return Number.isNaN(number) ? Number.POSITIVE_INFINITY : number;
}

/**
 * Narrows a join on `low <= x AND high >= y`, or on either half, to one stretch of the build rows,
 * once those are put in `order`. The stretch holds every match; the join still tests each row in it.
 * Rows are kept apart by their key, which is known by its first row. Without keys, that is row 0.
 */
export class RangeIndex {
  private constructor(
    readonly order: Int32Array,
    /** For each key in turn, its first position and the one after its last. */
    readonly extents: Int32Array,
    private readonly lows: Float64Array,
    /** The greatest `high` of any row of the key so far. */
    private readonly reaches: Float64Array,
  ) {}

  /** A join with only one bound uses it as both `low` and `high`. */
  static *of(
    [low, high = low]: readonly BoundValues[],
    chains: Chains | undefined,
    account: Account,
  ): Task<RangeIndex> {
    const { length } = low.column;
    account(44 * length);
    const keys = chains ? firstRowsOf(chains, length) : scratch(Int32Array, length);
    const ofLow = yield* numbersOf(low);
    const given = { lows: ofLow, highs: high === low ? ofLow : yield* numbersOf(high) };
    const columns: Column[] = [
      { type: INTEGER, length, values: keys, bounds: { min: 0, max: chains ? length : 0 } },
      { type: DOUBLE, length, values: given.lows },
    ];
    const rising = columns.map((column) => ({ column, descending: false, nullsFirst: false }));
    const order =
      !chains && isAscending(ofLow) ? rowRange(0, length) : (yield* sortRows(rising, length, account)).order;
    const extents = scratch(Int32Array, 2 * (chains ? length : 1));
    const [lows, reaches] = [scratch(Float64Array, length), scratch(Float64Array, length)];
    yield* inChunks(length, (from, to) => {
      for (let position = from; position < to; position++) {
        const row = order[position];
        const isFirst = extents[2 * keys[row] + 1] === 0;
        if (isFirst) extents[2 * keys[row]] = position;
        extents[2 * keys[row] + 1] = position + 1;
        lows[position] = given.lows[row];
        reaches[position] = isFirst ? given.highs[row] : Math.max(reaches[position - 1], given.highs[row]);
      }
    });
    return new RangeIndex(order, extents, lows, reaches);
  }

  /** The position after the last that may have `low <= value`. It uses interpolation search. */
  end(from: number, to: number, value: Exact): number {
    if (from === to) return to;
    const { lows } = this;
    const sought = approximate(value);
    const share = (sought - lows[from]) / (lows[to - 1] - lows[from]);
    const guess = share > 0 ? from + ((Math.min(1, share) * (to - from)) | 0) : from;
    return firstPast(lows, from, to, guess, sought, false);
  }

  /** The first position that may have `high >= value`. Most stretches are short, so the search starts at their end. */
  start(from: number, to: number, value: Exact): number {
    return firstPast(this.reaches, from, to, to, approximate(value), true);
  }
}

/** A galloping search from `guess`, so that a good guess saves most of a binary search. */
function firstPast(
  sorted: Float64Array,
  from: number,
  to: number,
  guess: number,
  value: number,
  orEqual: boolean,
): number {
  let low = guess;
  let high = guess;
  for (let stride = 1; low > from && isPast(sorted[low - 1], value, orEqual); stride *= 2) {
    high = low - 1;
    low = Math.max(from, low - stride);
  }
  for (let stride = 1; high < to && !isPast(sorted[high], value, orEqual); stride *= 2) {
    low = high + 1;
    high = Math.min(to, high + stride);
  }
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(sorted[middle], value, orEqual)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function isPast(entry: number, value: number, orEqual: boolean): boolean {
  return orEqual ? entry >= value : entry > value;
}

function* numbersOf({ column, nullAs }: BoundValues): Task<Float64Array> {
  const numbers = scratch(Float64Array, column.length);
  const storage = storageOf(column);
  const { nulls } = column;
  if (isNumberArray(storage)) copyNumbers(numbers, storage, 0);
  yield* inChunks(column.length, (from, to) => {
    if (!isNumberArray(storage)) for (let row = from; row < to; row++) numbers[row] = Number(valueAt(column, row));
    for (let row = from; row < to; row++) numbers[row] = nulls?.[row] ? nullAs : approximate(numbers[row]);
  });
  return numbers;
}

function isAscending(numbers: Float64Array): boolean {
  for (let row = 1; row < numbers.length; row++) if (numbers[row] < numbers[row - 1]) return false;
  return true;
}

/** For each row, the first of its chain. */
function firstRowsOf({ next }: Chains, length: number): Int32Array {
  const firsts = rowRange(0, length);
  if (next) for (let row = 0; row < length; row++) if (next[row] > row) firsts[next[row]] = firsts[row];
  return firsts;
}
