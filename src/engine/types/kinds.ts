/** One record for each kind of type: its name, how its values are held, their order and their text. */

import { formatBlob, parseBlob, parseUuid } from "./blob.ts";
import { DECIMAL_RANGES, type ExactRange, INT32, INT64, INT128, signedRange, unsignedRange } from "./exact.ts";
import { optionallyQuoted } from "./field-names.ts";
import { plainDate, plainTimestamp } from "./iso-text.ts";
import { parseJson } from "./json/validate.ts";
import { listText, mapText, type PartText, quotedWhereNeeded, structText } from "./nested-text.ts";
import {
  type Comparator,
  compareDoubles,
  compareIntervals,
  compareOrdered,
  compareText,
  listOrder,
  structOrder,
} from "./order.ts";
import { parseInterval } from "./parse-interval.ts";
import { parseBoolean, parseDouble, parseFloat32, parseInteger, parseScaled, parseUnsigned } from "./parse-number.ts";
import { parseDate, parseInstant, parseTime, parseTimestamp } from "./parse-temporal.ts";
import { plainDouble, plainExact } from "./plain-numbers.ts";
import type { EnumType, SqlType } from "./sql-type.ts";
import type { RangeParser } from "./text-cursor.ts";
import {
  decimalWriter,
  type Formatter,
  formatDouble,
  formatFloat,
  instantWriter,
  writeDate,
  writeInteger,
  writeInterval,
  writeTime,
  writeTimestamp,
} from "./text-forms.ts";
import { stringFrom, type Write } from "./text-writer.ts";
import type { NonNullValue, Value } from "./value.ts";

/**
 * The form of a value at run time: see `Value`. Columns, hash keys and sort keys go by this alone, so a kind
 * must have one form for equal values, and an exact or text kind the order of its numbers or code points.
 */
export type Storage = "boolean" | "exact" | "floating" | "text" | "interval" | "nested";

interface Traits<Type> {
  /** `nameOf` spells the types within it. */
  name(type: Type, nameOf: (part: SqlType) => string): string;
  readonly storage: Storage;
  /** Where a common type is forced, the higher one wins. Each number converts implicitly to higher numbers. */
  readonly rank: number;
  readonly isInteger?: boolean;
  /** For exact storage: the run-time values that it can hold, infinities included. */
  range?(type: Type): ExactRange;
  order(type: Type): (a: never, b: never) => number;
  formatter(type: Type): (value: never) => string;
  /** Writes the formatter's text without making a string. */
  writer?(type: Type): Write<[never]>;
  /** Gives null for text that is no such value. A nested kind is read part by part, in `nested-cast.ts`. */
  readonly parser: ((type: Type) => (text: string) => Value) | undefined;
  /** What `parser` tries first. It may give a value beyond `range`. */
  readonly plainParser?: (type: Type) => RangeParser;
  /** The expected text form, as error messages show it. */
  readonly textForm?: string;
}

/** A kind without parameters. */
function simple(
  name: string,
  rank: number,
  storage: Storage,
  compare: (a: never, b: never) => number,
  format: (value: never) => string,
  parse: (text: string) => Value,
): Traits<unknown> {
  return { name: () => name, rank, storage, order: () => compare, formatter: () => format, parser: () => parse };
}

function exact(
  name: string,
  rank: number,
  range: ExactRange,
  write: Write<[never]>,
  parse: (text: string) => Value,
): Traits<unknown> {
  const traits = simple(name, rank, "exact", compareOrdered, stringFrom(write), parse);
  return { ...traits, range: () => range, writer: () => write };
}

function integer(name: string, rank: number, range: ExactRange, parse = parseInteger): Traits<unknown> {
  return {
    ...exact(name, rank, range, writeInteger, parse),
    formatter: () => String,
    plainParser: () => plainExact,
    isInteger: true,
  };
}

/** A kind that has no value but NULL. */
const VALUELESS = {
  storage: "boolean",
  order: () => compareOrdered,
  formatter: () => String,
  parser: undefined,
} as const;

function labelReader({ labels }: EnumType): (text: string) => number | null {
  const positions = new Map(labels.map((label, position) => [label, position]));
  return (text) => positions.get(text) ?? null;
}

function orderOf(type: SqlType): Comparator {
  return traitsOf(type).order(type) as Comparator;
}

function textOf(type: SqlType, isBare = false): PartText {
  const { storage, formatter } = traitsOf(type);
  const format = formatter(type) as Formatter;
  const write: Formatter = isBare || storage === "nested" ? format : (value) => quotedWhereNeeded(format(value));
  return (value) => (value === null ? "NULL" : write(value));
}

