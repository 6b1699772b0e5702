/** Dates and times as programs write them, read by position. Each reads a range of a text, or gives NaN. */

import { MICROS_PER_DAY, MICROS_PER_SECOND, validDate } from "./calendar.ts";
import { doublePowerOfTen } from "./exact.ts";

const SPACE = 32;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const COLON = 58;
const LETTER_T = 84;
const LETTER_Z = 90;

/** The number in up to nine digits, or -1 if there is any other character. */
function digitsIn(text: string, from: number, to: number): number {
  let value = 0;
  for (let at = from; at < to; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit >>> 0 > 9) return -1;
    value = (value * 10 + digit) | 0;
  }
  return value;
}

/** The number in two digits. Otherwise it is negative enough to keep the sums below negative. */
function twoDigits(text: string, at: number): number {
  const tens = text.charCodeAt(at) - ZERO;
  const ones = text.charCodeAt(at + 1) - ZERO;
  return tens >>> 0 < 10 && ones >>> 0 < 10 ? tens * 10 + ones : -10_000;
}

/** `2024-01-31`. */
export function plainDate(text: string, at: number, end: number): number {
  if (end !== at + 10 || text.charCodeAt(at + 4) !== MINUS || text.charCodeAt(at + 7) !== MINUS) return Number.NaN;
  const year = twoDigits(text, at) * 100 + twoDigits(text, at + 2);
  return year < 0 ? Number.NaN : (validDate(year, twoDigits(text, at + 5), twoDigits(text, at + 8)) ?? Number.NaN);
}

/** `13:05:30`, with up to six decimals. */
export function plainTime(text: string, at: number, end: number): number {
  if (end < at + 8 || text.charCodeAt(at + 2) !== COLON || text.charCodeAt(at + 5) !== COLON) return Number.NaN;
  const hours = twoDigits(text, at);
  const minutes = twoDigits(text, at + 3);
  const seconds = twoDigits(text, at + 6);
  if (hours >>> 0 > 23 || minutes >>> 0 > 59 || seconds >>> 0 > 59) return Number.NaN;
  const whole = ((hours * 60 + minutes) * 60 + seconds) * MICROS_PER_SECOND;
  if (end === at + 8) return whole;
  const places = end - at - 9;
  if (places < 1 || places > 6 || text.charCodeAt(at + 8) !== POINT) return Number.NaN;
  const fraction = digitsIn(text, at + 9, end);
  return fraction < 0 ? Number.NaN : whole + fraction * doublePowerOfTen(6 - places);
}

export function plainTimestamp(text: string, at: number, end: number): number {
  if (end < at + 19) return Number.NaN;
  const separator = text.charCodeAt(at + 10);
  if (separator !== SPACE && separator !== LETTER_T) return Number.NaN;
  const midnight = plainDate(text, at, at + 10) * MICROS_PER_DAY;
  const time = plainTime(text, at + 11, end > at + 19 && text.charCodeAt(end - 1) === LETTER_Z ? end - 1 : end);
  return Math.abs(midnight) < Number.MAX_SAFE_INTEGER - MICROS_PER_DAY ? midnight + time : Number.NaN;
}
