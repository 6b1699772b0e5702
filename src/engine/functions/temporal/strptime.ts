import { unrolled } from "../../common/unrolled.ts";
import {
  dateFrom,
  isoWeekday,
  isoYearStart,
  MICROS_PER_SECOND,
  modulo,
  validDate,
  validTimestamp,
} from "../../types/calendar.ts";
import { parseTimestamp } from "../../types/parse-temporal.ts";
import { listOf, TIMESTAMP, TIMESTAMPTZ, VARCHAR } from "../../types/sql-type.ts";
import { TextCursor } from "../../types/text-cursor.ts";
import { findZone, readOffset, type TimeZone, UTC } from "../../types/time-zone.ts";
import type { Exact } from "../../types/value.ts";
import { entry, type Form, invalidInput, overload, tailored } from "../declare.ts";
import { DAY_NAMES, MONTH_NAMES } from "./parts.ts";
import { constantFormat, digitsOf, type FormatItem, lettersOf } from "./strftime.ts";

/** Each field, by the letter of its specifier, with the value that it has unless it is read. */
const DEFAULTS = {
  Y: 1900,
  m: 1,
  d: 1,
  j: 1,
  G: 1900,
  V: 1,
  u: 1,
  U: -1,
  W: 0,
  w: -1,
  H: 0,
  M: 0,
  S: 0,
  f: 0,
  p: 0,
  z: 0,
  A: 0,
  zoneStart: 0,
  zoneEnd: 0,
};

/** Where each field is in an array: storing under a computed name would be several times slower. */
const SLOT = { ...Object.fromEntries(Object.keys(DEFAULTS).map((letter, slot) => [letter, slot])) };

/** Reads one item of the format into the fields, and says whether it was there. */
type Reader = (cursor: TextCursor, fields: Int32Array) => boolean;

const RANGES: Partial<Record<string, readonly [number, number]>> = {
  m: [1, 12],
  d: [1, 31],
  j: [1, 366],
  u: [1, 7],
  w: [0, 6],
  U: [0, 53],
  W: [0, 53],
  V: [1, 53],
  H: [0, 23],
  I: [1, 12],
  M: [0, 59],
  S: [0, 59],
};

const ZERO = 48;
const ZONE_NAME = /[\w/+:-]+/y;
const SPECIAL = /^\s*(?:-?infinity|epoch)\s*$/i;

function nameReader(names: readonly string[], field: string, length?: number): Reader {
  const spellings = names.map((name) => name.slice(0, length).toLowerCase());
  const expression = new RegExp(spellings.join("|"), "iy");
  return (cursor, fields) => {
    const start = cursor.offset;
    if (!cursor.takeMatch(expression)) return false;
    fields[SLOT[field]] = spellings.indexOf(cursor.text.slice(start, cursor.offset).toLowerCase()) + 1;
    return true;
  };
}

function fractionReader(digits: number): Reader {
  return (cursor, fields) => {
    const nanos = cursor.fraction(digits, 9);
    fields[SLOT.f] = Math.round(nanos / 1000);
    return nanos >= 0;
  };
}

function numberReader(letter: string): Reader {
  const [min, max] = RANGES[letter] ?? [0, 9999];
  const digits = digitsOf(letter);
  const lacksCentury = letter === "y";
  const slot = SLOT[lacksCentury ? "Y" : letter === "I" ? "H" : letter];
  return (cursor, fields) => {
    const value = cursor.digits(digits);
    fields[slot] = lacksCentury ? value + (value >= 69 ? 1900 : 2000) : value;
    return value >= min && value <= max;
  };
}

function readOffsetField(cursor: TextCursor, fields: Int32Array): boolean {
  const offset = readOffset(cursor);
  fields[SLOT.z] = (offset ?? 0) / MICROS_PER_SECOND;
  return offset !== undefined;
}

function readZoneName(cursor: TextCursor, fields: Int32Array): boolean {
  cursor.skipSpaces();
  fields[SLOT.zoneStart] = cursor.offset;
  const found = cursor.takeMatch(ZONE_NAME);
  fields[SLOT.zoneEnd] = cursor.offset;
  return found;
}

/** A run of spaces in the format matches any run of spaces. */
function literalReaders(literal: string): Reader[] {
  const characters = literal.replace(/[ \t-\r]+/g, " ").split("");
  return characters.map((character): Reader => {
    const unit = character.charCodeAt(0);
    return character === " " ? (cursor) => cursor.skipSpaces() : (cursor) => cursor.takeUnit(unit);
  });
}

function readersOf(item: FormatItem): Reader | Reader[] {
  if (typeof item === "string") return literalReaders(item);
  const { letter } = item;
  if (letter === "A" || letter === "a") return nameReader(DAY_NAMES, "A", letter === "a" ? 3 : undefined);
  if (letter === "B" || letter === "b") return nameReader(MONTH_NAMES, "m", letter === "b" ? 3 : undefined);
  if (letter === "p") return nameReader(["AM", "PM"], "p");
  if (letter === "Z") return readZoneName;
  if ("gfn".includes(letter)) return fractionReader(digitsOf(letter));
  return letter === "z" ? readOffsetField : numberReader(letter);
}

/** The fields that settle the date. */
type DateSource = "unknown" | "year" | "month and day" | "day of year" | "week" | "ISO week" | "conflict";

