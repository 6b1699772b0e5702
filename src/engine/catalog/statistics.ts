import type { NonNullValue } from "../types/value.ts";

export interface ColumnStatistics {
  /** Distinct values other than NULL; an estimate for large columns of scattered values. */
  readonly distinct: number;
  readonly nullCount: number;
  /** Of numbers, dates and times, as they are at run time. Absent when all values are NULL. */
  readonly min?: number;
  readonly max?: number;
  /** A few hundred values, spread evenly over the rows that are not NULL, for trying predicates on. */
  readonly sample: readonly NonNullValue[];
}
