import { SqlError } from "../../common/errors.ts";
import { unrolled } from "../../common/unrolled.ts";
import {
  dateOf,
  dayOf,
  dayOfYear,
  isFiniteDate,
  isoWeek,
  isoWeekday,
  isoYear,
  MICROS_PER_DAY,
  MICROS_PER_HOUR,
  MICROS_PER_MINUTE,
  MICROS_PER_SECOND,
  modulo,
  monthOf,
  timeOf,
  yearOf,
} from "../../types/calendar.ts";
import { DATE, type SqlType, TIMESTAMP, TIMESTAMPTZ, VARCHAR } from "../../types/sql-type.ts";
import { writeDate, writeInteger, writeOffset } from "../../types/text-forms.ts";
import { stringFrom, type TextWriter, type Write, writer } from "../../types/text-writer.ts";
import { UTC } from "../../types/time-zone.ts";
import type { Exact, Value } from "../../types/value.ts";
import { entry, type Form, invalidInput, overload, prepared, swapped, type Traits, tailored } from "../declare.ts";
import { checkPattern } from "../text/code-points.ts";
import { DAY_NAMES, MONTH_NAMES } from "./parts.ts";

/** Literal text, or the letter after a percent sign. */
export type FormatItem = string | { readonly letter: string; readonly padded: boolean };

function hourOf(time: number): number {
  return Math.floor(time / MICROS_PER_HOUR);
}

/** Days before the year's first Sunday or Monday are in week 0. */
function weekOfYear(date: number, daysIntoWeek: number): number {
  return Math.floor((dayOfYear(date) + 6 - daysIntoWeek) / 7);
}

/** Each with the width to which it is padded. */
const NUMBERS: Record<string, readonly [number, (date: number, time: number) => number]> = {
  Y: [4, yearOf],
  G: [4, isoYear],
  y: [2, (date) => Math.abs(yearOf(date)) % 100],
  m: [2, monthOf],
  d: [2, dayOf],
  j: [3, dayOfYear],
  u: [1, isoWeekday],
  w: [1, (date) => isoWeekday(date) % 7],
  U: [2, (date) => weekOfYear(date, isoWeekday(date) % 7)],
  W: [2, (date) => weekOfYear(date, isoWeekday(date) - 1)],
  V: [2, isoWeek],
  H: [2, (_, time) => hourOf(time)],
  I: [2, (_, time) => modulo(hourOf(time) - 1, 12) + 1],
  M: [2, (_, time) => Math.floor(time / MICROS_PER_MINUTE) % 60],
  S: [2, (_, time) => Math.floor(time / MICROS_PER_SECOND) % 60],
  g: [3, (_, time) => Math.floor(time / 1000) % 1000],
  f: [6, (_, time) => time % MICROS_PER_SECOND],
  n: [9, (_, time) => (time % MICROS_PER_SECOND) * 1000],
};

const WORDS: Record<string, (date: number, time: number, zone: string) => string> = {
  A: (date) => DAY_NAMES[isoWeekday(date) % 7],
  a: (date) => DAY_NAMES[isoWeekday(date) % 7].slice(0, 3),
  B: (date) => MONTH_NAMES[monthOf(date) - 1],
  b: (date) => MONTH_NAMES[monthOf(date) - 1].slice(0, 3),
  p: (_, time) => (hourOf(time) < 12 ? "AM" : "PM"),
  Z: (_date, _time, zone) => zone,
};

/** The microseconds for which each specifier of the time stays the same. */
const GRAINS: Partial<Record<string, number>> = {
  p: MICROS_PER_HOUR,
  H: MICROS_PER_HOUR,
  I: MICROS_PER_HOUR,
  M: MICROS_PER_MINUTE,
  S: MICROS_PER_SECOND,
  g: 1000,
  f: 1,
  n: 1,
};

const SHORTHANDS: Record<string, string> = {
  c: "%Y-%m-%d %H:%M:%S",
  x: "%Y-%m-%d",
  X: "%H:%M:%S",
  T: "%H:%M:%S",
  h: "%b",
};

