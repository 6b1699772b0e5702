/** Dates and times from text. Each parser gives null for text that it cannot read. */

import {
  DATE_INFINITY,
  isFiniteTimestamp,
  MICROS_PER_DAY,
  MICROS_PER_HOUR,
  MICROS_PER_SECOND,
  timeOf,
  validDate,
  validTimestamp,
} from "./calendar.ts";
import { addExact, multiplyExact } from "./exact.ts";
import type { Exact } from "./value.ts";

/** A value read from the start of some text, and the text after it. */
interface Prefix<T> {
  readonly value: T;
  readonly rest: string;
}

const DATE = /^[ \t-\r]*(-?)(\d+)([ /\\-])(\d\d?)\3(\d\d?)([ \t-\r]\(bc\))?/i;
const ISO_DATE = /^\d{4}-\d\d-\d\d$/;
const SPECIAL_DATE = /^[ \t-\r]*(-?)(?:(epoch)|infinity|inf)[ \t-\r]*$/i;
const CLOCK = /^[ \t-\r]*(\d{1,9}):(?:$|(\d\d?)(?:$|:(?:$|(\d\d?)(?:\.(\d*))?)))/;
const ZONE = /^(?:Z|[+-]\d\d(?::\d\d:\d\d|:?(?:\d\d)?)| (?:[uU][tT][cC])?)?[ \t-\r]*$/;

function readDate(text: string): Prefix<number> | null {
  const match = DATE.exec(text);
  if (!match) {
    const special = SPECIAL_DATE.exec(text);
    return special && { value: special[2] ? 0 : special[1] ? -DATE_INFINITY : DATE_INFINITY, rest: "" };
  }
  const [whole, minus, digits, , month, day, beforeChrist] = match;
  const year = Number(minus + digits);
  const rest = text.slice(whole.length);
  if ((beforeChrist && year <= 0) || /^\d/.test(rest)) return null;
  const value = validDate(beforeChrist ? 1 - year : year, Number(month), Number(day));
  return value === null ? null : { value, rest };
}

/** Reads hours, minutes and seconds. There may be more than 24 hours. */
export function readClock(text: string): Prefix<Exact> | null {
  const match = CLOCK.exec(text);
  if (!match) return null;
  const [whole, hours, minutes = 0, seconds = 0, fraction = ""] = match;
  if (Number(minutes) >= 60 || Number(seconds) >= 60) return null;
  const micros = Number(fraction.slice(0, 6).padEnd(6, "0"));
  const withinHour = (Number(minutes) * 60 + Number(seconds)) * MICROS_PER_SECOND + micros;
  return { value: addExact(multiplyExact(Number(hours), MICROS_PER_HOUR), withinHour), rest: text.slice(whole.length) };
}

/** A TIMESTAMP has no time zone: an offset is accepted and, as in DuckDB, dropped. */
export function parseTimestamp(text: string): Exact | null {
  const date = readDate(text);
  if (!date) return null;
  if (date.rest === "") return validTimestamp(date.value, 0);
  const time = readClock(date.rest.replace(/^T/, ""));
  if (!time || time.value > MICROS_PER_DAY) return null;
  return ZONE.test(time.rest) ? validTimestamp(date.value, time.value) : null;
}

function twoDigits(text: string, offset: number): number {
  return (text.charCodeAt(offset) & 15) * 10 + (text.charCodeAt(offset + 1) & 15);
}

export function parseDate(text: string): number | null {
  if (!ISO_DATE.test(text)) return readDate(text)?.value ?? null;
  return validDate(twoDigits(text, 0) * 100 + twoDigits(text, 2), twoDigits(text, 5), twoDigits(text, 8));
}

export function parseTime(text: string): Exact | null {
  const time = readClock(text);
  if (time) return time.value <= MICROS_PER_DAY ? time.value : null;
  const timestamp = parseTimestamp(text);
  return timestamp !== null && isFiniteTimestamp(timestamp) ? timeOf(timestamp) : null;
}
