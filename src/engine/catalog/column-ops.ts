import { placeholderFor } from "../types/kinds.ts";
import { partTypes } from "../types/nested-types.ts";
import type { SqlType } from "../types/sql-type.ts";
import { BIGINT, isNested, isText, type NestedType } from "../types/sql-type.ts";
import type { Value } from "../types/value.ts";
import { bytesOfParts, isParts } from "../types/value.ts";
import {
  type Allocate,
  allocate,
  arrayFor,
  type Column,
  isNumberArray,
  longsOf,
  type Nested,
  type NumberArray,
  spanningBounds,
  storageOf,
  storedBounds,
  valueAt,
} from "./column.ts";
import { columnOf } from "./column-builder.ts";
import { Dictionary } from "./dictionary.ts";
import { type Limbs, limbsIn } from "./limbs.ts";
import { nestedColumn, partsOf, spansOf } from "./nested-column.ts";
import { perKind } from "./per-kind.ts";
import { durationColumn, longColumn } from "./unboxed-column.ts";

/** The given rows of a column, in that order. The row -1 is NULL. */
export function gather(column: Column, rows: Int32Array, make = allocate): Column {
  const { type, dictionary, bounds, nested } = column;
  if (nested)
    return nestedColumn(
      type as NestedType,
      rows.length,
      gatherParts(nested, rows),
      gatherNulls(column.nulls, rows, allocate),
    );
  if (column.micros) return durationColumn(gather(column.micros, rows, make));
  const longs = longsOf(column);
  if (longs) return longColumn(type, gatherLongs(longs, rows, make), gatherNulls(column.nulls, rows, make));
  const source = column.packed ?? column.values;
  const values = isNumberArray(source)
    ? gatherNumbers(source, rows, make)
    : gatherObjects(source, rows, placeholderFor(type));
  return { type, length: rows.length, values, nulls: gatherNulls(column.nulls, rows, make), dictionary, bounds };
}

/** Gathers a nested column's rows. The gathered lists share the original's elements. */
function gatherParts({ children, spans }: Nested, rows: Int32Array): Nested {
  if (!spans) return { children: children.map((field) => gather(field, rows)) };
  const [starts, ends] = [spans.starts, spans.ends].map((edges) => gatherNumbers(edges, rows, allocate) as Int32Array);
  return { children, spans: { starts, ends } };
}

/** The same values, with each list's elements right after those of the one before, and no others. */
export function compacted(nested: Nested): Nested {
  if (!nested.spans) return nested;
  const { starts, ends } = nested.spans;
  const [elements] = nested.children;
  if ((ends.at(-1) ?? 0) === elements.length && starts.every((start, row) => start === (ends[row - 1] ?? 0)))
    return nested;
  const spans = spansOf(starts.length, (row) => ends[row] - starts[row]);
  const picks = new Int32Array(spans.ends.at(-1) ?? 0);
  for (let row = 0, next = 0; row < starts.length; row++)
    for (let at = starts[row]; at < ends[row]; ) picks[next++] = at++;
  return { spans, children: [gather(elements, picks)] };
}

const copyRows = perKind((source, rows: Int32Array, target: NumberArray) => {
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (row >= 0) target[i] = source[row];
  }
  return target;
});

function gatherNumbers(source: NumberArray, rows: Int32Array, make: Allocate): NumberArray {
  return copyRows(source, rows, make(source.constructor as Int32ArrayConstructor, rows.length));
}

function gatherLongs({ words, top }: Limbs, rows: Int32Array, make: Allocate): Limbs {
  const gathered = make(Int32Array, 2 * rows.length);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (row < 0) continue;
    gathered[2 * i] = words[2 * row];
    gathered[2 * i + 1] = words[2 * row + 1];
  }
  return limbsIn(gathered, 2, top);
}

