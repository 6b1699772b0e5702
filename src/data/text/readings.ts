import { attempt, SqlError } from "../../engine/common/errors.ts";
import { castFor } from "../../engine/types/cast.ts";
import { rangeTest, subtractExact } from "../../engine/types/exact.ts";
import { plainDate, plainTime, plainTimestamp } from "../../engine/types/iso-text.ts";
import { exactRange } from "../../engine/types/kinds.ts";
import { parseTimestamp } from "../../engine/types/parse-temporal.ts";
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  HUGEINT,
  isInteger,
  type SqlType,
  sameType,
  scaleOf,
  TIME,
  TIMESTAMP,
  VARCHAR,
} from "../../engine/types/sql-type.ts";
import type { Exact, Value } from "../../engine/types/value.ts";
import type { ImportOptions } from "../import-options.ts";
import { type DateOrder, isoDate, isoTime, isoTimestamp, offsetMicros } from "./dates.ts";
import { type DecimalMark, NumberSpelling, plainInteger } from "./numbers.ts";
import { MARK_CODES, plainNumber, type RunReader, runReader } from "./plain-cells.ts";

/** One way to read a column's cells. */
export interface Reading {
  readonly type: SqlType;
  /** Undefined for text that it cannot read. */
  read(text: string): Value | undefined;
  /** Reads many cells at once, for as long as they are spelled plainly. */
  readonly readRun?: RunReader;
  /** Set when the reading depends on a convention, such as the date order, that differs between files. */
  readonly doubt?: Doubt;
}

/** Two readings of one type that differ only in an option: the assumed one, then the alternative. */
export interface Doubt {
  readonly option: "dateOrder" | "decimalMark";
  readonly sides: readonly { readonly options: ImportOptions; readonly reading: Reading }[];
}

const RUNS = {
  integer: runReader(plainNumber),
  point: runReader(plainNumber, MARK_CODES.point),
  comma: runReader(plainNumber, MARK_CODES.comma),
  date: runReader(plainDate),
  time: runReader(plainTime),
  timestamp: runReader(plainTimestamp),
};

function booleanOf(text: string): boolean | undefined {
  const word = text === "true" || text === "false" ? text : text.toLowerCase();
  return word === "true" ? true : word === "false" ? false : undefined;
}

/** Every reading, the narrowest first. They have state, so each column needs its own. */
export function allReadings(preferred: ImportOptions): Reading[] {
  const marks = marksOf(preferred);
  return [
    { type: BOOLEAN, read: booleanOf },
    { ...integers(BIGINT, plainInteger), readRun: RUNS.integer },
    integers(HUGEINT, plainInteger),
    ...numberReadings(marks),
    ...numberReadings(marks.toReversed()),
    ...temporalReadings(preferred),
  ];
}

function marksOf({ decimalMark }: ImportOptions): DecimalMark[] {
  return decimalMark === "comma" ? ["comma", "point"] : ["point", "comma"];
}

/** For a column whose type was chosen: our own spellings of that type, and then SQL's. */
export function readingsAs(type: SqlType, preferred: ImportOptions): Reading[] {
  if (type.kind === "varchar") return [];
  const marks = marksOf(preferred);
  const isScaled = isInteger(type) || type.kind === "decimal";
  const spelled =
    isScaled || type.kind === "double"
      ? [marks, marks.toReversed()].map((order) => ({ ...amounts(type, order[0]), doubt: markDoubt(order) }))
      : temporalReadings(preferred).filter((reading) => sameType(reading.type, type));
  const convert = castFor(VARCHAR, type)?.convert;
  return [...spelled, { type, read: (text) => orUndefined(() => convert?.(text)) }];
}

export function temporalReadings(preferred: ImportOptions): Reading[] {
  const orders: DateOrder[] = ["day-first", "month-first"];
  if (preferred.dateOrder === "month-first") orders.reverse();
  return [dates(), timestamps(), ...dateReadings(orders), ...dateReadings(orders.toReversed()), times()];
}

/** The type that the text would give a column, unless that is VARCHAR. */
export function typeOfCell(text: string): SqlType | undefined {
  const cell = text.trim();
  if (!MAY_BE_TYPED.test(cell)) return undefined;
  return allReadings({}).find((reading) => reading.read(cell) !== undefined)?.type;
}

