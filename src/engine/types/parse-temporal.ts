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
import { plainDate, plainTimestamp } from "./iso-text.ts";
import { TextCursor } from "./text-cursor.ts";
import { findZone, readOffset, type TimeZone } from "./time-zone.ts";
import type { Exact } from "./value.ts";

const SPECIAL_DATE = /^[ \t-\r]*(-?)(?:(epoch)|infinity|inf)[ \t-\r]*$/i;
const BEFORE_CHRIST = /[ \t-\r]\(bc\)/iy;
const ZONE = /(?:Z|[+-]\d\d(?::\d\d:\d\d|:?(?:\d\d)?)| (?:[uU][tT][cC])?)?[ \t-\r]*$/y;
const [SPACE, OPENING_BRACKET, DASH, SLASH, BACKSLASH] = [32, 40, 45, 47, 92];

function isDateSeparator(unit: number): boolean {
  return unit === DASH || unit === SLASH || unit === SPACE || unit === BACKSLASH;
}

function readSpecialDate(cursor: TextCursor): number | null {
  const special = SPECIAL_DATE.exec(cursor.text);
  cursor.offset = cursor.text.length;
  return special && (special[2] ? 0 : special[1] ? -DATE_INFINITY : DATE_INFINITY);
}

function readDate(cursor: TextCursor): number | null {
  const { text } = cursor;
  cursor.skipSpaces();
  const negative = cursor.take("-");
  const year = cursor.digits(text.length);
  if (year < 0) return readSpecialDate(cursor);
  const separator = cursor.peek();
  if (!isDateSeparator(separator)) return null;
  cursor.takeUnit(separator);
  const month = cursor.digits(2);
  if (!cursor.takeUnit(separator)) return null;
  const day = cursor.digits(2);
  const next = cursor.offset + 1;
  const beforeChrist =
    next < text.length && text.charCodeAt(next) === OPENING_BRACKET && cursor.takeMatch(BEFORE_CHRIST);
  if ((beforeChrist && (negative || year === 0)) || cursor.digits(1) >= 0) return null;
  return validDate(beforeChrist ? 1 - year : negative ? -year : year, month, day);
}

/** Minutes or seconds, which the end of the text may leave out. */
function readSixtieths(cursor: TextCursor): number {
  const value = cursor.atEnd ? 0 : cursor.digits(2);
  return value < 60 ? value : -1;
}

/** Reads hours, minutes and seconds. There may be more than 24 hours. */
export function readClock(cursor: TextCursor): Exact | null {
  cursor.skipSpaces();
  const hours = cursor.digits(9);
  if (hours < 0 || !cursor.take(":")) return null;
  const minutes = readSixtieths(cursor);
  if (minutes < 0 || !(cursor.atEnd || cursor.take(":"))) return null;
  const seconds = readSixtieths(cursor);
  if (seconds < 0) return null;
  let micros = 0;
  if (cursor.take(".")) {
    micros = Math.max(0, cursor.fraction(6, 6));
    cursor.digits(cursor.text.length);
  }
  return addExact(multiplyExact(hours, MICROS_PER_HOUR), (minutes * 60 + seconds) * MICROS_PER_SECOND + micros);
}

/** A date, with or without a time of day. What follows the time is left unread. */
function readTimestamp(cursor: TextCursor): Exact | null {
  const date = readDate(cursor);
  if (date === null) return null;
  if (cursor.atEnd) return validTimestamp(date, 0);
  cursor.take("T");
  const time = readClock(cursor);
  return time === null || time > MICROS_PER_DAY ? null : validTimestamp(date, time);
}

/** A TIMESTAMP has no time zone: an offset is accepted and, as in DuckDB, dropped. */
export function parseTimestamp(text: string): Exact | null {
  const plain = plainTimestamp(text, 0, text.length);
  return Number.isNaN(plain) ? parseAnyTimestamp(text) : plain;
}

function parseAnyTimestamp(text: string): Exact | null {
  const cursor = new TextCursor(text);
  const timestamp = readTimestamp(cursor);
  return cursor.atEnd || cursor.takeMatch(ZONE) ? timestamp : null;
}

/** Text with no offset and no zone's name is a wall time in `zone`. */
export function parseInstant(text: string, zone: TimeZone): Exact | null {
  const cursor = new TextCursor(text);
  const wall = readTimestamp(cursor);
  if (wall === null || (cursor.atEnd && (wall === 0 || !isFiniteTimestamp(wall)) && SPECIAL_DATE.test(text)))
    return wall;
  const offset = cursor.take("Z") ? 0 : readOffset(cursor);
  const name = offset === undefined && cursor.take(" ") ? text.slice(cursor.offset).trimEnd() : "";
  cursor.skipSpaces();
  if (!name && !cursor.atEnd) return null;
  const instant = offset === undefined ? (name ? findZone(name) : zone)?.instant(wall) : addExact(wall, -offset);
  return instant !== undefined && isFiniteTimestamp(instant) ? instant : null;
}

export function parseDate(text: string): number | null {
  const plain = plainDate(text, 0, text.length);
  return Number.isNaN(plain) ? readDate(new TextCursor(text)) : plain;
}

export function parseTime(text: string): Exact | null {
  const time = readClock(new TextCursor(text));
  if (time !== null) return time <= MICROS_PER_DAY ? time : null;
  const timestamp = parseTimestamp(text);
  return timestamp !== null && isFiniteTimestamp(timestamp) ? timeOf(timestamp) : null;
}
