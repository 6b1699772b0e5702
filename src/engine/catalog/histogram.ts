import type { Bounds } from "../types/value.ts";
import { type Column, isNumberArray, storageOf, storedBounds } from "./column.ts";

const MOST_BUCKETS = 8192;
const FEWEST_BUCKETS = 64;

/** A number of rows, and how many of them are in buckets that are only partly counted. */
export interface Count {
  readonly rows: number;
  readonly uncertain: number;
}

/**
 * How many rows hold each stored number or dictionary code. The buckets are of equal width, and where the
 * range is narrow enough each value has its own, so that its frequency is exact.
 */
export class Histogram {
  /** The cumulative row count below each bucket. The last entry counts all rows that are not NULL. */
  readonly #below: Int32Array;
  readonly #min: number;
  readonly #width: number;
  readonly #isWhole: boolean;
  /** How many times more often two rows share a bucket than they would if the buckets in use were equally full. */
  readonly skew: number;
  readonly isSkewed: boolean;

  /** `range` is needed for floating point, whose columns have no bounds. */
  static of(column: Column, range?: Bounds): Histogram | undefined {
    const bounds = storedBounds(column) ?? range;
    const isUsable = bounds && isNumberArray(storageOf(column)) && Number.isFinite(bounds.max - bounds.min);
    return isUsable ? new Histogram(column, bounds) : undefined;
  }

  private constructor(column: Column, { min, max }: Bounds) {
    const most = Math.min(MOST_BUCKETS, Math.max(FEWEST_BUCKETS, 4 * column.length));
    this.#isWhole = storedBounds(column) !== undefined;
    this.#min = min;
    this.#width = this.#isWhole ? Math.ceil((max - min + 1) / most) : (max - min) / (most - 1) || 1;
    this.#below = cumulativeCounts(column, min, this.#width, Math.floor((max - min) / this.#width) + 1);
    this.skew = skewOf(this.#below);
    this.isSkewed = this.skew >= 2;
  }

  /** The rows from `min` to `max`, both included. Values are taken to be spread evenly within a bucket. */
  between({ min, max }: Bounds): Count {
    if (min > max) return { rows: 0, uncertain: 0 };
    const [from, to] = [this.#upTo(min), this.#upTo(this.#isWhole ? max + 1 : max)];
    return { rows: to.rows - from.rows, uncertain: from.uncertain + to.uncertain };
  }

  #upTo(value: number): Count {
    const place = Math.min(this.#below.length - 1, Math.max(0, (value - this.#min) / this.#width));
    const bucket = Math.floor(place);
    const within = (this.#below[bucket + 1] ?? this.#below[bucket]) - this.#below[bucket];
    const isEdge = place === bucket && (this.#isWhole || value < this.#min);
    return { rows: this.#below[bucket] + within * (place - bucket), uncertain: isEdge ? 0 : within };
  }
}

function skewOf(below: Int32Array): number {
  let [pairs, used] = [0, 0];
  for (let bucket = 1; bucket < below.length; bucket++) {
    const rows = below[bucket] - below[bucket - 1];
    pairs += rows * rows;
    used += +(rows > 0);
  }
  return (pairs * used) / below[below.length - 1] ** 2;
}

function cumulativeCounts({ values, nulls, length }: Column, min: number, width: number, buckets: number): Int32Array {
  const counts = new Int32Array(buckets + 1);
  for (let row = 0; row < length; row++) {
    const place = ((values[row] as number) - min) / width;
    // NaN and the infinities fail this test.
    if (place >= 0 && place < buckets && (nulls === undefined || nulls[row] === 0)) counts[(place | 0) + 1]++;
  }
  for (let bucket = 0; bucket < buckets; bucket++) counts[bucket + 1] += counts[bucket];
  return counts;
}
