import type { NumberArray } from "../../catalog/column.ts";

/** Passes the values from `min` to `min + span`; with `bits`, only those whose bit, counted from `min`, is set. */
export interface Sieve {
  /** Of at most 32 bits each. */
  readonly values: NumberArray;
  readonly min: number;
  readonly span: number;
  readonly bits?: Int32Array;
}

/**
 * Adds the rows of [from, to) that pass every sieve to `selection`, from `start`, and returns its new end.
 * These loops have no branch to mispredict, and are already optimized when a new query meets them.
 */
export function select(
  sieves: readonly Sieve[],
  from: number,
  to: number,
  selection: Int32Array,
  start: number,
): number {
  const [first] = sieves;
  let end = first.bits
    ? pickInBits(first, first.bits, from, to, selection, start)
    : pickInRange(first, from, to, selection, start);
  for (let i = 1; i < sieves.length && end > start; i++) end = narrow(sieves[i], selection, start, end);
  return end;
}

function pickInRange(
  { values, min, span }: Sieve,
  from: number,
  to: number,
  selection: Int32Array,
  start: number,
): number {
  let count = start;
  for (let row = from; row < to; row++) {
    const offset = (values[row] - min) | 0;
    selection[count] = row;
    count = (count + (~(offset | (span - offset)) >>> 31)) | 0;
  }
  return count;
}

function pickInBits(
  { values, min, span }: Sieve,
  bits: Int32Array,
  from: number,
  to: number,
  selection: Int32Array,
  start: number,
): number {
  let count = start;
  for (let row = from; row < to; row++) {
    const offset = (values[row] - min) | 0;
    const inside = ~(offset | (span - offset)) >> 31;
    selection[count] = row;
    count = (count + ((bits[(offset & inside) >>> 5] >>> offset) & inside & 1)) | 0;
  }
  return count;
}

function narrow({ values, min, span, bits }: Sieve, selection: Int32Array, start: number, end: number): number {
  let count = start;
  for (let i = start; i < end; i++) {
    const row = selection[i];
    const offset = (values[row] - min) | 0;
    const inside = ~(offset | (span - offset)) >> 31;
    selection[count] = row;
    count = (count + ((bits === undefined ? 1 : bits[(offset & inside) >>> 5] >>> offset) & inside & 1)) | 0;
  }
  return count;
}
