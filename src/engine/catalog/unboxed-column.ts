/**
 * Columns that hold as numbers what would be an object for each row. Their `values` are costly, and are made only if
 * something asks for them.
 */

import { placeholderFor } from "../types/kinds.ts";
import { INTERVAL, type SqlType } from "../types/sql-type.ts";
import type { Value } from "../types/value.ts";
import { type Column, type Layout, valueAt } from "./column.ts";
import type { Limbs } from "./limbs.ts";
import { weaklyKept } from "./weakly-kept.ts";

/** Whole numbers of 64 bits. */
export function longColumn(type: SqlType, limbs: Limbs, nulls?: Uint8Array, layout?: Layout): Column {
  return withCostlyValues({ type, length: limbs.longs.length, nulls, limbs, layout });
}

/** Intervals as the differences of timestamps are given, from their microseconds. */
export function durationColumn(micros: Column): Column {
  const { length, nulls, layout } = micros;
  return withCostlyValues({
    type: INTERVAL,
    length,
    nulls,
    micros,
    layout: layout && { sorted: false, unique: false },
  });
}

function withCostlyValues(fields: Omit<Column, "values">): Column {
  const values = weaklyKept(() =>
    Array.from({ length: fields.length }, (_, row) => valueAt(column, row) ?? placeholderFor(fields.type)),
  );
  const column: Column = {
    ...fields,
    get values(): Value[] {
      return values();
    },
  };
  return column;
}
