import { type Exact, toExact } from "./value.ts";

export interface ExactRange {
  readonly min: Exact;
  readonly max: Exact;
}

const MAX_SAFE = Number.MAX_SAFE_INTEGER;

/** The bigint slow paths. They are kept apart, so that the operations on numbers stay small enough for V8 to inline. */
const wide = {
  add: (a: Exact, b: Exact): Exact => toExact(BigInt(a) + BigInt(b)),
  subtract: (a: Exact, b: Exact): Exact => toExact(BigInt(a) - BigInt(b)),
  multiply: (a: Exact, b: Exact): Exact => toExact(BigInt(a) * BigInt(b)),
  divide: (a: Exact, b: Exact): Exact => toExact(BigInt(a) / BigInt(b)),
  remainder: (a: Exact, b: Exact): Exact => toExact(BigInt(a) % BigInt(b)),
  divideFloor: (a: Exact, b: Exact): Exact => wide.subtract(wide.divide(a, b), wide.remainder(a, b) < 0 ? 1 : 0),
};

export function addExact(a: Exact, b: Exact): Exact {
  return typeof a === "number" && typeof b === "number" && Math.abs(a + b) <= MAX_SAFE ? a + b : wide.add(a, b);
}

export function subtractExact(a: Exact, b: Exact): Exact {
  return typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= MAX_SAFE ? a - b : wide.subtract(a, b);
}

export function multiplyExact(a: Exact, b: Exact): Exact {
  return typeof a === "number" && typeof b === "number" && Math.abs(a * b) <= MAX_SAFE ? a * b : wide.multiply(a, b);
}

/** Rounds towards zero. */
export function divideExact(a: Exact, b: Exact): Exact {
  return typeof a === "number" && typeof b === "number" ? Math.trunc(a / b) : wide.divide(a, b);
}

/** Has the sign of `a`. */
export function remainderExact(a: Exact, b: Exact): Exact {
  return typeof a === "number" && typeof b === "number" ? a - Math.trunc(a / b) * b : wide.remainder(a, b);
}

/** Rounds down; `b` is positive. */
export function divideFloor(a: Exact, b: Exact): Exact {
  return typeof a === "number" && typeof b === "number" ? Math.floor(a / b) : wide.divideFloor(a, b);
}

/** Rounds halves away from zero; `b` is positive and even. */
export function divideRounded(a: Exact, b: Exact): Exact {
  if (typeof a === "number" && typeof b === "number" && Math.abs(a) + b <= MAX_SAFE)
    return Math.trunc((a + (a < 0 ? -0.5 : 0.5) * b) / b);
  const half = divideExact(b, 2);
  return divideExact(addExact(a, a < 0 ? -half : half), b);
}

export function absExact(value: Exact): Exact {
  return value < 0 ? -value : value;
}

const POWERS_OF_TEN = Array.from({ length: 40 }, (_, exponent) => toExact(10n ** BigInt(exponent)));
const DOUBLE_POWERS_OF_TEN = POWERS_OF_TEN.map(Number);

/** The nearest double, which `10 ** exponent` is not always. */
export function doublePowerOfTen(exponent: number): number {
  return DOUBLE_POWERS_OF_TEN[exponent] ?? Number(`1e${Math.max(-400, Math.min(exponent, 400))}`);
}

export function powerOfTen(exponent: number): Exact {
  return POWERS_OF_TEN[exponent] ?? 10n ** BigInt(exponent);
}

export function signedRange(bits: bigint): ExactRange {
  return { min: toExact(-(1n << (bits - 1n))), max: toExact((1n << (bits - 1n)) - 1n) };
}

export function unsignedRange(bits: bigint): ExactRange {
  return { min: 0, max: toExact((1n << bits) - 1n) };
}

export const INT32 = signedRange(32n);
export const INT64 = signedRange(64n);
export const INT128 = signedRange(128n);

export const DECIMAL_RANGES: readonly ExactRange[] = POWERS_OF_TEN.map((power) => ({
  min: subtractExact(1, power),
  max: subtractExact(power, 1),
}));

export function inRange(value: Exact, { min, max }: ExactRange): boolean {
  return value >= min && value <= max;
}

/** A quick `inRange` for one range: numbers are never compared with a bigint, which is slow. */
export function rangeTest({ min, max }: ExactRange): (value: Exact) => boolean {
  const low = Number(min);
  const high = Number(max);
  const [wideLow, wideHigh] = [BigInt(min), BigInt(max)];
  return (value) => (typeof value === "number" ? value >= low && value <= high : value >= wideLow && value <= wideHigh);
}

/** The exact form of a finite, whole double. */
export function wholeToExact(whole: number): Exact {
  return Math.abs(whole) <= MAX_SAFE ? whole : BigInt(whole);
}

export function exactToDouble(value: Exact, scale: number): number {
  // Adding zero turns -0, which an exact value may be, into 0.
  if (typeof value === "number") return value / DOUBLE_POWERS_OF_TEN[scale] + 0;
  if (scale === 0) return Number(value);
  const power = POWERS_OF_TEN[scale];
  return Number(divideExact(value, power)) + Number(remainderExact(value, power)) / DOUBLE_POWERS_OF_TEN[scale];
}

/** Enough bits below the point that the least quotient keeps more than a double holds. */
const QUOTIENT_BITS = 256n;

/** The double nearest to `a / b`. Converting either operand first would round twice. */
export function ratioToDouble(a: Exact, b: Exact): number {
  if (typeof a === "number" && typeof b === "number") return a / b;
  return Number((BigInt(a) << QUOTIENT_BITS) / BigInt(b)) / 2 ** Number(QUOTIENT_BITS);
}

/** The double just below 0.5. Adding 0.5 itself would round this very number up to 1. */
const NEARLY_HALF = 0.49999999999999994;

/** `Math.round` branches on the fraction, which no processor can predict. */
export function roundHalfAway(value: number): number {
  if (value > 0) return Math.trunc(value + NEARLY_HALF);
  return value < 0 ? Math.trunc(value - NEARLY_HALF) : value;
}

/** From this size on, doubles have no fraction. */
const ALL_WHOLE = 2 ** 52;

/** Addition itself rounds halves to even. */
export function roundHalfEven(value: number): number {
  if (!(Math.abs(value) < ALL_WHOLE)) return value;
  return value < 0 ? value - ALL_WHOLE + ALL_WHOLE : value + ALL_WHOLE - ALL_WHOLE;
}
