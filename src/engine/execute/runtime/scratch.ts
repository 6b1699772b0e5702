/**
 * Arrays that live no longer than a query. They are cut from one buffer that later queries use
 * again, because the page faults of a fresh array cost more than most operators' work on it.
 */

import type { Allocate, ArrayKind, NumberArray } from "../../catalog/column.ts";

/** Pages that are never touched take no memory. What does not fit is allocated as usual. */
const CAPACITY = 256 * 2 ** 20;
const LARGEST_SHARE = CAPACITY / 2;

const PAGE = 2 ** 16;
/** A memory takes much address space, so small arrays that do not fit share one. */
const SMALLEST_SPILL = 16 * 2 ** 20;

const memories = new WeakMap<ArrayBufferLike, WebAssembly.Memory>();

/** A WebAssembly memory, from which arrays are cut in turn. It never grows, since that would detach them. */
class Arena {
  readonly buffer: ArrayBuffer;
  used = 0;
  /** Beyond this offset the buffer is still all zeros. */
  #highWaterMark = 0;

  constructor(bytes: number) {
    const pages = Math.ceil(bytes / PAGE);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    this.buffer = memory.buffer;
    memories.set(this.buffer, memory);
  }

  hasRoom(bytes: number): boolean {
    return this.used + bytes <= this.buffer.byteLength;
  }

  /** The first `zeroed` elements are zero. */
  cut<Kind extends ArrayKind>(kind: Kind, length: number, zeroed: number): InstanceType<Kind> {
    const array = new (kind as Int32ArrayConstructor)(this.buffer, this.used, length);
    if (this.used < this.#highWaterMark) array.fill(0, 0, zeroed);
    this.used += Math.ceil(array.byteLength / 8) * 8;
    this.#highWaterMark = Math.max(this.#highWaterMark, this.used);
    return array as InstanceType<Kind>;
  }
}

let shared: Arena | undefined;
let spill: Arena | undefined;
let queries = 0;

function sharedWithRoom(bytes: number): Arena | undefined {
  return queries > 0 && bytes <= LARGEST_SHARE && shared?.hasRoom(bytes) ? shared : undefined;
}

/** A zeroed array. */
export const scratch: Allocate = <Kind extends ArrayKind>(kind: Kind, length: number): InstanceType<Kind> =>
  sharedWithRoom(length * kind.BYTES_PER_ELEMENT)?.cut(kind, length, length) ??
  (new kind(length) as InstanceType<Kind>);

/** An array that WebAssembly can work on, through `memoryOf`. Only its first `zeroed` elements are known to be zero. */
export function wasmScratch(length: number, zeroed: number): Int32Array {
  const bytes = 4 * length;
  const arena = sharedWithRoom(bytes) ?? (bytes > SMALLEST_SPILL ? new Arena(bytes) : spillWithRoom(bytes));
  return arena.cut(Int32Array, length, zeroed);
}

function spillWithRoom(bytes: number): Arena {
  if (!spill?.hasRoom(bytes)) spill = new Arena(SMALLEST_SPILL);
  return spill;
}

export function memoryOf({ buffer }: Int32Array): WebAssembly.Memory {
  return memories.get(buffer) as WebAssembly.Memory;
}

export function scratchCopy(values: NumberArray): NumberArray {
  const copy = scratch(values.constructor as Int32ArrayConstructor, values.length);
  copy.set(values);
  return copy;
}

/** Queries may overlap, so the buffer is reclaimed only when the last of them ends. */
export async function withScratch<Result>(query: () => Promise<Result>): Promise<Result> {
  shared ??= new Arena(CAPACITY);
  queries++;
  try {
    return await query();
  } finally {
    if (--queries === 0) {
      shared.used = 0;
      spill = undefined;
    }
  }
}

export function isScratch(values: unknown): boolean {
  return ArrayBuffer.isView(values) && values.buffer === shared?.buffer;
}

/** Where a scratch array starts in the view of its kind. */
export function offsetInScratch({ byteOffset, BYTES_PER_ELEMENT }: NumberArray): number {
  return byteOffset / BYTES_PER_ELEMENT;
}

/** The whole buffer as an array of each kind. */
export function scratchViews(): Readonly<Record<string, NumberArray>> {
  const whole = (shared as Arena).buffer;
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
