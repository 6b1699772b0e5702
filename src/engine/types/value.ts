/**
 * A whole number in canonical form: a `number` when it is a safe integer, otherwise a `bigint`.
 * So `===` and `<` are right on any two, and common values never pay for BigInt. It may be -0.
 */
export type Exact = number | bigint;

export interface Interval {
  readonly months: number;
  readonly days: number;
  readonly micros: Exact;
}

/**
 * A SQL value at run time.
 *
 *   BOOLEAN         boolean
 *   integers        Exact
 *   DECIMAL(p,s)    Exact, the value times 10^s
 *   FLOAT, DOUBLE   number, a FLOAT rounded by Math.fround
 *   VARCHAR         string
 *   JSON            string, valid and as it was written
 *   BLOB            string, with one character for each byte
 *   UUID            string, in lower case with hyphens
 *   ENUM            number, the position of its label
 *   DATE            number, days since 1970; the infinities are ±(2^31 - 1)
 *   TIME            number, microseconds since midnight
 *   TIMESTAMP       Exact, microseconds since 1970; the infinities are ±(2^63 - 1)
 *   TIMESTAMPTZ     Exact, the TIMESTAMP in UTC
 *   INTERVAL        Interval
 *   LIST            Parts, its elements
 *   STRUCT          Parts, its fields in order
 *   MAP             Parts, a [key, value] pair for each entry
 */
export type Value = boolean | Exact | string | Interval | Parts | null;

/** What a nested value holds. It is shared between rows, so it is never changed. */
export type Parts = readonly Value[];

export function isParts(value: Value): value is Parts {
  return Array.isArray(value);
}

export type NonNullValue = Exclude<Value, null>;

/** Past this, counting stops: parts that are shared count each time, and can be more than any loop gets through. */
const MOST_COUNTED_BYTES = 2 ** 31;

export const BYTES_PER_PART = 8;

/** The size of a text or of a nested value's own array, which takes no walk over it. */
export function shallowBytes(value: Value): number {
  return typeof value === "string" ? value.length : isParts(value) ? BYTES_PER_PART * value.length : 0;
}

/** About the memory that a value takes beyond its place in a column. */
export function bytesOfValue(value: Value): number {
  return typeof value === "string" ? value.length : isParts(value) ? bytesOfParts(value) : 0;
}

/** About the memory that a nested value takes. */
export function bytesOfParts(parts: Parts): number {
  let bytes = 32 + BYTES_PER_PART * parts.length;
  for (let i = 0; i < parts.length && bytes < MOST_COUNTED_BYTES; i++) {
    const part = parts[i];
    if (typeof part === "string") bytes += part.length;
    else if (isParts(part)) bytes += bytesOfParts(part);
  }
  return bytes;
}

const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);

export function toExact(value: bigint): Exact {
  return value >= -MAX_SAFE && value <= MAX_SAFE ? Number(value) : value;
}

/** An inclusive range that holds every value of something, all of them safe integers. */
export interface Bounds {
  readonly min: number;
  readonly max: number;
}
