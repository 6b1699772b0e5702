import { type NumberArray, storedBounds, ZONE_ROWS } from "../../catalog/column.ts";
import { scattered } from "../../catalog/statistics.ts";
import { and, conjuncts } from "../../logical/build.ts";
import type { Expression } from "../../logical/expression.ts";
import { LARGEST_TESTED_SHARE } from "../../physical/key-filters.ts";
import type { KeyFilter } from "../../physical/node.ts";
import { hasBitWithin } from "../runtime/bitmap.ts";
import { type KeySet, keysAsStored } from "../runtime/key-set.ts";
import { flatten, type Relation } from "../runtime/relation.ts";
import { scratch } from "../runtime/scratch.ts";
import { LARGEST_TABLE, MOST_SETS, type Predicate, SimdFilter } from "../wasm/simd-filter.ts";
import { STRETCH_ROWS } from "../wasm/simd-loops.ts";
import { type Constraint, constraintsOf } from "./constraints.ts";

/** Below this size, or above this share of rows kept, a SIMD filter saves less than it costs. */
const FEWEST_SIMD_ROWS = 512;
const LARGEST_SHARE_FOR_TESTS = 0.9;
const SAMPLE_ROWS = 64;
const WIDEST_CACHED_TABLE = 1 << 19;
const MOST_ROWS_PER_BATCH = 8 * STRETCH_ROWS;

/** A key filter of the plan, with the values that its join has found. */
export interface FilledFilter {
  readonly filter: KeyFilter;
  readonly keys: KeySet;
  /** The filter is tested even on a few rows, since the rows that remain may have their own keys passed on. */
  readonly isNeeded: boolean;
}

/** What a kernel is called for: a range of rows, or of positions in the scanner's `selection`. */
export interface Batch {
  readonly from: number;
  readonly to: number;
  readonly rowsRead: number;
  /** The share of the relation that lies before the end of the batch. */
  readonly progress: number;
}

/** Skips the zones, and drops the rows, that simple tests and join keys rule out, before a kernel sees them. */
export class Scanner {
  /** Holds the rows of each batch, when there is any SIMD filter. */
  readonly selection?: Int32Array;
  /** What is left of the predicate for the kernel. */
  readonly predicate: Expression;
  /** The key filters that are worth testing. */
  readonly filters: KeyFilter[];
  /** Whether the scanner tests a part of the predicate. */
  readonly hasTests: boolean;
  /** About how many rows reach the kernel. */
  readonly likelyRows: number;
  readonly #simd?: SimdFilter;
  readonly #zoned: Constraint[];
  #skipped = 0;

