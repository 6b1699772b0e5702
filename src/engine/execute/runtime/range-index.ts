import { type Column, valueAt } from "../../catalog/column.ts";
import { workingColumn } from "../../catalog/column-builder.ts";
import { firstWhere } from "../../types/search.ts";
import { DOUBLE } from "../../types/sql-type.ts";
import type { Exact } from "../../types/value.ts";
import type { Account } from "./memory.ts";
import { sortRows } from "./sort.ts";
import { finish } from "./task.ts";

/** Keeps the order of values, though it may make neighbours equal. */
function approximate(value: Exact): number {
  const number = Number(value);
  return Number.isNaN(number) ? Number.POSITIVE_INFINITY : number;
}

/**
 * Narrows a join on `low <= x AND high >= y`, or on either half, to one stretch of the build rows,
 * once those are put in `order`. The stretch holds every match; the join still tests each row in it.
 */
export class RangeIndex {
  readonly order: Int32Array;
  readonly #lows: Float64Array;
  /** The greatest `high` of any row so far. */
  readonly #reaches: Float64Array;

  /** With one column, it serves as both. */
  constructor(columns: readonly Column[], account: Account) {
    const [lows, highs = lows] = columns.map((column) => {
      account(16 * column.length);
      return Float64Array.from({ length: column.length }, (_, row) => approximate(valueAt(column, row) as Exact));
    });
    const key = { column: workingColumn(DOUBLE, lows), descending: false, nullsFirst: false };
    this.order = finish(sortRows([key], lows.length, account)).order;
    this.#lows = Float64Array.from(this.order, (row) => lows[row]);
    let reach = Number.NEGATIVE_INFINITY;
    this.#reaches = Float64Array.from(this.order, (row) => {
      reach = Math.max(reach, highs[row]);
      return reach;
    });
  }

  /** The first position that may have `high >= value`. */
  start(value: Exact): number {
    return countBelow(this.#reaches, approximate(value), false);
  }

  /** The position after the last that may have `low <= value`. */
  end(value: Exact): number {
    return countBelow(this.#lows, approximate(value), true);
  }
}

function countBelow(sorted: Float64Array, value: number, orEqual: boolean): number {
  return firstWhere(0, sorted.length, (position) => (orEqual ? sorted[position] > value : sorted[position] >= value));
}
