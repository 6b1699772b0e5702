import { placeholderFor } from "../types/kinds.ts";
import { isBoxed, isExact, isNested, isText, type NestedType, type SqlType, VARCHAR } from "../types/sql-type.ts";
import type { Bounds, Exact, Value } from "../types/value.ts";
import {
  arrayFor,
  type Column,
  isNumberArray,
  type Layout,
  type NumberArray,
  storedBounds,
  ZONE_ROWS,
} from "./column.ts";
import { compacted, copyNumbers } from "./column-ops.ts";
import { Dictionary } from "./dictionary.ts";
import { limbsOf } from "./limbs.ts";
import { nestedColumn, partsOf } from "./nested-column.ts";
import { perKind } from "./per-kind.ts";
import { durationColumn, longColumn } from "./unboxed-column.ts";

/** A column of values among which NULL is `null`. */
export function columnOf(type: SqlType, values: readonly Value[]): Column {
  if (!values.includes(null)) return workingColumn(type, values);
  const placeholder = placeholderFor(type);
  const nulls = new Uint8Array(values.length);
  for (let row = 0; row < values.length; row++) if (values[row] === null) nulls[row] = 1;
  const filled = values.map((value) => value ?? placeholder);
  return workingColumn(type, filled, nulls);
}

/** A column for use within one query: it has bounds, but none of the encodings that take time. */
export function workingColumn(type: SqlType, given: NumberArray | readonly Value[], mask?: Uint8Array): Column {
  const nulls = mask?.includes(1) ? mask : undefined;
  const values = isNumberArray(given) ? given : typedIfPossible(type, given);
  const bounds = isExact(type) && isNumberArray(values) ? boundsOf(values, nulls, 0, values.length) : undefined;
  return { type, length: values.length, values, nulls, bounds: bounds && orZero(bounds) };
}

/** A column as tables store it. `nulls` has a 1 for each NULL. */
export function encodeColumn(type: SqlType, values: NumberArray | readonly Value[], nulls?: Uint8Array): Column {
  return storeColumn(nulls || isNumberArray(values) ? workingColumn(type, values, nulls) : columnOf(type, values));
}

/** A stored text column whose rows are positions in `entries`, which may repeat. */
export function dictionaryColumn(entries: readonly string[], codes: NumberArray, nulls?: Uint8Array): Column {
  const dictionary = new Dictionary();
  const renumbered = dictionary.addAll(entries);
  const values = dictionary.entries.length === entries.length ? codes : codes.map((code) => renumbered[code]);
  const column = { type: VARCHAR, length: codes.length, values, dictionary };
  return storeColumn({ ...column, nulls: nulls?.includes(1) ? nulls : undefined });
}

/** Adds the encodings that pay off over many queries. */
export function storeColumn(original: Column): Column {
  if (original.layout) return original;
  if (isNested(original.type)) return storeNested(original, original.type);
  if (original.micros) return durationColumn(storeColumn(original.micros));
  const column = isText(original.type) && !original.dictionary ? withDictionary(original) : original;
  const bounds = storedBounds(column);
  if (!bounds || !isNumberArray(column.values)) return storeUnbounded(column);
  const values = narrowed(column.values, bounds);
  const { nulls } = column;
  if (nulls) for (let row = 0; row < nulls.length; row++) if (nulls[row] === 1) values[row] = bounds.min;
  return { ...column, values, layout: layoutOf(column, values) };
}

function storeUnbounded(column: Column): Column {
  const { type, nulls } = column;
  const layout = { sorted: false, unique: false };
  const limbs = column.limbs ?? (isExact(type) ? limbsOf(column.values as readonly Exact[]) : undefined);
  return limbs?.width === 2 ? longColumn(type, limbs, nulls, layout) : { ...column, limbs, layout };
}

function storeNested(column: Column, type: NestedType): Column {
  const { spans, children } = compacted(partsOf(column));
  const stored = nestedColumn(type, column.length, { spans, children: children.map(storeColumn) }, column.nulls);
  return Object.assign(stored, { layout: { sorted: false, unique: false } });
}

function typedIfPossible(type: SqlType, values: readonly Value[]): NumberArray | readonly Value[] {
  if (isText(type) || isBoxed(type)) return values;
  const typed = type.kind === "boolean" ? new Uint8Array(values.length) : new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (typeof value === "bigint") return values;
    typed[row] = value as number;
  }
  return typed;
}

/** Inverted, with `min` above `max`, when all the rows are NULL. */
export const boundsOf = perKind((values, nulls: Uint8Array | undefined, from: number, to: number): Bounds => {
  let min = Number.POSITIVE_INFINITY;
  let max = Number.NEGATIVE_INFINITY;
  for (let row = from; row < to; row++) {
    if (nulls !== undefined && nulls[row] === 1) continue;
    const value = values[row];
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return { min, max };
});

export function orZero(bounds: Bounds): Bounds {
  return bounds.min > bounds.max ? { min: 0, max: 0 } : bounds;
}

function narrowed(values: NumberArray, bounds: Bounds): NumberArray {
  const fitsAlready = arrayFor(bounds, 0).BYTES_PER_ELEMENT >= values.BYTES_PER_ELEMENT;
  if (fitsAlready) return values;
  return copyNumbers(arrayFor(bounds, values.length), values, 0);
}

export function withDictionary(column: Column): Column {
  const { type, length, nulls, packed } = column;
  const dictionary = new Dictionary();
  const values = new Int32Array(length);
  for (let from = 0; from < length; from += ZONE_ROWS) {
    const to = Math.min(from + ZONE_ROWS, length);
    const texts = (packed ?? (column.values as readonly string[])).slice(from, to);
    values.set(dictionary.addAll(texts, nulls?.subarray(from, to), to / length), from);
  }
  dictionary.pack(packed);
  return { type, length, nulls, values, dictionary };
}

function layoutOf({ nulls, bounds, length }: Column, values: NumberArray): Layout {
  let sorted = nulls === undefined;
  let unique = sorted;
  for (let row = 1; sorted && row < length; row++) {
    sorted = values[row - 1] <= values[row];
    unique &&= values[row - 1] < values[row];
  }
  if (!bounds) return { sorted: false, unique };
  const zones = new Float64Array(2 * Math.ceil(length / ZONE_ROWS));
  for (let from = 0; from < length; from += ZONE_ROWS) {
    const { min, max } = boundsOf(values, nulls, from, Math.min(from + ZONE_ROWS, length));
    zones.set([min, max], (2 * from) / ZONE_ROWS);
  }
  return { sorted, unique, zones };
}
