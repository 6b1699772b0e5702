import { type Column, storedBounds } from "../../catalog/column.ts";
import { workingColumn } from "../../catalog/column-builder.ts";
import { limbsIn } from "../../catalog/limbs.ts";
import { nestedColumn } from "../../catalog/nested-column.ts";
import { durationColumn, longColumn } from "../../catalog/unboxed-column.ts";
import type { ColumnId } from "../../logical/expression.ts";
import { isFloating, isNested, isText } from "../../types/sql-type.ts";
import type { Bounds } from "../../types/value.ts";
import { type Relation, take, type Vector } from "../runtime/relation.ts";
import { repeatedText } from "../runtime/repeated-texts.ts";
import type { Buffer, BufferKind, RowStore } from "../runtime/row-store.ts";
import { scratch } from "../runtime/scratch.ts";
import type { Code, Kernel } from "./kernel.ts";
import { magnitude, type Operand } from "./operand.ts";
import { type Binding, type Cursor, isStored, isUnwritten } from "./row.ts";
import { topOf, wordsOf } from "./wide.ts";

/** Gives the rows that have been written to the store. */
export type Collected = () => Relation;

/**
 * Writes the current row at position `at` of the store. Of stored columns it writes only the
 * position of their cursor, however many columns that cursor has.
 */
export function emitCollection(
  kernel: Kernel,
  store: RowStore,
  at: Code,
  bindings: Iterable<readonly [ColumnId, Binding]>,
): Collected {
  const byCursor = new Map<Cursor, Map<ColumnId, Vector>>();
  const computed = new Map<ColumnId, () => Column>();
  for (const [id, given] of bindings) {
    const made = isUnwritten(given) ? given.make() : given;
    const binding = isStored(made) ? made : (made.stored ?? made);
    if (!isStored(binding)) computed.set(id, emitValue(kernel, store, at, binding));
    else byCursor.set(binding.cursor, (byCursor.get(binding.cursor) ?? new Map()).set(id, binding.vector));
  }
  const positions = [...byCursor].map(([cursor, vectors]) => {
    const buffer = emitNumber(kernel, store, at, Int32Array, cursor.index);
    return () => take({ vectors }, store.filled(buffer) as Int32Array, cursor.padded).vectors;
  });
  return () => {
    const vectors = new Map(positions.flatMap((taken) => [...taken()]));
    for (const [id, column] of computed) vectors.set(id, { column: column() });
    return { length: store.count, vectors };
  };
}

/** Adds the current row to the store. */
export function emitAppend(
  kernel: Kernel,
  store: RowStore,
  bindings: Iterable<readonly [ColumnId, Binding]>,
): Collected {
  const count = kernel.attach(store);
  const collected = emitCollection(kernel, store, count, bindings);
  kernel.line(`${count}++;`);
  return collected;
}

export function emitNumber(kernel: Kernel, store: RowStore, at: Code, kind: BufferKind, value: Code): number {
  const { code, index } = kernel.addBuffer(store, kind, at);
  kernel.line(`${code} = ${value};`);
  return index;
}

function bufferKind(bounds: Bounds | undefined): BufferKind {
  return bounds && magnitude(bounds) < 2 ** 31 ? Int32Array : Float64Array;
}

function interleaved(low: Buffer, high: Buffer): Int32Array {
  const words = scratch(Int32Array, 2 * low.length);
  for (let row = 0; row < low.length; row++) {
    words[2 * row] = low[row];
    words[2 * row + 1] = high[row];
  }
  return words;
}

function emitValue(kernel: Kernel, store: RowStore, at: Code, operand: Operand): () => Column {
  const { type, value, isNull, coded, fields } = operand;
  if (fields && type.kind === "struct") {
    const columns = fields.map((field) => emitValue(kernel, store, at, field));
    return () => nestedColumn(type, store.count, { children: columns.map((column) => column()) });
  }
  if (isText(type) && (isNull ? isNull === "true" : operand.constant !== undefined))
    return () => repeatedText(type, (operand.constant as string | undefined) ?? null, store.count);
  if (operand.isDuration && operand.whole) {
    const micros = emitValue(kernel, store, at, operand.whole);
    return () => durationColumn(micros());
  }
  const mask = isNull ? emitNumber(kernel, store, at, Uint8Array, `${isNull} ? 1 : 0`) : undefined;
  const nulls = (): Uint8Array | undefined => (mask === undefined ? undefined : (store.filled(mask) as Uint8Array));
  const words = operand.limbs && wordsOf(kernel, operand);
  if (words) {
    const [low, high] = words.map((word) => emitNumber(kernel, store, at, Int32Array, word));
    const top = topOf(kernel, operand);
    return () => {
      const limbs = limbsIn(interleaved(store.filled(low), store.filled(high)), 2, top);
      const flags = nulls();
      return longColumn(type, limbs, flags?.includes(1) ? flags : undefined);
    };
  }
  const bounds = storedBounds({ type, bounds: operand.bounds, dictionary: coded?.dictionary });
  if (!bounds && !isFloating(type)) {
    const { name, index } = kernel.addList(store, type);
    kernel.line(
      `${name}[${at}] = ${isNested(type) && !operand.constant ? `${kernel.argument(store)}.admit(${value})` : value};`,
    );
    return () => store.filledList(index, type, nulls());
  }
  const number = type.kind === "boolean" ? `${value} ? 1 : 0` : (coded?.code ?? value);
  const buffer = emitNumber(kernel, store, at, bufferKind(bounds), number);
  return () => ({ ...workingColumn(type, store.filled(buffer), nulls()), dictionary: coded?.dictionary });
}
