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
import { TIMESTAMP, VARCHAR } from "../../types/sql-type.ts";
import type { Exact } from "../../types/value.ts";
import { entry, type Form, invalidInput, overload, tailored } from "../declare.ts";
import { DAY_NAMES, MONTH_NAMES } from "./parts.ts";
import { constantFormat, digitsOf, type FormatItem } from "./strftime.ts";

/** What has been read so far, by the letter of its specifier. */
type Fields = Partial<Record<string, number>>;

/** Reads one item of the format at an offset, and gives the offset after it, or -1. */
type Reader = (text: string, offset: number, fields: Fields) => number;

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

const SPACES = "[ \\t-\\r]";

/** `store` may refuse what the expression matched by giving false. */
function matching(source: string, flags: string, store?: (match: RegExpExecArray, fields: Fields) => unknown): Reader {
  const expression = new RegExp(source, `y${flags}`);
  return (text, offset, fields) => {
    expression.lastIndex = offset;
    const match = expression.exec(text);
    return match && store?.(match, fields) !== false ? expression.lastIndex : -1;
  };
}

function nameReader(names: readonly string[], field: string, length?: number): Reader {
  const spellings = names.map((name) => name.slice(0, length).toLowerCase());
  return matching(spellings.join("|"), "i", ([name], fields) => {
    fields[field] = spellings.indexOf(name.toLowerCase()) + 1;
  });
}

function numberReader(letter: string): Reader {
  const [min, max] = RANGES[letter] ?? [0, Infinity];
  return matching(`\\d{1,${digitsOf(letter)}}`, "", ([digits], fields) => {
    const value = Number(digits);
    if ("gfn".includes(letter)) fields.f = Math.round(Number(digits.padEnd(9, "0")) / 1000);
    else if (letter === "y") fields.Y = value + (value >= 69 ? 1900 : 2000);
    else fields[letter === "I" ? "H" : letter] = value;
    return value >= min && value <= max;
  });
}

const offsetReader = matching("([+-])(\\d\\d)(?::?(\\d\\d)(?::(\\d\\d))?)?", "", (match, fields) => {
  const [, sign, hours, minutes = 0, seconds = 0] = match;
  fields.z = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * (sign === "-" ? -1 : 1);
});

function readerOf(item: FormatItem): Reader {
  if (typeof item === "string") {
    return matching(item.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/[ \t-\r]+/g, `${SPACES}+`), "");
  }
  const { letter } = item;
  if (letter === "A" || letter === "a") return nameReader(DAY_NAMES, "A", letter === "a" ? 3 : undefined);
  if (letter === "B" || letter === "b") return nameReader(MONTH_NAMES, "m", letter === "b" ? 3 : undefined);
  if (letter === "p") return nameReader(["AM", "PM"], "p");
  if (letter === "Z") return matching(`${SPACES}*[\\w/+:-]+`, "");
  return letter === "z" ? offsetReader : numberReader(letter);
}

/** The fields that settle the date. */
type Reckoning = "unknown" | "year" | "month and day" | "day of year" | "week" | "ISO week" | "conflict";

/** A month or a day outranks the other ways to give a date, and those cannot be mixed. */
function reckon(sofar: Reckoning, letter: string): Reckoning {
  if (sofar === "conflict") return sofar;
  if (sofar === "month and day" || "md".includes(letter)) return "month and day";
  if ("Yy".includes(letter)) return sofar === "unknown" || sofar === "ISO week" ? "year" : sofar;
  if ("GV".includes(letter))
    return sofar === "year" ? sofar : sofar === "unknown" || sofar === "ISO week" ? "ISO week" : "conflict";
  if (!"UWj".includes(letter)) return sofar;
  if (sofar !== "unknown" && sofar !== "year") return "conflict";
  return letter === "j" ? "day of year" : "week";
}

function reckoningOf(format: readonly FormatItem[]): Reckoning {
  const letters = format.flatMap((item) => (typeof item === "string" ? [] : item.letter));
  const reckoning = letters.reduce(reckon, "unknown");
  const isRepeated = (letter: string): boolean => letters.indexOf(letter) !== letters.lastIndexOf(letter);
  return isRepeated("u") || (reckoning === "ISO week" && ["G", "V"].some(isRepeated)) ? "conflict" : reckoning;
}

function dateFromFields(reckoning: Reckoning, fields: Fields): number | null {
  const { Y = 1900, m = 1, d = 1, j = 1, G = 1900, V = 1, u = 1, U, W = 0, w } = fields;
  switch (reckoning) {
    case "conflict":
      return null;
    case "day of year":
      return dateFrom(Y, 1, j);
    case "ISO week":
      return isoYearStart(G) + 7 * (V - 1) + u - 1;
    case "week": {
      const newYear = dateFrom(Y, 1, 1);
      const firstWeekday = U === undefined ? 1 : 0;
      const firstWeek = newYear + modulo(firstWeekday - isoWeekday(newYear), 7);
      return firstWeek + 7 * ((U ?? W) - 1) + (w === undefined ? 0 : modulo(w - firstWeekday, 7));
    }
    default:
      return validDate(Y, m, d);
  }
}

function timestampFromFields(reckoning: Reckoning, fields: Fields): Exact | null {
  const { H = 0, M = 0, S = 0, f = 0, p, z = 0 } = fields;
  const date = dateFromFields(reckoning, fields);
  if (date === null || (p !== undefined && H > 12)) return null;
  const hour = p === undefined ? H : (H % 12) + 12 * (p - 1);
  return validTimestamp(date, (hour * 3600 + M * 60 + S - z) * MICROS_PER_SECOND + f);
}

function parserOf(format: readonly FormatItem[]): (text: string) => Exact | null {
  const reckoning = reckoningOf(format);
  const readers = [matching(`${SPACES}*`, ""), ...format.map(readerOf), matching(`${SPACES}*$`, "")];
  return (text) => {
    if (/^\s*(?:-?infinity|epoch)\s*$/i.test(text)) return parseTimestamp(text);
    const fields: Fields = {};
    let offset = 0;
    for (const read of readers) {
      offset = read(text, offset, fields);
      if (offset < 0) return null;
    }
    return timestampFromFields(reckoning, fields);
  };
}

function strptimeForm(lenient: boolean): Form {
  return tailored([VARCHAR, VARCHAR], ([, format], parameters) => {
    const parse = parserOf(constantFormat(format));
    if (lenient) return overload(parameters, TIMESTAMP, parse, { givesNull: true, total: true });
    const evaluate = (text: string, source: string): Exact =>
      parse(text) ?? invalidInput(`Could not read '${text}' as a timestamp in the format '${source}'`);
    return overload(parameters, TIMESTAMP, evaluate);
  });
}

export const parsingFunctions = [
  entry("strptime", "strptime(text, format)", "Reads a timestamp in a format such as '%d.%m.%Y'.", [
    strptimeForm(false),
  ]),
  entry("try_strptime", "try_strptime(text, format)", "strptime, but NULL where that fails.", [strptimeForm(true)]),
];
