import { intervalRank } from "./interval.ts";
import type { SqlType } from "./sql-type.ts";
import type { Exact, Interval, NonNullValue, Value } from "./value.ts";

export type Comparator = (a: NonNullValue, b: NonNullValue) => number;

/** Surrogates stand for code points above all other UTF-16 units, so they move to the top. */
export function codePointRank(unit: number): number {
  if (unit < 0xd800) return unit;
  return unit < 0xe000 ? unit + 0x2000 : unit - 0x800;
}

const HIGH_UNIT = /[\ud800-\uffff]/;

/** Whether `<`, which is far quicker than `compareText`, rightly orders every other text against this one. */
export function ordersNatively(text: string): boolean {
  return !HIGH_UNIT.test(text);
}

/** Orders by code point, where `<` on strings orders by UTF-16 unit. */
export function compareText(a: string, b: string): number {
  const length = Math.min(a.length, b.length);
  for (let i = 0; i < length; i++) {
    const x = a.charCodeAt(i);
    const y = b.charCodeAt(i);
    if (x !== y) return codePointRank(x) - codePointRank(y);
  }
  return a.length - b.length;
}

/** NaN is the greatest value, and equal to itself. */
export function compareDoubles(a: number, b: number): number {
  if (a < b) return -1;
  if (a > b) return 1;
  return a === b ? 0 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

function compareOrdered(a: Exact | boolean, b: Exact | boolean): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

function compareIntervals(a: Interval, b: Interval): number {
  return compareOrdered(intervalRank(a), intervalRank(b));
}

export function comparatorFor(type: SqlType): Comparator {
  switch (type.kind) {
    case "varchar":
      return compareText as Comparator;
    case "float":
    case "double":
      return compareDoubles as Comparator;
    case "interval":
      return compareIntervals as Comparator;
    default:
      return compareOrdered as Comparator;
  }
}

/** An interval as the number by which it is compared. Any other value stays as it is. */
export function rankOf(value: Value): Exclude<Value, Interval> {
  return typeof value === "object" && value !== null ? intervalRank(value) : value;
}

/** A Map key that two values of one type share exactly when SQL finds them equal. */
export function identityKey(value: Value): string | number | bigint | boolean | null {
  const key = rankOf(value);
  // V8 hashes only the low 64 bits of a bigint, so wider ones could all collide.
  return typeof key === "bigint" && BigInt.asIntN(64, key) !== key ? String(key) : key;
}
