import { intervalOfMicros } from "../types/interval.ts";
import type { SqlType } from "../types/sql-type.ts";
import type { Bounds, Parts, Value } from "../types/value.ts";
import type { Dictionary } from "./dictionary.ts";
import { type Limbs, longAt } from "./limbs.ts";
import type { PackedTexts } from "./packed-texts.ts";

export type NumberArray = Uint8Array | Uint16Array | Int32Array | Float64Array;

/**
 * Immutable values of one type, stored in the narrowest form that holds them:
 *
 *   BOOLEAN         0 or 1 in a typed array
 *   exact types     a typed array, with `bounds`; once a value passes 2^53, a plain array, or `limbs`, or both
 *   FLOAT, DOUBLE   a Float64Array
 *   VARCHAR         codes in a typed array, with `dictionary`; or `packed`, and then `values` is costly; or a plain array
 *   INTERVAL        `micros`, and then `values` is costly; or a plain array
 *   nested types    `nested`, and then `values` is costly; or a plain array
 */
export interface Column {
  readonly type: SqlType;
  readonly length: number;
  /** The slot of a NULL holds an arbitrary value of the right JavaScript type: in a table, one within bounds. */
  readonly values: NumberArray | readonly Value[];
  /** 1 for each NULL; absent when there is none. */
  readonly nulls?: Uint8Array;
  readonly dictionary?: Dictionary;
  readonly packed?: PackedTexts;
  readonly bounds?: Bounds;
  /** With two limbs to a value, `values` is costly. */
  readonly limbs?: Limbs;
  readonly micros?: Column;
  /** Present on the columns of tables. */
  readonly layout?: Layout;
  readonly nested?: Nested;
}

/** Where each row's list is in the column of elements. A NULL's range is empty. */
export interface Spans {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

export interface Nested {
  /** A struct's fields, which are NULL where it is; or one column of all the lists' elements, or the maps' entries. */
  readonly children: readonly Column[];
  /** Absent for a struct. */
  readonly spans?: Spans;
}

export const ZONE_ROWS = 2048;

/** The physical properties of a stored column. */
export interface Layout {
  /** No NULLs, and no value below the one before it. */
  readonly sorted: boolean;
  /** No NULLs, and known to have no value twice. */
  readonly unique: boolean;
  /** The least and the greatest value of each ZONE_ROWS rows, in turn. Only where there are `bounds`. */
  readonly zones?: Float64Array;
}

/** What holds the column's values, without putting them together. */
export function storageOf(column: Column): Column["values"] | Nested | PackedTexts | Limbs | Column {
  return column.nested ?? column.packed ?? longsOf(column) ?? column.micros ?? column.values;
}

/** The limbs of a column of 64-bit numbers. */
export function longsOf({ limbs }: Column): Limbs | undefined {
  return limbs?.width === 2 ? limbs : undefined;
}

export function isNumberArray(values: ReturnType<typeof storageOf>): values is NumberArray {
  return ArrayBuffer.isView(values);
}

/** The values themselves are the elements of a typed array. */
export function holdsNumbers(column: Column): column is Column & { readonly values: NumberArray } {
  return isNumberArray(storageOf(column)) && !column.dictionary && column.type.kind !== "boolean";
}

export type ArrayKind =
  | Uint8ArrayConstructor
  | Uint16ArrayConstructor
  | Int32ArrayConstructor
  | Uint32ArrayConstructor
  | Float64ArrayConstructor;

/** Makes a zeroed array. */
export type Allocate = <Kind extends ArrayKind>(kind: Kind, length: number) => InstanceType<Kind>;

export const allocate: Allocate = <Kind extends ArrayKind>(kind: Kind, length: number) =>
  new kind(length) as InstanceType<Kind>;

/** A zeroed array of the narrowest kind that holds the range. */
export function arrayFor({ min, max }: Bounds, length: number, make = allocate): NumberArray {
  if (min >= 0 && max < 2 ** 8) return make(Uint8Array, length);
  if (min >= 0 && max < 2 ** 16) return make(Uint16Array, length);
  return min >= -(2 ** 31) && max < 2 ** 31 ? make(Int32Array, length) : make(Float64Array, length);
}

/** The range of a typed array's contents: values, codes or booleans. Undefined for floating point. */
export function storedBounds({ type, dictionary, bounds }: Omit<Column, "values" | "length">): Bounds | undefined {
  if (dictionary) return { min: 0, max: Math.max(0, dictionary.entries.length - 1) };
  return type.kind === "boolean" || type.kind === "null" ? { min: 0, max: 1 } : bounds;
}

export function valueAt(column: Column, row: number): Value {
  if (column.nulls?.[row]) return null;
  if (column.nested) return partsAt(column.nested, row);
  if (column.packed) return column.packed.at(row);
  if (column.limbs?.width === 2) return longAt(column.limbs, row);
  if (column.micros) return intervalOfMicros(column.micros.values[row] as number);
  const stored = column.values[row];
  if (column.dictionary) return column.dictionary.entries[stored as number];
  return column.type.kind === "boolean" ? stored === 1 : stored;
}

function partsAt({ children, spans }: Nested, row: number): Parts {
  if (!spans) return children.map((field) => valueAt(field, row));
  const start = spans.starts[row];
  const elements = new Array<Value>(spans.ends[row] - start);
  for (let i = 0; i < elements.length; i++) elements[i] = valueAt(children[0], start + i);
  return elements;
}

/** Bounds that hold all the parts, if each has some. */
export function spanningBounds(parts: readonly { readonly bounds?: Bounds }[]): Bounds | undefined {
  return parts
    .map((part) => part.bounds)
    .reduce((a, b) => a && b && { min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) });
}
