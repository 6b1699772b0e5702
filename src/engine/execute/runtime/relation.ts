import { type Column, isNumberArray, storageOf, ZONE_ROWS } from "../../catalog/column.ts";
import { columnOf } from "../../catalog/column-builder.ts";
import { bytesOfColumn, concatenate, gather, gatherNulls } from "../../catalog/column-ops.ts";
import type { ColumnId, ColumnRef } from "../../logical/expression.ts";
import type { CteScan } from "../../logical/node.ts";
import { scratch } from "./scratch.ts";

/**
 * A column seen through a list of row numbers. Joins, filters and sorts pass on row numbers, and
 * values are fetched only by whoever needs them. Columns of one table share one list.
 */
export interface Vector {
  readonly column: Column;
  /** Absent for all the rows in order. */
  readonly rows?: Int32Array;
  /** `rows` may hold -1, which stands for NULL. */
  readonly padded?: boolean;
}

export interface Relation {
  readonly length: number;
  readonly vectors: ReadonlyMap<ColumnId, Vector>;
}

export function given<Source>(columns: ReadonlyMap<ColumnId, Source>, { id, name }: ColumnRef): Source {
  const source = columns.get(id);
  if (!source) throw new Error(`The plan reads the column ${name} (${id}), which its input does not give`);
  return source;
}

export function vectorOf({ vectors }: Relation, column: ColumnRef): Vector {
  return given(vectors, column);
}

export function flatten({ column, rows }: Vector): Column {
  return rows ? gather(column, rows, scratch) : column;
}

/** A 1 for each NULL, unless there is none. */
export function nullsOf({ column, rows }: Vector): Uint8Array | undefined {
  return rows ? gatherNulls(column.nulls, rows, scratch) : column.nulls;
}

export function relationOf(length: number, names: readonly ColumnRef[], columns: readonly Column[]): Relation {
  return { length, vectors: new Map(names.map(({ id }, i) => [id, { column: columns[i] }])) };
}

export function emptyRelation(names: readonly ColumnRef[]): Relation {
  return relationOf(
    0,
    names,
    names.map(({ type }) => columnOf(type, [])),
  );
}

/** The columns `from`, under the ids of `to`. */
export function rename(relation: Relation, from: readonly ColumnRef[], to: readonly ColumnRef[]): Relation {
  return { length: relation.length, vectors: new Map(to.map(({ id }, i) => [id, vectorOf(relation, from[i])])) };
}

/** Relations of the same length, side by side. */
export function beside(first: Relation, ...others: readonly Relation[]): Relation {
  const vectors = new Map(first.vectors);
  for (const other of others) for (const [id, vector] of other.vectors) vectors.set(id, vector);
  return { length: first.length, vectors };
}

/** The given rows, in that order. With `padded`, the row -1 is all NULL. */
export function take({ vectors }: Pick<Relation, "vectors">, picks: Int32Array, padded = false): Relation {
  return withRows(vectors, picks.length, padded, (rows) => (rows ? compose(rows, picks) : picks));
}

/** The relation followed by rows that are all NULL. */
export function padTo({ vectors, length: own }: Relation, length: number): Relation {
  return withRows(vectors, length, true, (rows) => {
    const longer = scratch(Int32Array, length).fill(-1, own);
    longer.set(rows ?? rowRange(0, own));
    return longer;
  });
}

/** Replaces each list of rows once, however many columns share it. */
function withRows(
  vectors: Relation["vectors"],
  length: number,
  padded: boolean,
  replace: (rows: Int32Array | undefined) => Int32Array,
): Relation {
  const replaced = new Map<Int32Array | undefined, Int32Array>();
  const changed = new Map<ColumnId, Vector>();
  for (const [id, vector] of vectors) {
    const rows = replaced.get(vector.rows) ?? replace(vector.rows);
    replaced.set(vector.rows, rows);
    changed.set(id, { column: vector.column, rows, padded: padded || vector.padded });
  }
  return { length, vectors: changed };
}

export function takeEach(vectors: readonly Vector[], picks: Int32Array): Vector[] {
  return [...take({ vectors: new Map(vectors.entries()) }, picks).vectors.values()];
}

export function compose(rows: Int32Array, picks: Int32Array): Int32Array {
  const composed = scratch(Int32Array, picks.length);
  for (let i = 0; i < picks.length; i++) composed[i] = picks[i] < 0 ? -1 : rows[picks[i]];
  return composed;
}

export function rowRange(from: number, to: number): Int32Array {
  const rows = scratch(Int32Array, Math.max(0, to - from));
  for (let i = 0; i < rows.length; i++) rows[i] = from + i;
  return rows;
}

const zoneOfRows = new Int32Array(ZONE_ROWS);

/** At most a zone of rows, which are valid until the next call. */
export function consecutiveRows(from: number, to: number): Int32Array {
  const rows = zoneOfRows.subarray(0, to - from);
  for (let i = 0; i < rows.length; i++) rows[i] = from + i;
  return rows;
}

export function slice(relation: Relation, from: number, to: number): Relation {
  return from === 0 && to >= relation.length ? relation : take(relation, rowRange(from, Math.min(to, relation.length)));
}

export function concatenateRelations(pieces: readonly Relation[], names: readonly ColumnRef[]): Relation {
  const parts = pieces.filter((part) => part.length > 0);
  if (parts.length === 1) return parts[0];
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const whole = (name: ColumnRef): Column =>
    concatenate(
      name.type,
      parts.map((part) => flatten(vectorOf(part, name))),
      scratch,
    );
  return relationOf(length, names, names.map(whole));
}

/** The working memory that a relation holds: its row lists, and the columns that no table owns. */
export function bytesOfRelation({ vectors }: Relation): number {
  const counted = new Set<Column | Int32Array>();
  let bytes = 0;
  for (const { column, rows } of vectors.values()) {
    if (!column.layout && !counted.has(column)) bytes += bytesOfColumn(column);
    if (rows && !counted.has(rows)) bytes += rows.byteLength;
    counted.add(column).add(rows ?? column);
  }
  return bytes;
}

/** The bytes of `flatten(vector)`, apart from strings, which it shares. */
export function bytesToFlatten({ column, rows }: Vector): number {
  const storage = storageOf(column);
  return (rows ?? column).length * (isNumberArray(storage) ? storage.BYTES_PER_ELEMENT : 8);
}

/** The rows of a CTE or a recursion, whose readers know the columns by position. */
export interface Positional {
  readonly relation: Relation;
  readonly columns: readonly ColumnRef[];
}

export function readPositions(
  { relation, columns }: Positional,
  reader: Pick<CteScan, "columns" | "positions">,
): Relation {
  return rename(
    relation,
    reader.positions.map((position) => columns[position]),
    reader.columns,
  );
}
