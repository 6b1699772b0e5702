/**
 * Numbers as programs write them: a sign, digits that fit 64 bits, and perhaps a decimal mark. Each function reads a range of a
 * text, and gives NaN for anything else.
 */

import { doublePowerOfTen, multiplyExact, powerOfTen } from "./exact.ts";
import type { Exact } from "./value.ts";

const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const LONGEST = 24;
/** Higher powers of ten are not exact as doubles. */
const MOST_PLACES = 22;
/** Safely below 2^64. */
const LARGEST = 1.8e19;

const GROUP_WEIGHT = 1e9;

/** What `scan` found besides its result: the exact low 32 bits of that, how many digits follow the mark, and the sign. */
const scanned = new Int32Array(3);
const [LOW_BITS, PLACES, SIGN] = [0, 1, 2];

/** The digits as a whole number, or a double near it. They are gathered in integers, nine at a time. */
function scan(text: string, from: number, to: number, mark: number): number {
  if (to === from || to - from > LONGEST) return Number.NaN;
  let near = 0;
  let lowBits = 0;
  let group = 0;
  let weight = 1;
  let places = 0;
  let sign = 1;
  for (let at = from; at < to; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit >>> 0 > 9) {
      if (at === to - 1) return Number.NaN;
      if (digit === mark - ZERO && places === 0) places = to - at - 1;
      else if (digit === MINUS - ZERO && at === from) sign = -1;
      else return Number.NaN;
      continue;
    }
    group = (Math.imul(group, 10) + digit) | 0;
    weight = Math.imul(weight, 10);
    if (weight < GROUP_WEIGHT) continue;
    near = near * GROUP_WEIGHT + group;
    lowBits = (Math.imul(lowBits, GROUP_WEIGHT) + group) | 0;
    group = 0;
    weight = 1;
  }
  near = near * weight + group;
  scanned[LOW_BITS] = Math.imul(lowBits, weight) + group;
  scanned[PLACES] = places;
  scanned[SIGN] = sign;
  return near < LARGEST && places <= MOST_PLACES ? near : Number.NaN;
}

const long = new BigUint64Array(1);
const halves = new Int32Array(long.buffer);

/** The number times 10^scale, if that is whole. */
export function plainExact(text: string, from: number, to: number, scale = 0): Exact {
  const near = scan(text, from, to, POINT);
  const places = scanned[PLACES];
  if (Number.isNaN(near) || places > scale) return Number.NaN;
  const size = near <= Number.MAX_SAFE_INTEGER ? near : scannedLong(near);
  const value = scanned[SIGN] < 0 ? -size : size;
  return places === scale ? value : multiplyExact(value, powerOfTen(scale - places));
}

/** No arithmetic on bigints is as quick. */
function scannedLong(near: number): bigint {
  halves[0] = scanned[LOW_BITS];
  halves[1] = Math.floor((near - (scanned[LOW_BITS] >>> 0)) / 2 ** 32 + 0.5);
  return long[0];
}

/** The nearest double. `mark` is the code of the decimal mark. */
export function plainDouble(text: string, from: number, to: number, mark = POINT): number {
  const near = scan(text, from, to, mark);
  const power = doublePowerOfTen(scanned[PLACES]);
  return scanned[SIGN] * (near > Number.MAX_SAFE_INTEGER ? scannedQuotient(near, power) : near / power);
}

/** Corrects a quotient by what rounding took from it and from its dividend. NaN if it is too near a tie to tell. */
function scannedQuotient(near: number, power: number): number {
  const quotient = near / power;
  const lost = (scanned[LOW_BITS] - (near | 0)) | 0;
  const correction = (near - quotient * power - productError(quotient, power) + lost) / power;
  const result = quotient + correction * 0.999999;
  return result === quotient + correction * 1.000001 ? result : Number.NaN;
}

/** What rounding takes from `a * b`, by Dekker's method: halves of 26 bits multiply exactly. */
function productError(a: number, b: number): number {
  const x = upperHalf(a);
  const y = upperHalf(b);
  return x * y - a * b + x * (b - y) + (a - x) * y + (a - x) * (b - y);
}

function upperHalf(value: number): number {
  const spread = value * (2 ** 27 + 1);
  return spread - (spread - value);
}
