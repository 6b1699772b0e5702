import type { SqlType } from "../types/sql-type.ts";
import type { Bounds, Value } from "../types/value.ts";
import type { Dictionary } from "./dictionary.ts";

export type NumberArray = Uint8Array | Uint16Array | Int32Array | Float64Array;

/**
 * Immutable values of one type, stored in the narrowest form that holds them:
 *
 *   BOOLEAN         0 or 1 in a typed array
 *   exact types     a typed array, with `bounds`; a plain array once a value passes 2^53
 *   FLOAT, DOUBLE   a Float64Array
 *   VARCHAR         codes in a typed array, with `dictionary`; or a plain array
 *   INTERVAL        a plain array
 */
export interface Column {
  readonly type: SqlType;
  readonly length: number;
  /** The slot of a NULL holds an arbitrary value of the right JavaScript type. */
  readonly values: NumberArray | readonly Value[];
  /** 1 for each NULL; absent when there is none. */
  readonly nulls?: Uint8Array;
  readonly dictionary?: Dictionary;
  readonly bounds?: Bounds;
}

export function valueAt(column: Column, row: number): Value {
  if (column.nulls?.[row]) return null;
  const stored = column.values[row];
  if (column.dictionary) return column.dictionary.entries[stored as number];
  return column.type.kind === "boolean" ? stored === 1 : stored;
}
