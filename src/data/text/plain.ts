/**
 * The spellings that programs write, read in place and without patterns. Each function fills `values`, with NaN for a
 * cell that is spelled in some other way.
 */

import type { Spans } from "../../engine/catalog/dictionary.ts";
import { dateFrom, MICROS_PER_DAY, MICROS_PER_SECOND } from "../../engine/types/calendar.ts";

const SPACE = 32;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const COLON = 58;
const LETTER_T = 84;
const LETTER_Z = 90;
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** Three centuries, in which every timestamp is below 2^53. */
const FIRST_YEAR = 1900;
const MONTH_STARTS = Int32Array.from({ length: 300 * 12 + 1 }, (_, month) => dateFrom(FIRST_YEAR, month + 1, 1));

/** Without a decimal mark, integers only. */
export function plainNumbers(cells: Spans, values: Float64Array, mark = ""): void {
  const { bounds } = cells;
  const markCode = mark ? mark.charCodeAt(0) : -1;
  for (let row = 0; row < values.length; row++) {
    values[row] = plainNumber(cells, bounds[2 * row], bounds[2 * row + 1], markCode);
  }
}

function plainNumber({ text, bytes }: Spans, from: number, to: number, markCode: number): number {
  if (from === to) return Number.NaN;
  const start = bytes.getUint8(from) === MINUS ? from + 1 : from;
  let digits = 0;
  let wholeEnd = to;
  for (let at = start; at < to; at++) {
    const digit = bytes.getUint8(at) - ZERO;
    if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
    else if (digit + ZERO === markCode && wholeEnd === to && at + 1 < to) wholeEnd = at;
    else return Number.NaN;
  }
  if (start === to || (wholeEnd > start + 1 && bytes.getUint8(start) === ZERO)) return Number.NaN;
  // Up to 15 digits are exact, so that the one division rounds correctly.
  if (to - start > 15) return markCode === POINT && wholeEnd - start <= 38 ? Number(text.slice(from, to)) : Number.NaN;
  const value = wholeEnd === to ? digits : digits / POWERS_OF_TEN[to - wholeEnd - 1];
  return start > from ? -value : value;
}

/** 2024-01-31 */
export function plainDates({ bytes, bounds }: Spans, values: Float64Array): void {
  for (let row = 0; row < values.length; row++) {
    const from = bounds[2 * row];
    values[row] = bounds[2 * row + 1] - from === 10 ? dateAt(bytes, from) : Number.NaN;
  }
}

/** 13:05:30.25 */
export function plainTimes({ bytes, bounds }: Spans, values: Float64Array): void {
  for (let row = 0; row < values.length; row++) values[row] = plainTime(bytes, bounds[2 * row], bounds[2 * row + 1]);
}

/** 2024-01-31 13:05:30.25 and 2024-01-31T13:05:30Z */
export function plainTimestamps({ bytes, bounds }: Spans, values: Float64Array): void {
  for (let row = 0; row < values.length; row++) {
    values[row] = plainTimestamp(bytes, bounds[2 * row], bounds[2 * row + 1]);
  }
}

function plainTimestamp(bytes: DataView, from: number, to: number): number {
  if (to - from < 19) return Number.NaN;
  const between = bytes.getUint8(from + 10);
  if (between !== SPACE && between !== LETTER_T) return Number.NaN;
  const time = plainTime(bytes, from + 11, bytes.getUint8(to - 1) === LETTER_Z ? to - 1 : to);
  return dateAt(bytes, from) * MICROS_PER_DAY + time;
}

function dateAt(bytes: DataView, at: number): number {
  if (bytes.getUint8(at + 4) !== MINUS || bytes.getUint8(at + 7) !== MINUS) return Number.NaN;
  const century = twoDigits(bytes, at);
  const year = twoDigits(bytes, at + 2);
  const month = twoDigits(bytes, at + 5);
  const day = twoDigits(bytes, at + 8);
  const months = (century * 100 + year - FIRST_YEAR) * 12 + month - 1;
  if (year < 0 || month < 1 || month > 12 || day < 1 || months < 0 || months + 1 >= MONTH_STARTS.length)
    return Number.NaN;
  const date = MONTH_STARTS[months] + day - 1;
  return date < MONTH_STARTS[months + 1] ? date : Number.NaN;
}

function plainTime(bytes: DataView, from: number, to: number): number {
  if (to - from < 8 || bytes.getUint8(from + 2) !== COLON || bytes.getUint8(from + 5) !== COLON) return Number.NaN;
  const hour = twoDigits(bytes, from);
  const minute = twoDigits(bytes, from + 3);
  const second = twoDigits(bytes, from + 6);
  if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) return Number.NaN;
  let micros = ((hour * 60 + minute) * 60 + second) * MICROS_PER_SECOND;
  if (to - from === 8) return micros;
  if (bytes.getUint8(from + 8) !== POINT || to - from === 9 || to - from > 15) return Number.NaN;
  for (let at = from + 9; at < to; at++) {
    const digit = bytes.getUint8(at) - ZERO;
    if (digit < 0 || digit > 9) return Number.NaN;
    micros += digit * POWERS_OF_TEN[from + 14 - at];
  }
  return micros;
}

/** -1 unless both are digits. */
function twoDigits(bytes: DataView, at: number): number {
  const tens = bytes.getUint8(at) ^ ZERO;
  const ones = bytes.getUint8(at + 1) ^ ZERO;
  return tens > 9 || ones > 9 ? -1 : tens * 10 + ones;
}
