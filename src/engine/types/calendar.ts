/** The proleptic Gregorian calendar over days since 1970. Year 0 is 1 BC. */

import { SqlError } from "../common/errors.ts";
import { absExact, addExact, divideFloor, INT64, multiplyExact, remainderExact } from "./exact.ts";
import type { Exact } from "./value.ts";

export const MICROS_PER_SECOND = 1_000_000;
export const MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
export const MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
export const MICROS_PER_DAY = 24 * MICROS_PER_HOUR;

export const DATE_INFINITY = 2 ** 31 - 1;
const TIMESTAMP_INFINITY = INT64.max;
/** Within this many days of 1970, a timestamp is a safe integer and not a bigint. */
const SAFE_DAYS = 104_000;

/** Counting from 0000-03-01 puts each leap day at the end of a year. */
const DAYS_BEFORE_1970 = 719_468;

const DAYS_SINCE_MARCH = [0, 31, 61, 92, 122, 153, 184, 214, 245, 275, 306, 337];

/** Each day of a year that starts in March, packed as below. January and February are in the year after. */
const PACKED_SINCE_MARCH = Uint16Array.from({ length: 366 }, (_, day) => {
  const months = DAYS_SINCE_MARCH.findLastIndex((start) => start <= day);
  return (months < 10 ? (months + 3) * 32 : 512 + (months - 9) * 32) + day - DAYS_SINCE_MARCH[months] + 1;
});

/** Rounds down. Once inlined with a literal divisor, the first case is a multiplication, and several times quicker. */
function quotient(value: number, divisor: number): number {
  return value >>> 0 === value ? ((value >>> 0) / divisor) >>> 0 : Math.floor(value / divisor);
}

/**
 * The date as `year * 512 + month * 32 + day`, so that taking it apart allocates nothing.
 * An era of 400 years has 146,097 days, and four years have 1,461.
 */
export function packedDate(date: number): number {
  const days = date + DAYS_BEFORE_1970;
  const era = quotient(days, 146_097);
  const quarterDays = (((days - era * 146_097) | 0) << 2) | 3;
  const century = (quarterDays / 146_097) | 0;
  const inCentury = (quarterDays - century * 146_097) | 3;
  const yearOfCentury = (inCentury / 1461) | 0;
  const sinceMarch = (inCentury - yearOfCentury * 1461) >> 2;
  return (era * 400 + century * 100 + yearOfCentury) * 512 + PACKED_SINCE_MARCH[sinceMarch];
}

export function yearOf(date: number): number {
  return quotient(packedDate(date), 512);
}

export function monthOf(date: number): number {
  return (packedDate(date) >> 5) & 15;
}

export function dayOf(date: number): number {
  return packedDate(date) & 31;
}

/** Months since the start of year 0. */
export function monthNumber(date: number): number {
  const packed = packedDate(date);
  return quotient(packed, 512) * 12 + ((packed >> 5) & 15) - 1;
}

/** A month or a day past its end runs on into the next. */
export function dateFrom(year: number, month: number, day: number): number {
  const extraYears = quotient(month + 9, 12) - 1;
  const marchYear = year + extraYears;
  const sinceMarch = DAYS_SINCE_MARCH[month - 3 - 12 * extraYears] + day - 1;
  const centuries = quotient(marchYear, 100);
  const leapDays = quotient(marchYear, 4) - centuries + quotient(centuries, 4);
  return marchYear * 365 + leapDays + sinceMarch - DAYS_BEFORE_1970;
}

export function daysInMonth(year: number, month: number): number {
  const sinceMarch = (month + 9) % 12;
  if (sinceMarch >= 0 && sinceMarch < 11) return DAYS_SINCE_MARCH[sinceMarch + 1] - DAYS_SINCE_MARCH[sinceMarch];
  return dateFrom(year, month + 1, 1) - dateFrom(year, month, 1);
}

/** Null for a day that does not exist, or that a DATE cannot hold. */
export function validDate(year: number, month: number, day: number): number | null {
  if (month < 1 || month > 12 || day < 1 || (day > 28 && day > daysInMonth(year, month))) return null;
  const date = dateFrom(year, month, day);
  return isFiniteDate(date) ? date : null;
}

/** The 31st becomes the last day of a shorter month. */
export function addMonths(date: number, months: number): number {
  const packed = packedDate(date);
  const month = quotient(packed, 512) * 12 + ((packed >> 5) & 15) + months;
  const day = packed & 31;
  return dateFrom(0, month, day > 28 ? Math.min(day, daysInMonth(0, month)) : day);
}

/** Never negative, unlike `%`. */
export function modulo(value: number, divisor: number): number {
  return value - Math.floor(value / divisor) * divisor;
}

/** Monday is 1 and Sunday is 7. */
export function isoWeekday(date: number): number {
  return modulo(date + 3, 7) + 1;
}

export function dayOfYear(date: number): number {
  return date - dateFrom(yearOf(date), 1, 1) + 1;
}

/** An ISO week belongs to the year that holds its Thursday. */
export function isoYear(date: number): number {
  return yearOf(date - isoWeekday(date) + 4);
}

export function isoWeek(date: number): number {
  return Math.ceil(dayOfYear(date - isoWeekday(date) + 4) / 7);
}

export function isoYearStart(year: number): number {
  const fourth = dateFrom(year, 1, 4);
  return fourth - isoWeekday(fourth) + 1;
}

export function isFiniteDate(date: number): boolean {
  return Math.abs(date) < DATE_INFINITY;
}

export function isFiniteTimestamp(timestamp: Exact): boolean {
  return typeof timestamp === "number" || absExact(timestamp) < TIMESTAMP_INFINITY;
}

export function dateOf(timestamp: Exact): number {
  return typeof timestamp === "number" ? Math.floor(timestamp / MICROS_PER_DAY) | 0 : distantDate(timestamp);
}

function distantDate(timestamp: bigint): number {
  if (isFiniteTimestamp(timestamp)) return Number(divideFloor(timestamp, MICROS_PER_DAY));
  return timestamp > 0 ? DATE_INFINITY : -DATE_INFINITY;
}

export function timeOf(timestamp: Exact): number {
  const rest = typeof timestamp === "number" ? timestamp : Number(remainderExact(timestamp, MICROS_PER_DAY));
  // Rounding towards zero keeps the product exact.
  const time = rest - Math.trunc(rest / MICROS_PER_DAY) * MICROS_PER_DAY;
  return time < 0 ? time + MICROS_PER_DAY : time;
}

/** Null when a TIMESTAMP cannot hold it. An infinite date stays infinite. */
export function validTimestamp(date: number, time: Exact): Exact | null {
  if (typeof time === "number" && Math.abs(date) < SAFE_DAYS && Math.abs(time) <= MICROS_PER_DAY)
    return date * MICROS_PER_DAY + time;
  return distantTimestamp(date, time);
}

function distantTimestamp(date: number, time: Exact): Exact | null {
  if (Math.abs(date) === DATE_INFINITY) return date > 0 ? TIMESTAMP_INFINITY : -TIMESTAMP_INFINITY;
  const midnight = multiplyExact(date, MICROS_PER_DAY);
  const timestamp = addExact(midnight, time);
  return isFiniteTimestamp(midnight) && isFiniteTimestamp(timestamp) ? timestamp : null;
}

export function timestampFrom(date: number, time: Exact): Exact {
  return validTimestamp(date, time) ?? outOfRange("TIMESTAMP");
}

export function outOfRange(type: string): never {
  throw new SqlError("out_of_range", `The result is out of range for ${type}`);
}
