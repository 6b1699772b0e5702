/** Numbers and booleans from text. Each parser gives null for text that it cannot read. */

import { divideRounded, multiplyExact, powerOfTen } from "./exact.ts";
import { negativeNaN } from "./negative-nan.ts";
import { type Exact, toExact } from "./value.ts";

const SPACE = "[ \\t-\\r]*";
const DIGITS = "\\d+(?:_\\d+)*";
const NUMBER = new RegExp(
  `^${SPACE}([+-]?)(?=\\.?\\d)(${DIGITS})?(?:\\.(${DIGITS})?)?(?:e([+-]?${DIGITS}))?${SPACE}$`,
  "i",
);
const NOT_FINITE = new RegExp(`^${SPACE}([+-]?)(?:(nan)|inf|infinity)${SPACE}$`, "i");
const OTHER_BASE = new RegExp(`^${SPACE}(0x[\\da-f]+(?:_[\\da-f]+)*|0b[01]+(?:_[01]+)*)$`, "i");

const [MINUS, POINT, ZERO] = [45, 46, 48];

/** More digits than any exact type holds. */
const TOO_MANY_DIGITS = 40;
const MAX_EXPONENT = 2 ** 15 - 1;

function withoutSeparators(digits = ""): string {
  return digits.replaceAll("_", "");
}

/** The number times 10^scale, with halves rounded away from zero. */
export function parseScaled(text: string, scale: number): Exact | null {
  return parsePlain(text, scale) ?? parseAnyScaled(text, scale);
}

/** The quick way, for up to 19 digits that need no rounding. The last nine are gathered apart from the others. */
function parsePlain(text: string, scale: number): Exact | undefined {
  const { length } = text;
  if (length === 0 || length > 20) return undefined;
  const start = text.charCodeAt(0) === MINUS ? 1 : 0;
  let high = 0;
  let low = 0;
  let weight = 1;
  let places = 0;
  for (let i = start; i < length; i++) {
    const unit = text.charCodeAt(i);
    if (unit === POINT && places === 0 && i < length - 1) places = length - i - 1;
    else if (unit < ZERO || unit > ZERO + 9) return undefined;
    else if (i < length - 9) high = high * 10 + (unit - ZERO);
    else {
      low = (low * 10 + (unit - ZERO)) | 0;
      weight = (weight * 10) | 0;
    }
  }
  if (weight === 1 || places > scale || high >= 1e10) return undefined;
  const near = high * weight + low;
  const size = near <= Number.MAX_SAFE_INTEGER ? near : longFrom(near, (Math.imul(high, weight) + low) | 0);
  const value = start ? -size : size;
  return places === scale ? value : multiplyExact(value, powerOfTen(scale - places));
}

const long = new BigUint64Array(1);
const halves = new Int32Array(long.buffer);

/** The number below 2^64 that is near a double and has these low 32 bits. No arithmetic on bigints is as quick. */
function longFrom(near: number, lowBits: number): bigint {
  halves[0] = lowBits;
  halves[1] = Math.floor((near - (lowBits >>> 0)) / 2 ** 32 + 0.5);
  return long[0];
}

function parseAnyScaled(text: string, scale: number): Exact | null {
  const match = NUMBER.exec(text);
  if (!match) return null;
  const fraction = withoutSeparators(match[3]);
  const digits = (withoutSeparators(match[2]) + fraction).replace(/^0+/, "");
  const exponent = Number(withoutSeparators(match[4]));
  if (exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT - 1) return null;
  const shift = scale - fraction.length + exponent;
  const wholeDigits = digits.length + shift;
  if (digits === "" || wholeDigits < 0) return 0;
  if (wholeDigits > TOO_MANY_DIGITS) return null;
  const kept = match[1] + digits.slice(0, wholeDigits + 1);
  const value = kept.length < 16 ? Number(kept) : toExact(BigInt(kept));
  return shift < 0 ? divideRounded(value, 10) : multiplyExact(value, powerOfTen(shift));
}

/** Also reads hexadecimal and binary, as in 0x1F and 0b101. */
export function parseInteger(text: string): Exact | null {
  return parseScaled(text, 0) ?? (OTHER_BASE.test(text) ? toExact(BigInt(withoutSeparators(text))) : null);
}

/** A minus sign may stand only before a plain zero. */
export function parseUnsigned(text: string): Exact | null {
  return text.includes("-") && /^\s*-(?!0+\s*$)/.test(text) ? null : parseInteger(text);
}

function isDigitAt(text: string, at: number): boolean {
  return at >= 0 && at < text.length && (text.charCodeAt(at) - ZERO) >>> 0 <= 9;
}

/** Rules out what only JavaScript reads as a number: other spaces around it, and prefixes such as 0x. */
function looksDecimal(text: string): boolean {
  if (!isDigitAt(text, text.length - 1)) return false;
  const first = text.charCodeAt(0);
  if (first === ZERO) return text.length === 1 || text.charCodeAt(1) === POINT;
  return first === MINUS || isDigitAt(text, 0);
}

export function parseDouble(text: string): number | null {
  const plain = looksDecimal(text) ? Number(text) : Number.NaN;
  if (!Number.isNaN(plain)) return plain;
  if (NUMBER.test(text)) return Number(withoutSeparators(text));
  const match = NOT_FINITE.exec(text);
  if (!match) return null;
  if (!match[2]) return Number(`${match[1]}Infinity`);
  return match[1] === "-" ? negativeNaN() : Number.NaN;
}

export function parseBoolean(text: string): boolean | null {
  if (/^(?:true|t|yes|y|1)$/i.test(text)) return true;
  return /^(?:false|f|no|n|0)$/i.test(text) ? false : null;
}

export function parseFloat32(text: string): number | null {
  const value = parseDouble(text);
  return value === null ? null : Math.fround(value);
}