const MAY_BE_TYPED = /[\d-]|^\+?(?:true|false|nan|inf|infinity)$/i;

export function isTyped(text: string): boolean {
  return typeOfCell(text) !== undefined;
}

function integers(type: SqlType, parse: (text: string) => Exact | undefined): Reading {
  const fits = rangeTest(exactRange(type));
  return {
    type,
    read(text: string): Exact | undefined {
      const value = parse(text);
      return value !== undefined && fits(value) ? value : undefined;
    },
  };
}

function doubles(mark: DecimalMark): Reading {
  const spelling = new NumberSpelling(mark);
  return { type: DOUBLE, read: (text) => spelling.double(text), readRun: RUNS[mark] };
}

/** Numbers that may have a currency, as a DOUBLE or an exact type. */
function amounts(type: SqlType, mark: DecimalMark): Reading {
  const spelling = new NumberSpelling(mark);
  if (type.kind === "double") return { type, read: (text) => spelling.amount(text) };
  return integers(type, (text) => spelling.scaled(text, scaleOf(type)));
}

function markDoubt(marks: readonly DecimalMark[]): Doubt {
  const sides = marks.map((decimalMark) => ({ options: { decimalMark }, reading: amounts(DOUBLE, decimalMark) }));
  return { option: "decimalMark", sides };
}

const MONEY_TYPES = [decimal(18, 2), decimal(18, 3), decimal(18, 4), decimal(18, 6), decimal(38, 6), decimal(38, 18)];

function numberReadings(marks: readonly DecimalMark[]): Reading[] {
  const doubt = markDoubt(marks);
  const spelling = new NumberSpelling(marks[0]);
  const money = MONEY_TYPES.map((type) => amounts(type, marks[0]));
  const readings = [integers(BIGINT, (text) => spelling.integer(text)), doubles(marks[0]), ...money];
  return readings.map((reading) => ({ ...reading, doubt }));
}

function dateReadings(orders: readonly DateOrder[]): Reading[] {
  const sides = orders.map((dateOrder) => ({ options: { dateOrder }, reading: timestamps(dateOrder) }));
  const doubt: Doubt = { option: "dateOrder", sides };
  return [dates(orders[0]), timestamps(orders[0])].map((reading) => ({ ...reading, doubt }));
}

/** Caches its results: dates in other spellings than ISO's are slow to parse, but they repeat. */
function dates(order?: DateOrder): Reading {
  const { read } = cast(DATE, (text) => isoDate(text, order));
  const known = new Map<string, Value | undefined>();
  return {
    type: DATE,
    read: (text) => known.get(text) ?? known.set(text, read(text)).get(text),
    readRun: RUNS.date,
  };
}

const PLAIN_TIMESTAMP = /^\d{4}-\d\d-\d\d[ T][\d:.]{8,}Z?$/;

function timestamps(order?: DateOrder): Reading {
  const { read } = cast(TIMESTAMP, (text) => isoTimestamp(text, order));
  return {
    type: TIMESTAMP,
    readRun: RUNS.timestamp,
    read(text: string): Exact | undefined {
      if (PLAIN_TIMESTAMP.test(text)) return parseTimestamp(text) ?? undefined;
      const local = read(text) as Exact | undefined;
      return local === undefined ? undefined : subtractExact(local, offsetMicros(text));
    },
  };
}

function times(): Reading {
  return { ...cast(TIME, isoTime), readRun: RUNS.time };
}

/** No date or time is longer, and the patterns for them should not be tried on pages of text. */
const LONGEST_TEMPORAL = 64;

function cast(type: SqlType, respell: (text: string) => string | undefined): Reading {
  const conversion = castFor(VARCHAR, type);
  return {
    type,
    read(text: string): Value | undefined {
      const iso = text.length > LONGEST_TEMPORAL ? undefined : respell(text);
      return iso === undefined ? undefined : orUndefined(() => conversion?.convert(iso));
    },
  };
}

function orUndefined(convert: () => Value | undefined): Value | undefined {
  const value = attempt(convert);
  return value instanceof SqlError ? undefined : value;
}