function parseFormat(format: string): FormatItem[] {
  checkPattern(format);
  return Array.from(format.matchAll(/%(-?)(.?)|[^%]+/gs)).flatMap(([text, minus, letter]): FormatItem[] => {
    if (letter === undefined || text === "%%") return [letter ?? text];
    if (!minus && letter in SHORTHANDS) return parseFormat(SHORTHANDS[letter]);
    const known = minus ? /[dmyHIMSj]/.test(letter) : letter in NUMBERS || letter in WORDS || letter === "z";
    return known
      ? [{ letter, padded: !minus }]
      : invalidInput(`"${text}" in the format '${format}' is not a known specifier`);
  });
}

/** A NULL format gives no items: the call is never evaluated. */
export function constantFormat(constant: Value | undefined): FormatItem[] {
  if (constant === undefined) throw new SqlError("binder", "The format of a date must be a constant");
  if (constant === "") invalidInput("The format of a date cannot be empty");
  return constant === null ? [] : parseFormat(String(constant));
}

/** The most digits that a numeric specifier has. */
export function digitsOf(letter: string): number {
  return NUMBERS[letter][0];
}

export function lettersOf(format: readonly FormatItem[]): string[] {
  return format.flatMap((item) => (typeof item === "string" ? [] : item.letter));
}

/** Writes one item of a format. */
type Step = (out: TextWriter, date: number, time: number, offset: number, zone: string) => TextWriter;

function stepOf(item: FormatItem): Step {
  if (typeof item === "string") {
    const byte = item.charCodeAt(0);
    return item.length === 1 && byte < 0x80 ? (out) => out.byte(byte) : (out) => out.text(item);
  }
  if (item.letter === "z") return (out, _date, _time, offset) => writeOffset(out, offset);
  const word = WORDS[item.letter];
  if (word) return (out, date, time, _offset, zone) => out.text(word(date, time, zone));
  const [width, read] = NUMBERS[item.letter];
  if (width === 2 && item.padded) return (out, date, time) => out.twoDigits(read(date, time));
  return (out, date, time) => {
    const value = read(date, time);
    return value < 0 ? writeInteger(out, value) : out.digits(value, item.padded ? width : 1);
  };
}

function templateOf(items: readonly FormatItem[]): (...args: Parameters<Step>) => unknown {
  const writeItems = unrolled(items.map(stepOf));
  return (out, date, time, offset, zone) =>
    isFiniteDate(date) ? writeItems(out, date, time, offset, zone) : writeDate(out, date);
}

/** The resolution of a format: the finest unit of a timestamp that it shows. */
function resolutionOf(items: readonly FormatItem[]): Traits {
  const grains = lettersOf(items).map((letter) => GRAINS[letter]);
  const grain = grains.reduce((finest: number, each) => Math.min(finest, each ?? finest), MICROS_PER_DAY);
  return { grain, cycle: grains.includes(undefined) ? undefined : MICROS_PER_DAY };
}

function strftimeForm(type: SqlType): Form {
  return tailored([type, VARCHAR], ([, format], parameters) => {
    const items = constantFormat(format.constant);
    const write = templateOf(items);
    const writes: Write<[Exact]> =
      type === DATE
        ? (out, date) => write(out, date as number, 0, 0, "")
        : (out, value) => write(out, dateOf(value), timeOf(value), 0, "");
    return overload(parameters, VARCHAR, stringFrom(writes), {
      total: true,
      writes,
      ...(type === DATE ? {} : resolutionOf(items)),
    });
  });
}

/** As in DuckDB, only an instant's format may change from row to row. */
const instantForm = tailored([TIMESTAMPTZ, VARCHAR], ([, format], parameters, session) => {
  const zone = session?.zone ?? UTC;
  const writerFor = prepared(format, (source) => templateOf(constantFormat(source)));
  const evaluate = (instant: Exact, source: string): string => {
    const wall = zone.wallTime(instant);
    writerFor(source)(writer.start(), dateOf(wall), timeOf(wall), zone.offsetAt(instant), zone.name);
    return writer.finish();
  };
  return overload(parameters, VARCHAR, evaluate, {
    total: format.constant !== undefined,
    ...(zone.isUtc && format.constant ? resolutionOf(constantFormat(format.constant)) : {}),
  });
});

const forms = [DATE, TIMESTAMP].map(strftimeForm);

export const strftime = entry(
  "strftime",
  "strftime(value, format)",
  "Writes a date or timestamp in a format such as '%Y-%m-%d'.",
  [...forms, ...forms.map(swapped), instantForm],
);