  constructor(
    readonly relation: Relation,
    predicate: Expression,
    filters: readonly FilledFilter[],
  ) {
    const tests = conjuncts(predicate);
    const constraints =
      relation.length < FEWEST_SIMD_ROWS
        ? ofKeys(
            filters.filter((each) => each.isNeeded && relation.length > 0),
            relation,
          )
        : [...constraintsOf(tests, relation), ...ofKeys(filters, relation)];
    const ranked = constraints
      .map((constraint) => ({ constraint, share: sampledShare(constraint, relation.length) }))
      .filter(
        ({ constraint, share }) =>
          share <= (constraint.tests.length > 0 ? LARGEST_SHARE_FOR_TESTS : LARGEST_TESTED_SHARE),
      )
      .sort((a, b) => a.share - b.share);
    const selective = ranked.map(({ constraint }) => constraint);
    this.likelyRows = ranked.reduce((rows, { share }) => rows * Math.max(share, 0.5 / SAMPLE_ROWS), relation.length);
    const vectorized = selective.filter(fitsSimd).slice(0, MOST_SETS);
    const done = new Set(vectorized.flatMap((constraint) => constraint.tests));
    this.predicate = done.size > 0 ? and(tests.filter((test) => !done.has(test))) : predicate;
    this.#zoned = selective.filter(({ vector }) => !vector.rows && vector.column.layout?.zones);
    this.filters = [...new Set([...vectorized, ...this.#zoned])].flatMap((constraint) => constraint.filter ?? []);
    this.hasTests = done.size > 0;
    if (vectorized.length === 0) return;
    this.#simd = new SimdFilter(vectorized.flatMap(predicatesOf));
    this.selection = scratch(Int32Array, Math.min(relation.length, ZONE_ROWS + STRETCH_ROWS));
  }

  *batches(): Generator<Batch> {
    const { selection } = this;
    const { length } = this.relation;
    let selected = 0;
    let rowsRead = 0;
    for (let from = 0, to = 0; from < length; from = to) {
      to = Math.min(from + ZONE_ROWS, length);
      if (!this.#isWorthReading(from)) {
        this.#skipped += to - from;
        continue;
      }
      // The first stretches are short, in case a LIMIT wants no more.
      const end = Math.min(2 * from, from + STRETCH_ROWS, length);
      while (to < end && this.#isWorthReading(to)) to = Math.min(to + ZONE_ROWS, length);
      if (!selection || !this.#simd) {
        yield { from, to, rowsRead: to - from, progress: to / length };
        continue;
      }
      rowsRead += to - from;
      selected += this.#simd.select(from, to, selection, selected);
      if (selected < ZONE_ROWS / 2 && rowsRead < MOST_ROWS_PER_BATCH) continue;
      yield { from: 0, to: selected, rowsRead, progress: to / length };
      selected = rowsRead = 0;
    }
    if (rowsRead > 0) yield { from: 0, to: selected, rowsRead, progress: 1 };
  }

  /** The rows in the zones that have been skipped since the last call. */
  takeSkipped(): number {
    const skipped = this.#skipped;
    this.#skipped = 0;
    return skipped;
  }

  #isWorthReading(from: number): boolean {
    const at = (2 * from) / ZONE_ROWS;
    for (const { vector, min, max, bits } of this.#zoned) {
      const zones = vector.column.layout?.zones as Float64Array;
      const low = Math.max(zones[at], min);
      const high = Math.min(zones[at + 1], max);
      if (low > high || (bits && !hasBitWithin(bits, low - min, high - min))) return false;
    }
    return true;
  }
}

function ofKeys(filters: readonly FilledFilter[], { vectors, length }: Relation): Constraint[] {
  return filters.flatMap(({ filter, keys }) => {
    const vector = filter.column === undefined ? undefined : vectors.get(filter.column);
    const stored = vector && keysAsStored(keys, vector.column, length);
    return stored ? [{ ...stored, vector, filter, tests: [] }] : [];
  });
}

function sampledShare({ vector: { column, rows }, min, max, bits }: Constraint, length: number): number {
  let found = 0;
  for (let i = 0; i < SAMPLE_ROWS; i++) {
    const position = scattered(i, length);
    const row = rows ? rows[position] : position;
    if (row < 0 || column.nulls?.[row]) continue;
    const value = column.values[row] as number;
    if (value >= min && value <= max && (!bits || (bits[(value - min) >>> 5] >>> (value - min)) & 1)) found++;
  }
  return found / SAMPLE_ROWS;
}

function fitsSimd({ vector, bits }: Constraint): boolean {
  return !bits || (bits.byteLength <= LARGEST_TABLE && !(vector.column.values instanceof Float64Array));
}

function predicatesOf({ vector, min, max, bits }: Constraint): Predicate[] {
  const column = flatten(vector);
  const { nulls, layout, length } = column;
  // Only a stored column keeps the slots of its NULLs within its bounds.
  const range = layout || !nulls ? storedBounds(column) : undefined;
  const widest = Math.min(2 * length, layout?.sorted ? LARGEST_TABLE : WIDEST_CACHED_TABLE);
  const domain = range && range.max - range.min < widest ? range : undefined;
  const predicate = { values: column.values as NumberArray, min, max, bits, domain };
  return nulls ? [predicate, { values: nulls, min: 0, max: 0 }] : [predicate];
}
