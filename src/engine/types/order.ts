import { intervalRank } from "./interval.ts";
import type { Exact, Interval, NonNullValue, Parts, Value } from "./value.ts";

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
  return compareRanges(a, 0, a.length, b, 0, b.length);
}

export function compareRanges(a: string, aFrom: number, aTo: number, b: string, bFrom: number, bTo: number): number {
  const length = Math.min(aTo - aFrom, bTo - bFrom);
  for (let i = 0; i < length; i++) {
    const x = a.charCodeAt(aFrom + i);
    const y = b.charCodeAt(bFrom + i);
    if (x !== y) return codePointRank(x) - codePointRank(y);
  }
  return aTo - aFrom - (bTo - bFrom);
}

/** NaN is the greatest value, and equal to itself. */
export function compareDoubles(a: number, b: number): number {
  if (a < b) return -1;
  if (a > b) return 1;
  return a === b ? 0 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

export function compareOrdered(a: Exact | boolean, b: Exact | boolean): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function compareIntervals(a: Interval, b: Interval): number {
  return compareOrdered(intervalRank(a), intervalRank(b));
}

/** Within a list or a struct, NULL is the greatest value, and equal to itself. */
function compareParts(compare: Comparator, a: Value, b: Value): number {
  return a === null || b === null ? Number(a === null) - Number(b === null) : compare(a, b);
}

export function listOrder(element: Comparator): (a: Parts, b: Parts) => number {
  return (a, b) => {
    for (let i = 0; i < a.length && i < b.length; i++) {
      const order = compareParts(element, a[i], b[i]);
      if (order !== 0) return order;
    }
    return a.length - b.length;
  };
}

export function structOrder(fields: readonly Comparator[]): (a: Parts, b: Parts) => number {
  return (a, b) => {
    for (let i = 0; i < fields.length; i++) {
      const order = compareParts(fields[i], a[i], b[i]);
      if (order !== 0) return order;
    }
    return 0;
  };
}