const KINDS: { readonly [Kind in SqlType["kind"]]: Traits<SqlType & { readonly kind: Kind }> } = {
  null: { ...VALUELESS, name: () => '"NULL"', rank: 0 },
  boolean: simple("BOOLEAN", 10, "boolean", compareOrdered, String, parseBoolean),
  utinyint: integer("UTINYINT", 15, unsignedRange(8n), parseUnsigned),
  tinyint: integer("TINYINT", 20, signedRange(8n)),
  usmallint: integer("USMALLINT", 25, unsignedRange(16n), parseUnsigned),
  smallint: integer("SMALLINT", 30, signedRange(16n)),
  uinteger: integer("UINTEGER", 35, unsignedRange(32n), parseUnsigned),
  integer: integer("INTEGER", 40, INT32),
  ubigint: integer("UBIGINT", 45, unsignedRange(64n), parseUnsigned),
  bigint: integer("BIGINT", 50, INT64),
  hugeint: integer("HUGEINT", 60, INT128, (text) => parseScaled(text, 0)),
  decimal: {
    name: ({ precision, scale }) => `DECIMAL(${precision},${scale})`,
    rank: 70,
    storage: "exact",
    range: ({ precision }) => DECIMAL_RANGES[precision],
    order: () => compareOrdered,
    formatter: ({ precision, scale }) => stringFrom(decimalWriter(precision, scale)),
    writer: ({ precision, scale }) => decimalWriter(precision, scale),
    parser: (type) => (text) => parseScaled(text, type.scale),
    plainParser:
      ({ scale }) =>
      (text, from, to) =>
        plainExact(text, from, to, scale),
  },
  float: simple("FLOAT", 80, "floating", compareDoubles, formatFloat, parseFloat32),
  double: {
    ...simple("DOUBLE", 90, "floating", compareDoubles, formatDouble, parseDouble),
    plainParser: () => plainDouble,
  },
  time: {
    ...exact("TIME", 100, { min: 0, max: 86_400_000_000 }, writeTime, parseTime),
    textForm: "HH:MM[:SS[.ffffff]]",
  },
  date: {
    ...exact("DATE", 110, { min: -INT32.max, max: INT32.max }, writeDate, parseDate),
    plainParser: () => plainDate,
    textForm: "YYYY-MM-DD",
  },
  timestamp: {
    ...exact("TIMESTAMP", 120, { min: -INT64.max, max: INT64.max }, writeTimestamp, parseTimestamp),
    plainParser: () => plainTimestamp,
    textForm: "YYYY-MM-DD[ HH:MM[:SS[.ffffff]]]",
  },
  timestamptz: {
    name: () => "TIMESTAMP WITH TIME ZONE",
    rank: 125,
    storage: "exact",
    range: () => ({ min: -INT64.max, max: INT64.max }),
    order: () => compareOrdered,
    formatter: ({ zone }) => stringFrom(instantWriter(zone)),
    writer: ({ zone }) => instantWriter(zone),
    parser:
      ({ zone }) =>
      (text) =>
        parseInstant(text, zone),
    textForm: "YYYY-MM-DD[ HH:MM[:SS[.ffffff][+HH[:MM]| Zone/Name]]]",
  },
  interval: {
    ...simple("INTERVAL", 130, "interval", compareIntervals, stringFrom(writeInterval), parseInterval),
    writer: () => writeInterval,
  },
  varchar: simple("VARCHAR", 140, "text", compareText, String, String),
  enum: {
    name: ({ labels }) => `ENUM(${labels.map((label) => `'${label.replaceAll("'", "''")}'`).join(", ")})`,
    rank: 145,
    storage: "exact",
    range: ({ labels }) => ({ min: 0, max: Math.max(0, labels.length - 1) }),
    order: () => compareOrdered,
    formatter:
      ({ labels }) =>
      (position: number) =>
        labels[position],
    parser: labelReader,
  },
  blob: {
    ...simple("BLOB", 150, "text", compareText, formatBlob, parseBlob),
    textForm: "ASCII text, with other bytes written as \\xFF",
  },
  uuid: { ...simple("UUID", 160, "text", compareText, String, parseUuid), textForm: "text of 32 hexadecimal digits" },
  json: { ...simple("JSON", 300, "text", compareText, String, parseJson), textForm: "JSON document" },
  struct: {
    name: ({ fields }, nameOf) =>
      `STRUCT(${fields.map(({ name, type }) => (name ? `${optionallyQuoted(name)} ` : "") + nameOf(type)).join(", ")})`,
    rank: 200,
    storage: "nested",
    order: ({ fields }) => structOrder(fields.map(({ type }) => orderOf(type))),
    formatter: ({ fields }) => structText(fields.map(({ name, type }) => ({ name, text: textOf(type) }))),
    parser: undefined,
  },
  list: {
    name: ({ element }, nameOf) => `${nameOf(element)}[]`,
    rank: 210,
    storage: "nested",
    order: ({ element }) => listOrder(orderOf(element)),
    formatter: ({ element }) => listText(textOf(element, element.kind === "json")),
    parser: undefined,
  },
  map: {
    name: ({ key, value }, nameOf) => `MAP(${nameOf(key)}, ${nameOf(value)})`,
    rank: 220,
    storage: "nested",
    order: ({ key, value }) => listOrder(structOrder([orderOf(key), orderOf(value)]) as Comparator),
    formatter: ({ key, value }) => mapText(textOf(key), textOf(value)),
    parser: undefined,
  },
  opaque: { ...VALUELESS, name: ({ name }) => name, rank: 1000 },
};

export function traitsOf(type: SqlType): Traits<SqlType> {
  return KINDS[type.kind] as Traits<SqlType>;
}

/** The run-time values that an exact type can hold, infinities included. */
export function exactRange(type: SqlType): ExactRange {
  return traitsOf(type).range?.(type) ?? INT128;
}

const PLACEHOLDERS: Record<Storage, NonNullValue> = {
  boolean: false,
  exact: 0,
  floating: 0,
  text: "",
  interval: { months: 0, days: 0, micros: 0 },
  nested: [],
};

/** What stands in the slot of a NULL. */
export function placeholderFor(type: SqlType): NonNullValue {
  return type.kind === "null" ? 0 : PLACEHOLDERS[traitsOf(type).storage];
}
