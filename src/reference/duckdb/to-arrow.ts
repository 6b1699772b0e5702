import * as arrow from "@uwdata/flechette";
import {
  type Column,
  isNumberArray,
  longsOf,
  type NumberArray,
  storageOf,
  valueAt,
} from "../../engine/catalog/column.ts";
import { partsOf } from "../../engine/catalog/nested-column.ts";
import { formatterFor } from "../../engine/types/format.ts";
import { isNested, type NestedType } from "../../engine/types/sql-type.ts";

type Buffers = Pick<ConstructorParameters<typeof arrow.Batch>[0], "type" | "values" | "offsets">;

/**
 * Rows [start, end) as an Arrow stream. DuckDB casts what it inserts, so a column need not have
 * its own type here: values that no typed array holds travel as text.
 */
export function arrowStream(columns: readonly Column[], start: number, end: number): Uint8Array {
  const fields = columns.map((column, i): [string, arrow.Column<unknown>] => [
    `c${i}`,
    arrowColumn(column, start, end),
  ]);
  return arrow.tableToIPC(arrow.tableFromColumns(fields), { format: "stream" }) as Uint8Array;
}

type Shape = Pick<ConstructorParameters<typeof arrow.Batch>[0], "length" | "nullCount" | "validity">;

function shapeOf({ nulls }: Column, start: number, end: number): Shape {
  const length = end - start;
  const validity = new Uint8Array(nulls ? Math.ceil(length / 8) : 0);
  let nullCount = 0;
  for (let row = 0; nulls && row < length; row++) {
    if (nulls[start + row]) nullCount++;
    else validity[row >> 3] |= 1 << (row & 7);
  }
  return { length, nullCount, validity };
}

/** A nested column travels part by part, since DuckDB cannot read back all the text that it writes for one. */
function plainBatch(column: Column, start: number, end: number): arrow.Batch<unknown> {
  const { type } = column;
  const shape = shapeOf(column, start, end);
  if (!isNested(type)) return new arrow.Batch({ ...shape, ...buffersOf(column, start, end) });
  const { spans, children: parts } = partsOf(column);
  const first = spans ? (spans.starts[start] ?? 0) : start;
  // In a table, each list's elements come right after those of the one before.
  const offsets = spans && Int32Array.from([first, ...spans.ends.subarray(start, end)], (edge) => edge - first);
  const children = parts.map((part) => plainBatch(part, first, offsets ? first + offsets[end - start] : end));
  return new arrow.Batch({
    ...shape,
    type: arrowType(
      type,
      children.map((child) => child.type),
    ),
    offsets,
    children,
  });
}

function arrowType(type: NestedType, parts: readonly arrow.DataType[]): arrow.DataType {
  if (type.kind === "struct") return arrow.struct(type.fields.map(({ name }, i) => arrow.field(name, parts[i])));
  if (type.kind === "list") return arrow.list(parts[0]);
  const [key, value] = (parts[0] as arrow.StructType).children;
  return arrow.map(key.type, value.type);
}

function arrowColumn(column: Column, start: number, end: number): arrow.Column<unknown> {
  const entries = column.dictionary?.entries ?? [];
  // Each batch carries its dictionary again, which pays only while that is the smaller of the two.
  if (entries.length === 0 || entries.length > end - start) return new arrow.Column([plainBatch(column, start, end)]);
  const codes = new Int32Array((column.values as NumberArray).subarray(start, end));
  const texts = new arrow.Batch({
    length: entries.length,
    nullCount: 0,
    validity: new Uint8Array(),
    ...textBuffers(column.type.kind === "blob" ? entries.map(formatterFor(column.type)) : entries),
  });
  const batch = new arrow.Batch({
    ...shapeOf(column, start, end),
    type: arrow.dictionary(texts.type, arrow.int32()),
    values: codes,
  });
  return new arrow.Column([Object.assign(batch, { dictionary: new arrow.Column([texts]) })]);
}

function buffersOf(column: Column, start: number, end: number): Buffers {
  const { type } = column;
  const limbs = longsOf(column);
  if (limbs && type.kind === "bigint") {
    return { type: arrow.int64(), values: limbs.words.subarray(2 * start, 2 * end) };
  }
  if (column.dictionary || !isNumberArray(storageOf(column)) || type.kind === "enum") {
    const format = formatterFor(type);
    const texts = new Array<string>(end - start);
    for (let row = start; row < end; row++) {
      const value = valueAt(column, row);
      texts[row - start] = value === null ? "" : format(value);
    }
    return textBuffers(texts);
  }
  const values = (column.values as NumberArray).subarray(start, end);
  switch (type.kind) {
    case "float":
    case "double":
      return { type: arrow.float64(), values: new Float64Array(values) };
    case "decimal":
      return { type: arrow.decimal128(type.precision, type.scale), values: widened(values, 4) };
    case "date":
      return { type: arrow.dateDay(), values: new Int32Array(values) };
    case "time":
      return { type: arrow.timeMicrosecond(), values: widened(values, 2) };
    case "timestamp":
      return { type: arrow.timestamp(arrow.TimeUnit.MICROSECOND), values: widened(values, 2) };
    case "timestamptz":
      return { type: arrow.timestamp(arrow.TimeUnit.MICROSECOND, "UTC"), values: widened(values, 2) };
    default:
      return values instanceof Float64Array
        ? { type: arrow.int64(), values: widened(values, 2) }
        : { type: arrow.int32(), values: new Int32Array(values) };
  }
}

/** Safe integers in two's complement, each `words` 32-bit words wide. */
function widened(values: NumberArray, words: number): Int32Array {
  const wide = new Int32Array(values.length * words);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    wide[row * words] = value;
    wide[row * words + 1] = Math.floor(value / 2 ** 32);
    if (value < 0) wide.fill(-1, row * words + 2, (row + 1) * words);
  }
  return wide;
}

const encoder = new TextEncoder();

function textBuffers(texts: readonly string[]): Buffers {
  const joined = texts.join("");
  // Chromium's `encode` is many times slower. Pages of the room that are never written cost nothing.
  const room = new Uint8Array(3 * joined.length);
  const values = room.subarray(0, encoder.encodeInto(joined, room).written);
  const ascii = values.length === joined.length;
  const offsets = new Int32Array(texts.length + 1);
  for (let i = 0; i < texts.length; i++) offsets[i + 1] = offsets[i] + (ascii ? texts[i].length : utf8Length(texts[i]));
  return { type: arrow.utf8(), values, offsets };
}

function utf8Length(text: string): number {
  let bytes = 0;
  for (let i = 0; i < text.length; i++) {
    const point = text.codePointAt(i) ?? 0;
    bytes += point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    if (point >= 0x10000) i++;
  }
  return bytes;
}
