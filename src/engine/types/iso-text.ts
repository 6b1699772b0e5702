/** Dates and times as programs write them, read by position. Each function gives NaN for any other text. */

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
export function digitsIn(text: string, from: number, to: number): number {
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

/** The text starts with `2024-01-31`, and is at least as long. */
function leadingDate(text: string): number {
  const year = twoDigits(text, 0) * 100 + twoDigits(text, 2);
  if (year < 0 || text.charCodeAt(4) !== MINUS || text.charCodeAt(7) !== MINUS) return Number.NaN;
  return validDate(year, twoDigits(text, 5), twoDigits(text, 8)) ?? Number.NaN;
}

/** `13:05:30`, with up to six decimals, from `at` to `end`. */
function clock(text: string, at: number, end: number): number {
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

export function plainDate(text: string): number {
  return text.length === 10 ? leadingDate(text) : Number.NaN;
}

export function plainTime(text: string): number {
  return clock(text, 0, text.length);
}

export function plainTimestamp(text: string): number {
  const { length } = text;
  if (length < 19 || (text.charCodeAt(10) !== SPACE && text.charCodeAt(10) !== LETTER_T)) return Number.NaN;
  const midnight = leadingDate(text) * MICROS_PER_DAY;
  const time = clock(text, 11, text.charCodeAt(length - 1) === LETTER_Z ? length - 1 : length);
  return Math.abs(midnight) < Number.MAX_SAFE_INTEGER - MICROS_PER_DAY ? midnight + time : Number.NaN;
}