/** The row -1 gives the placeholder. */
export function gatherObjects<T>(source: { at(row: number): T | undefined }, rows: Int32Array, placeholder: T): T[] {
  const values = new Array<T>(rows.length);
  for (let i = 0; i < rows.length; i++) values[i] = rows[i] < 0 ? placeholder : (source.at(rows[i]) as T);
  return values;
}

export function gatherNulls(source: Uint8Array | undefined, rows: Int32Array, make: Allocate): Uint8Array | undefined {
  const isPadded = rows.includes(-1);
  if (!source && !isPadded) return undefined;
  const nulls = make(Uint8Array, rows.length);
  if (source) copyRows(source, rows, nulls);
  if (isPadded) for (let i = 0; i < rows.length; i++) nulls[i] |= rows[i] >>> 31;
  return nulls.includes(1) ? nulls : undefined;
}

export function concatenate(type: SqlType, given: readonly Column[], make = allocate): Column {
  const parts = given.filter((part) => part.length > 0);
  if (parts.length <= 1) return parts[0] ?? columnOf(type, []);
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const nulls = parts.some((part) => part.nulls)
    ? fill(make(Uint8Array, length), parts, (part) => part.nulls)
    : undefined;
  if (isNested(type) && parts.some((part) => part.nested))
    return nestedColumn(type, length, concatenateParts(type, parts.map(partsOf)), nulls?.slice());
  const longs = parts.flatMap((part) => longsOf(part) ?? []);
  if (longs.length === parts.length) return longColumn(type, concatenateLongs(longs, length, make), nulls);
  const micros = parts.flatMap((part) => part.micros ?? []);
  if (micros.length === parts.length) return durationColumn(concatenate(BIGINT, micros, make));
  const whole = { type, length, nulls };

  if (isText(type) && sharesOneDictionary(parts)) {
    const coded = { ...whole, dictionary: parts[0].dictionary };
    return { ...coded, values: concatenateNumbers(coded, parts, make) };
  }
  if (isText(type) && isMostlyCoded(parts, length)) return { ...whole, ...mergeDictionaries(parts, length, make) };
  if (isText(type) || !parts.every((part) => isNumberArray(storageOf(part)))) {
    return { ...whole, values: concatenateObjects(parts, length) };
  }
  const bounds = spanningBounds(parts);
  return { ...whole, bounds, values: concatenateNumbers({ ...whole, bounds }, parts, make) };
}

function concatenateParts(type: NestedType, given: readonly Nested[]): Nested {
  const parts = given.map(compacted);
  const children = partTypes(type).map((part, i) =>
    concatenate(
      part,
      parts.map(({ children }) => children[i]),
    ),
  );
  if (type.kind === "struct") return { children };
  const lengths = parts.flatMap(({ spans }) =>
    Array.from(spans?.ends ?? [], (end, row) => end - (spans?.starts[row] ?? 0)),
  );
  return { children, spans: spansOf(lengths.length, (row) => lengths[row]) };
}

const convertNumbers = perKind((target, source: NumberArray, at: number) => {
  for (let i = 0; i < source.length; i++) target[at + i] = source[i];
});

/** As `target.set`, which is several times slower between arrays of two kinds. */
export function copyNumbers(target: NumberArray, source: NumberArray, at: number): NumberArray {
  if (target.constructor === source.constructor) target.set(source, at);
  else convertNumbers(target, source, at);
  return target;
}

function fill<T extends NumberArray>(
  target: T,
  parts: readonly Column[],
  contents: (part: Column) => NumberArray | undefined,
): T {
  let offset = 0;
  for (const part of parts) {
    const source = contents(part);
    if (source) copyNumbers(target, source, offset);
    offset += part.length;
  }
  return target;
}

function concatenateNumbers(whole: Omit<Column, "values">, parts: readonly Column[], make: Allocate): NumberArray {
  const bounds = storedBounds(whole);
  const target = bounds ? arrayFor(bounds, whole.length, make) : make(Float64Array, whole.length);
  return fill(target, parts, (part) => part.values as NumberArray);
}