/** A month or a day outranks the other ways to give a date, and those cannot be mixed. */
function dateSourceAfter(sofar: DateSource, letter: string): DateSource {
  if (sofar === "conflict") return sofar;
  if (sofar === "month and day" || "md".includes(letter)) return "month and day";
  if ("Yy".includes(letter)) return sofar === "unknown" || sofar === "ISO week" ? "year" : sofar;
  if (letter === "G" && sofar === "year") return sofar;
  if ("GV".includes(letter)) return sofar === "unknown" || sofar === "ISO week" ? "ISO week" : "conflict";
  if (!"UWj".includes(letter)) return sofar;
  if (sofar !== "unknown" && sofar !== "year") return "conflict";
  return letter === "j" ? "day of year" : "week";
}

function reckoningOf(format: readonly FormatItem[]): DateSource {
  const letters = lettersOf(format);
  const reckoning = letters.reduce(dateSourceAfter, "unknown");
  const isRepeated = (letter: string): boolean => letters.indexOf(letter) !== letters.lastIndexOf(letter);
  return isRepeated("u") || (reckoning === "ISO week" && ["G", "V"].some(isRepeated)) ? "conflict" : reckoning;
}

function dateInWeek(year: number, sundayWeek: number, mondayWeek: number, weekday: number): number {
  const newYear = dateFrom(year, 1, 1);
  const [firstWeekday, week] = sundayWeek < 0 ? [1, mondayWeek] : [0, sundayWeek];
  const firstWeek = newYear + modulo(firstWeekday - isoWeekday(newYear), 7);
  return firstWeek + 7 * (week - 1) + (weekday < 0 ? 0 : modulo(weekday - firstWeekday, 7));
}

function dateFromFields(reckoning: DateSource, fields: Int32Array): number | null {
  switch (reckoning) {
    case "conflict":
      return null;
    case "day of year":
      return dateFrom(fields[SLOT.Y], 1, fields[SLOT.j]);
    case "ISO week":
      return isoYearStart(fields[SLOT.G]) + 7 * (fields[SLOT.V] - 1) + fields[SLOT.u] - 1;
    case "week":
      return dateInWeek(fields[SLOT.Y], fields[SLOT.U], fields[SLOT.W], fields[SLOT.w]);
    default:
      return validDate(fields[SLOT.Y], fields[SLOT.m], fields[SLOT.d]);
  }
}

function timestampFromFields(reckoning: DateSource, fields: Int32Array): Exact | null {
  const date = dateFromFields(reckoning, fields);
  const half = fields[SLOT.p];
  if (date === null || (half > 0 && fields[SLOT.H] > 12)) return null;
  const hour = half > 0 ? (fields[SLOT.H] % 12) + 12 * (half - 1) : fields[SLOT.H];
  const seconds = hour * 3600 + fields[SLOT.M] * 60 + fields[SLOT.S] - fields[SLOT.z];
  return validTimestamp(date, seconds * MICROS_PER_SECOND + fields[SLOT.f]);
}

function hasLetter(format: readonly FormatItem[], letters: string): boolean {
  return lettersOf(format).some((letter) => letters.includes(letter));
}

/** `zone` is for text that names none and has no offset. */
function parserOf(format: readonly FormatItem[], zone: TimeZone): (text: string) => Exact | null {
  const reckoning = reckoningOf(format);
  const readItems = unrolled(format.flatMap(readersOf));
  const [hasOffset, namesZone] = [hasLetter(format, "z"), hasLetter(format, "Z")];
  // Every text that is read to the end sets the same fields, so none is left over from the one before.
  const fields = Int32Array.from(Object.values(DEFAULTS));
  return (text) => {
    const cursor = new TextCursor(text);
    cursor.skipSpaces();
    const startsWithDigit = cursor.peek() >= ZERO && cursor.peek() <= ZERO + 9;
    if (!startsWithDigit && SPECIAL.test(text)) return parseTimestamp(text);
    if (!readItems(cursor, fields)) return null;
    cursor.skipSpaces();
    const wall = cursor.atEnd ? timestampFromFields(reckoning, fields) : null;
    if (wall === null || hasOffset) return wall;
    return (
      (namesZone ? findZone(text.slice(fields[SLOT.zoneStart], fields[SLOT.zoneEnd])) : zone)?.instant(wall) ?? null
    );
  };
}

/** A format with an offset or a zone gives an instant. Of a list of formats, the first that fits is taken. */
function strptimeForms(lenient: boolean): Form[] {
  return [VARCHAR, listOf(VARCHAR)].map((parameter) =>
    tailored([VARCHAR, parameter], ([, { constant }], parameters, session) => {
      const sources = Array.isArray(constant) ? constant : [constant];
      if (sources.length === 0) invalidInput("The list of formats cannot be empty");
      const formats = sources.map(constantFormat);
      const isZoned = formats.some((format) => hasLetter(format, "zZ"));
      const parsers = formats.map((format) => parserOf(format, (isZoned && session?.zone) || UTC));
      const parse = parsers.reduce((first, second) => (text) => first(text) ?? second(text));
      const returns = isZoned ? TIMESTAMPTZ : TIMESTAMP;
      if (lenient) return overload(parameters, returns, parse, { givesNull: true, total: true });
      const evaluate = (text: string): Exact =>
        parse(text) ??
        invalidInput(`Could not read '${text}' as a timestamp in the format '${sources.join("' or '")}'`);
      return overload(parameters, returns, evaluate);
    }),
  );
}

export const parsingFunctions = [
  entry(
    "strptime",
    "strptime(text, format)",
    "Reads a timestamp in a format such as '%d.%m.%Y', or the first of a list that fits. With %z or %Z, an instant.",
    strptimeForms(false),
  ),
  entry("try_strptime", "try_strptime(text, format)", "strptime, but NULL where that fails.", strptimeForms(true)),
];
