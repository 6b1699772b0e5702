import { stringify } from "lossless-json";
import type { Column } from "../../engine/catalog/column.ts";
import { columnOf } from "../../engine/catalog/column-builder.ts";
import type { Spans } from "../../engine/catalog/dictionary.ts";
import { exactRange } from "../../engine/types/exact.ts";
import { BIGINT, BOOLEAN, DOUBLE, HUGEINT, type SqlType, VARCHAR } from "../../engine/types/sql-type.ts";
import type { Value } from "../../engine/types/value.ts";
import { contentsOf, refuseWideTable, type TableContents } from "../contents.ts";
import type { ImportOptions } from "../import-options.ts";
import type { Progress } from "../progress.ts";
import { wholeColumn } from "./column-reader.ts";
import { unreadable, writeText } from "./decode.ts";
import { type CellSource, inferColumns } from "./infer-columns.ts";
import { isObject, jsonBatches } from "./json-records.ts";
import { temporalReadings } from "./readings.ts";

/** The values of one key. Strings are joined at once, so that the collector need not move each of them. */
type Field = Joined | unknown[];
type Joined = Omit<Spans, "bytes">;

interface Batch {
  readonly fields: ReadonlyMap<string, Field>;
  readonly rowCount: number;
  readonly fraction: number;
}

export async function readJson(
  bytes: Uint8Array,
  fileName: string,
  options: ImportOptions,
  progress: Progress,
): Promise<TableContents> {
  const batches: Batch[] = [];
  const keys = new Set<string>();
  for (const { records, fraction } of jsonBatches(bytes, fileName)) {
    batches.push({ fields: fieldsOf(records, keys), rowCount: records.length, fraction });
    await progress.reach(fraction);
  }
  if (keys.size === 0) throw unreadable("it has no records, and so no columns");
  const names = [...keys].filter((key) => batches.every(({ fields }) => !Array.isArray(fields.get(key))));
  const inferred = await inferColumns(textSource(batches, names), options, progress);
  const byName = new Map(names.map((name, position) => [name, inferred[position]]));
  const valuesUnder = (key: string): unknown[][] => batches.map((batch) => valuesOf(field(batch, key)));
  return contentsOf(
    [...keys],
    [...keys].map((key) => byName.get(key) ?? typedColumn(valuesUnder(key))),
  );
}

function textSource(batches: readonly Batch[], names: readonly string[]): CellSource {
  let scratch = new Uint8Array(0);
  const withBytes = (texts: Joined): Spans => {
    if (scratch.length < texts.text.length + 3) scratch = new Uint8Array(2 * texts.text.length + 3);
    writeText(texts.text, scratch);
    return { ...texts, bytes: new DataView(scratch.buffer) };
  };
  const pieces = batches.map((batch) => ({
    cells: (position: number) => withBytes(field(batch, names[position]) as Joined),
    fraction: batch.fraction,
  }));
  return { names, readings: temporalReadings, pieces: () => pieces };
}

/** The values of each key, with null where a record lacks it. New keys are added to `keys`. */
function fieldsOf(records: readonly unknown[], keys: Set<string>): Map<string, Field> {
  const fields = new Map<string, unknown[]>();
  for (let row = 0; row < records.length; row++) {
    const record = records[row];
    const object = isObject(record) ? record : { value: record };
    for (const key in object) {
      let values = fields.get(key);
      if (!values) {
        refuseWideTable(keys.add(key).size);
        values = new Array(records.length).fill(null);
        fields.set(key, values);
      }
      values[row] = object[key];
    }
  }
  return new Map([...fields].map(([key, values]) => [key, values.every(isText) ? joined(values) : values]));
}

function isText(value: unknown): value is string | null {
  return value === null || typeof value === "string";
}

function field({ fields, rowCount }: Batch, key: string): Field {
  return fields.get(key) ?? joined(new Array(rowCount).fill(null));
}

function valuesOf(field: Field): unknown[] {
  if (Array.isArray(field)) return field;
  const { text, bounds, nulls } = field;
  return Array.from({ length: bounds.length / 2 }, (_, row) =>
    nulls?.[row] ? null : text.slice(bounds[2 * row], bounds[2 * row + 1]),
  );
}

/** Lists, objects and values of mixed kinds become text. */
function typedColumn(parts: readonly (readonly unknown[])[]): Column {
  const all = (test: (value: unknown) => boolean): boolean =>
    parts.every((values) => values.every((value) => value === null || test(value)));
  const columnAs = (type: SqlType, convert?: (value: unknown) => Value): Column => {
    const pieces = parts.map((values) =>
      columnOf(type, convert ? values.map((value) => (value === null ? null : convert(value))) : (values as Value[])),
    );
    return wholeColumn(type, pieces);
  };
  for (const type of [BIGINT, HUGEINT]) {
    const { min, max } = exactRange(type);
    const fits = (value: unknown): boolean =>
      typeof value === "bigint" ? value >= min && value <= max : Number.isSafeInteger(value);
    if (all(fits)) return columnAs(type);
  }
  if (all((value) => typeof value === "boolean")) return columnAs(BOOLEAN);
  if (all((value) => typeof value === "number")) return columnAs(DOUBLE);
  if (all((value) => typeof value === "number" || typeof value === "bigint")) return columnAs(DOUBLE, Number);
  return columnAs(VARCHAR, (value) => (isText(value) ? value : (stringify(value) ?? null)));
}

function joined(texts: readonly (string | null)[]): Joined {
  const bounds = new Int32Array(2 * texts.length);
  const nulls = new Uint8Array(texts.length);
  for (let row = 0, at = 0; row < texts.length; row++) {
    const text = texts[row];
    if (text === null) nulls[row] = 1;
    bounds[2 * row] = at;
    at += text?.length ?? 0;
    bounds[2 * row + 1] = at;
  }
  return { text: texts.join(""), bounds, nulls: nulls.includes(1) ? nulls : undefined };
}
