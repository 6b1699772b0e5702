import { identityKey } from "../types/compare.ts";
import { isExact, isFloating } from "../types/sql-type.ts";
import type { Bounds, NonNullValue } from "../types/value.ts";
import { type Column, isNumberArray, longsOf, type NumberArray, storageOf, storedBounds, valueAt } from "./column.ts";
import { nearestAt } from "./limbs.ts";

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

const SAMPLE_ROWS = 256;
const DISTINCT_SAMPLE_ROWS = 8192;

export function statisticsOf(column: Column): ColumnStatistics {
  const nullCount = column.nulls ? countOnes(column.nulls) : 0;
  const sample = sampleOf(column, SAMPLE_ROWS);
  if (nullCount === column.length) return { distinct: 0, nullCount, sample };
  const distinct = countDistinct(column) ?? estimateDistinct(column, column.length - nullCount);
  return { distinct, nullCount, sample, ...(column.bounds ?? finiteRange(column)) };
}

function countOnes(flags: Uint8Array): number {
  let count = 0;
  for (let i = 0; i < flags.length; i++) count += flags[i];
  return count;
}

/** The ith of a series of positions below `length`. Steps of the golden ratio keep periodic data from fooling a sample. */
export function scattered(i: number, length: number): number {
  return Math.floor(((i * 0.6180339887) % 1) * length);
}

function sampleOf(column: Column, size: number): NonNullValue[] {
  const count = Math.min(size, column.length);
  const stride = column.length / count;
  const sample: NonNullValue[] = [];
  for (let i = 0; i < count; i++) {
    const within = scattered(i, Math.floor(stride));
    const value = valueAt(column, Math.floor(i * stride) + within);
    if (value !== null) sample.push(value);
  }
  return sample;
}

/** Exact, where a bit for each possible value takes little room. */
function countDistinct(column: Column): number | undefined {
  const { nulls, length, layout } = column;
  if (layout?.unique) return length;
  const bounds = storedBounds(column);
  if (!bounds || bounds.max - bounds.min > Math.min(2 ** 30, 256 * length)) return undefined;
  const values = column.values as NumberArray;
  const { min, max } = bounds;
  const seen = new Int32Array(((max - min) >>> 5) + 1);
  let count = 0;
  for (let row = 0; row < length; row++) {
    if (nulls !== undefined && nulls[row] === 1) continue;
    const bit = values[row] - min;
    count += ~(seen[bit >>> 5] >>> bit) & 1;
    seen[bit >>> 5] |= 1 << bit;
  }
  return count;
}

/** The Duj1 estimator of Haas and Stokes, from how many sampled values occur only once. */
function estimateDistinct(column: Column, rows: number): number {
  const sample = sampleOf(column, DISTINCT_SAMPLE_ROWS);
  if (sample.length === 0) return rows;
  const isSingle = new Map<unknown, boolean>();
  for (const key of sample.map(identityKey)) isSingle.set(key, !isSingle.has(key));
  const singles = [...isSingle.values()].filter(Boolean).length;
  return Math.round((sample.length * isSingle.size) / (sample.length - singles + (singles * sample.length) / rows));
}

function finiteRange(column: Column): Bounds | undefined {
  const { type, nulls } = column;
  if (!isFloating(type) && (!isExact(type) || isNumberArray(storageOf(column)))) return undefined;
  const longs = longsOf(column);
  const values = longs ? [] : column.values;
  let min = Number.POSITIVE_INFINITY;
  let max = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < column.length; row++) {
    const value = longs ? nearestAt(longs, row) : Number(values[row]);
    if (nulls?.[row] || !Number.isFinite(value)) continue;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return min <= max ? { min, max } : undefined;
}