function concatenateLongs(parts: readonly Limbs[], length: number, make: Allocate): Limbs {
  const words = make(Int32Array, 2 * length);
  let at = 0;
  for (const part of parts) {
    words.set(part.words, at);
    at += part.words.length;
  }
  return limbsIn(
    words,
    2,
    parts.reduce((top, part) => Math.max(top, part.top), 0),
  );
}

function concatenateObjects(parts: readonly Column[], length: number): Value[] {
  const values = new Array<Value>(length);
  let next = 0;
  for (const part of parts) {
    for (let row = 0; row < part.length; row++) values[next++] = valueAt(part, row) ?? placeholderFor(part.type);
  }
  return values;
}

function sharesOneDictionary(parts: readonly Column[]): boolean {
  return parts.every((part) => part.dictionary && part.dictionary === parts[0].dictionary);
}

/** The first part's dictionary, for the other parts to add to, unless most of it is unused. */
function leadingDictionary([{ dictionary, length }]: readonly Column[]): Dictionary | undefined {
  return dictionary && dictionary.entries.length <= 2 * length ? dictionary : undefined;
}

/** Whether merging dictionaries hashes far fewer strings than there are rows. */
function isMostlyCoded(parts: readonly Column[], length: number): boolean {
  const strings = parts
    .slice(leadingDictionary(parts) ? 1 : 0)
    .reduce((sum, part) => sum + Math.min(part.length, part.dictionary?.entries.length ?? length), 0);
  return strings * 2 <= length;
}

function mergeDictionaries(
  parts: readonly Column[],
  length: number,
  make: Allocate,
): Pick<Column, "values" | "dictionary"> {
  const leading = leadingDictionary(parts);
  const dictionary = leading?.copy() ?? new Dictionary();
  const values = make(Int32Array, length);
  let next = 0;
  for (const [i, part] of parts.entries()) {
    const own = values.subarray(next, next + part.length);
    if (part.dictionary) copyNumbers(own, part.values as NumberArray, 0);
    else own.set(dictionary.addAll(part.values as readonly string[], part.nulls));
    if (part.dictionary && !(leading && i === 0)) recode(own, part.nulls, part.dictionary, dictionary);
    next += part.length;
  }
  return { values, dictionary };
}

/** Only the entries that occur are added. */
function recode(codes: Int32Array, nulls: Uint8Array | undefined, from: Dictionary, to: Dictionary): void {
  const known = new Int32Array(from.entries.length).fill(-1);
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    const isNull = nulls !== undefined && nulls[row] === 1;
    if (!isNull && known[code] < 0) known[code] = to.add(from.entries[code]);
    codes[row] = isNull ? 0 : known[code];
  }
}

const BYTES_PER_OBJECT = 32;

/** The memory that the rows take. A dictionary is left out, because columns share it. */
export function bytesOfColumn(column: Column): number {
  const { nested, nulls } = column;
  if (nested) {
    const own = (nulls?.length ?? 0) + 2 * (nested.spans?.starts.byteLength ?? 0);
    return nested.children.reduce((bytes, child) => bytes + (child.layout ? 0 : bytesOfColumn(child)), own);
  }
  if (column.packed) return (nulls?.length ?? 0) + column.packed.bytes;
  if (column.micros) return bytesOfColumn(column.micros);
  const values = longsOf(column)?.words ?? column.values;
  return (nulls?.length ?? 0) + (isNumberArray(values) ? values.byteLength : bytesOfObjects(values, 0, values.length));
}

export function bytesOfObjects(values: readonly Value[], from: number, to: number): number {
  let bytes = (to - from) * BYTES_PER_OBJECT;
  for (let row = from; row < to; row++) {
    const value = values[row];
    if (typeof value === "string") bytes += value.length;
    // A repeated constant is one array, and so counts once.
    else if (isParts(value) && value !== values[row - 1]) bytes += bytesOfParts(value);
  }
  return bytes;
}
