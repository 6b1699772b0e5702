/**
 * Arrays that live no longer than a query. They are cut from one buffer that later queries use
 * again, because the page faults of a fresh array cost more than most operators' work on it.
 */

import type { Allocate, ArrayKind, NumberArray } from "../../catalog/column.ts";

/** Pages that are never touched take no memory. What does not fit is allocated as usual. */
const CAPACITY = 256 * 2 ** 20;
const LARGEST_SHARE = CAPACITY / 2;

let buffer: ArrayBuffer | undefined;
let used = 0;
/** The high-water mark: beyond this offset the buffer is still all zeros. */
let highWaterMark = 0;
let queries = 0;

/** A zeroed array. */
export const scratch: Allocate = <Kind extends ArrayKind>(kind: Kind, length: number): InstanceType<Kind> => {
  const bytes = Math.ceil((length * kind.BYTES_PER_ELEMENT) / 8) * 8;
  if (!buffer || queries === 0 || bytes > LARGEST_SHARE || used + bytes > CAPACITY)
    return new kind(length) as InstanceType<Kind>;
  const array = new (kind as Int32ArrayConstructor)(buffer, used, length);
  if (used < highWaterMark) array.fill(0);
  used += bytes;
  highWaterMark = Math.max(highWaterMark, used);
  return array as InstanceType<Kind>;
};

export function scratchCopy(values: NumberArray): NumberArray {
  const copy = scratch(values.constructor as Int32ArrayConstructor, values.length);
  copy.set(values);
  return copy;
}

/** Queries may overlap, so the buffer is reclaimed only when the last of them ends. */
export async function withScratch<Result>(query: () => Promise<Result>): Promise<Result> {
  buffer ??= new ArrayBuffer(CAPACITY);
  queries++;
  try {
    return await query();
  } finally {
    if (--queries === 0) used = 0;
  }
}

export function isScratch(values: unknown): boolean {
  return ArrayBuffer.isView(values) && values.buffer === buffer;
}

/** Where a scratch array starts in the view of its kind. */
export function offsetInScratch({ byteOffset, BYTES_PER_ELEMENT }: NumberArray): number {
  return byteOffset / BYTES_PER_ELEMENT;
}

/** The whole buffer as an array of each kind. */
export function scratchViews(): Readonly<Record<string, NumberArray>> {
  const whole = buffer as ArrayBuffer;
  return {
    Uint8Array: new Uint8Array(whole),
    Uint16Array: new Uint16Array(whole),
    Int32Array: new Int32Array(whole),
    Float64Array: new Float64Array(whole),
  };
}

/** The array itself, or a copy if it would not outlive the query. */
export function lasting<Values>(values: Values): Values {
  return isScratch(values) ? ((values as NumberArray).slice() as Values) : values;
}
