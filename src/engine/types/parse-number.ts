/** Numbers and booleans from text. Each parser gives null for text that it cannot read. */

import { divideRounded, multiplyExact, powerOfTen } from "./exact.ts";
import { negativeNaN } from "./negative-nan.ts";
import { plainDouble, plainExact } from "./plain-numbers.ts";
import { type Exact, toExact } from "./value.ts";

const SPACE = "[ \\t-\\r]*";
const DIGITS = "\\d+(?:_\\d+)*";
const NUMBER = new RegExp(
  `^${SPACE}([+-]?)(?=\\.?\\d)(${DIGITS})?(?:\\.(${DIGITS})?)?(?:e([+-]?${DIGITS}))?${SPACE}$`,
  "i",
);
const NOT_FINITE = new RegExp(`^${SPACE}([+-]?)(?:(nan)|inf|infinity)${SPACE}$`, "i");
const OTHER_BASE = new RegExp(`^${SPACE}(0x[\\da-f]+(?:_[\\da-f]+)*|0b[01]+(?:_[01]+)*)$`, "i");

/** More digits than any exact type holds. */
const TOO_MANY_DIGITS = 40;
const MAX_EXPONENT = 2 ** 15 - 1;

function withoutSeparators(digits = ""): string {
  return digits.replaceAll("_", "");
}

/** The number times 10^scale, with halves rounded away from zero. */
export function parseScaled(text: string, scale: number): Exact | null {
  const plain = plainExact(text, 0, text.length, scale);
  return Number.isNaN(plain) ? parseAnyScaled(text, scale) : plain;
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

export function parseDouble(text: string): number | null {
  const plain = plainDouble(text, 0, text.length);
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
