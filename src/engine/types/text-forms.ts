/** The text form of numbers, dates and times, as DuckDB's CAST(value AS VARCHAR) gives it. */

import {
  dateOf,
  isFiniteDate,
  isFiniteTimestamp,
  MICROS_PER_HOUR,
  MICROS_PER_MINUTE,
  MICROS_PER_SECOND,
  packedDate,
  timeOf,
} from "./calendar.ts";
import { absExact, addExact, divideExact, remainderExact } from "./exact.ts";
import { isNegativeNaN } from "./negative-nan.ts";
import { digitPair, digitQuad, type TextWriter, type Write } from "./text-writer.ts";
import type { TimeZone } from "./time-zone.ts";
import type { Exact, Interval, NonNullValue } from "./value.ts";

export type Formatter = (value: NonNullValue) => string;

const SPACE = 32;
const PLUS = 43;
const DASH = 45;
const POINT = 46;
const ZERO = 48;
const COLON = 58;

export function writeInteger(out: TextWriter, value: Exact): TextWriter {
  return value < 0 ? out.byte(DASH).digits(-value) : out.digits(value);
}

export function decimalWriter(precision: number, scale: number): Write<[Exact]> {
  if (scale === 0) return writeInteger;
  // A type with no digits before the point is written without the leading zero.
  const width = precision > scale ? scale + 1 : scale;
  return (out, value) => {
    if (value < 0) out.byte(DASH);
    out.digits(absExact(value), width).insert(POINT, scale);
  };
}

export function formatDouble(value: number): string {
  if (Number.isNaN(value)) return isNegativeNaN(value) ? "-nan" : "nan";
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const size = Math.abs(value);
  if (size >= 1e16 || size < 1e-4) return value.toExponential().replace(/(e[+-])(\d)$/, "$10$2");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

/** Whether a decimal lies exactly halfway from a FLOAT to the next FLOAT, or to the next decimal of its length. */
function isTie(value: number, shorter: number, digits: number): boolean {
  const mirrored = 2 * shorter - value;
  const nearest = Math.fround(shorter);
  if (shorter !== value && Math.fround(mirrored) === mirrored && (nearest === value || nearest === mirrored))
    return true;
  return nearest === value && /50*e/.exec(value.toExponential(30).slice(digits + 1))?.index === 0;
}

/** Writes the fewest digits that read back as the same FLOAT. On a tie, DuckDB writes the DOUBLE instead. */
export function formatFloat(value: number): string {
  for (let digits = 1; digits <= 9 && value !== 0; digits++) {
    const shorter = Number(value.toPrecision(digits));
    if (isTie(value, shorter, digits)) break;
    if (Math.fround(shorter) === value) return formatDouble(shorter);
  }
  return formatDouble(value);
}

export function writeDate(out: TextWriter, date: number): void {
  if (!isFiniteDate(date)) {
    out.text(date > 0 ? "infinity" : "-infinity");
    return;
  }
  const packed = packedDate(date);
  const year = Math.floor(packed / 512);
  if (year > 0 && year < 1e4) out.fourDigits(year);
  else out.digits(year > 0 ? year : 1 - year, 4);
  writeTwoFields(out, DASH, (packed >> 5) & 15, packed & 31);
  if (year <= 0) out.text(" (BC)");
}

/** Such as `-01-31` or `:59:00`. */
function writeTwoFields(out: TextWriter, separator: number, first: number, second: number): void {
  const at = out.extend(6);
  out.view.setInt32(at, (separator << 24) | (digitPair(first) << 8) | separator);
  out.view.setUint16(at + 4, digitPair(second));
}

/** Such as `:59:00.25`. Both numbers are small, so that V8 need not box them. */
function writePastHour(out: TextWriter, seconds: number, micros: number): void {
  const minutes = (seconds / 60) | 0;
  writeTwoFields(out, COLON, minutes, seconds - 60 * minutes);
  if (micros === 0) return;
  const high = (micros / 1e4) | 0;
  const at = out.extend(7);
  const { view } = out;
  view.setInt32(at, (POINT << 24) | (digitPair(high) << 8));
  view.setInt32(at + 3, digitQuad(micros - 1e4 * high));
  while (view.getUint8(out.length - 1) === ZERO) out.length--;
}

export function writeTime(out: TextWriter, micros: Exact): void {
  const rest = Number(remainderExact(micros, MICROS_PER_HOUR));
  const seconds = (rest / MICROS_PER_SECOND) | 0;
  writePastHour(out.digits(divideExact(micros, MICROS_PER_HOUR), 2), seconds, (rest - seconds * MICROS_PER_SECOND) | 0);
}

export function writeTimestamp(out: TextWriter, timestamp: Exact): void {
  const date = dateOf(timestamp);
  const time = timeOf(timestamp);
  const seconds = (time / MICROS_PER_SECOND) | 0;
  const hours = (seconds / 3600) | 0;
  writeDate(out, date);
  if (!isFiniteDate(date)) return;
  const at = out.extend(3);
  out.view.setInt32(at, (SPACE << 24) | (digitPair(hours) << 8));
  writePastHour(out, seconds - 3600 * hours, (time - seconds * MICROS_PER_SECOND) | 0);
}

/** Such as `+01` or `-04:56`. */
export function writeOffset(out: TextWriter, micros: number): TextWriter {
  const size = Math.abs(micros);
  writeTime(out.byte(micros < 0 ? DASH : PLUS), size);
  // Leaves out the fields at the end that are zero.
  out.length -= size % MICROS_PER_HOUR === 0 ? 6 : size % MICROS_PER_MINUTE === 0 ? 3 : 0;
  return out;
}

/** DuckDB leaves out the seconds of an offset. */
export function instantWriter(zone: TimeZone): Write<[Exact]> {
  return (out, instant) => {
    if (!isFiniteTimestamp(instant)) return writeTimestamp(out, instant);
    const offset = zone.offsetAt(instant);
    writeTimestamp(out, addExact(instant, offset));
    writeOffset(out, offset - (offset % MICROS_PER_MINUTE));
  };
}

function writeCount(out: TextWriter, start: number, count: number, unit: string): void {
  if (count === 0) return;
  if (out.length > start) out.byte(SPACE);
  writeInteger(out, count).text(unit);
  if (Math.abs(count) !== 1) out.text("s");
}

export function writeInterval(out: TextWriter, { months, days, micros }: Interval): void {
  const start = out.length;
  writeCount(out, start, Math.trunc(months / 12), " year");
  writeCount(out, start, months % 12, " month");
  writeCount(out, start, days, " day");
  if (micros === 0 && out.length > start) return;
  if (out.length > start) out.byte(SPACE);
  writeTime(micros < 0 ? out.byte(DASH) : out, absExact(micros));
}
