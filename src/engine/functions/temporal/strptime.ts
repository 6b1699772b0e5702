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
import type { RangeParser } from "../../types/text-cursor.ts";
import { findZone, type TimeZone, UTC } from "../../types/time-zone.ts";
import type { Exact } from "../../types/value.ts";
import { entry, type Form, invalidInput, overload, tailored } from "../declare.ts";
import { DEFAULTS, readerOf, SLOT } from "./format-readers.ts";
import { constantFormat, type FormatItem, lettersOf } from "./strftime.ts";

/** Longer texts take the usual call, which is metered. */
const LONGEST_IN_PLACE = 256;
const SPECIAL = /^\s*(?:-?infinity|epoch)\s*$/i;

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
function parserOf(
  format: readonly FormatItem[],
  zone: TimeZone,
): (text: string, from: number, to: number) => Exact | null {
  const reckoning = reckoningOf(format);
  const read = readerOf(format);
  const [hasOffset, namesZone] = [hasLetter(format, "z"), hasLetter(format, "Z")];
  // Every text that is read to the end sets the same fields, so none is left over from the one before.
  const fields = Int32Array.from(Object.values(DEFAULTS));
  return (text, from, to) => {
    const wall = read(from, text, to, fields) === to ? timestampFromFields(reckoning, fields) : null;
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
      const parseAny = parsers.reduce(
        (first, next) => (text, from, to) => first(text, from, to) ?? next(text, from, to),
      );
      const parse = (text: string): Exact | null =>
        parseAny(text, 0, text.length) ?? (SPECIAL.test(text) ? parseTimestamp(text) : null);
      // Only the first format: it may fail just because a zone's name runs on into the next text.
      const ofRange: RangeParser = (text, from, to) =>
        (to - from > LONGEST_IN_PLACE ? null : parsers[0](text, from, to)) ?? Number.NaN;
      const returns = isZoned ? TIMESTAMPTZ : TIMESTAMP;
      if (lenient) return overload(parameters, returns, parse, { givesNull: true, total: true, ofRange });
      const evaluate = (text: string): Exact =>
        parse(text) ??
        invalidInput(`Could not read '${text}' as a timestamp in the format '${sources.join("' or '")}'`);
      return overload(parameters, returns, evaluate, { ofRange });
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
