import type { Account } from "./memory.ts";
import { scratch } from "./scratch.ts";

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** A bit for each of the codes from 0 to below `size`. Negative codes are left out. */
export function bitmapOf(codes: Int32Array, size: number): Int32Array {
  const bits = scratch(Int32Array, (size >>> 5) + 1);
  for (let i = 0; i < codes.length; i++) {
    const code = codes[i];
    if (code >= 0) bits[code >>> 5] |= 1 << code;
  }
  return bits;
}

export function countOf(bits: Int32Array): number {
  let count = 0;
  for (let word = 0; word < bits.length; word++) count += countBits(bits[word]);
  return count;
}

/** The positions of the bits that are set. */
export function setBits(bits: Int32Array): Int32Array {
  const positions = scratch(Int32Array, countOf(bits));
  for (let word = 0, count = 0; word < bits.length; word++) {
    for (let rest = bits[word]; rest !== 0; rest &= rest - 1)
      positions[count++] = 32 * word + 31 - Math.clz32(rest & -rest);
  }
  return positions;
}

/** A wider stretch is assumed to have a bit, so that testing a zone stays cheaper than scanning it. */
const WIDEST_SEARCH = 1 << 16;

/** False only if no bit from `from` to `to` is set. */
export function hasBitWithin(bits: Int32Array, from: number, to: number): boolean {
  if (to - from > WIDEST_SEARCH) return true;
  for (let word = from >>> 5; word <= to >>> 5; word++) if (bits[word] !== 0) return true;
  return false;
}

/** Numbers the set bits from 0: a perfect hash that keeps neighbouring keys together. */
export class RankedBitmap {
  readonly count: number;
  readonly #before: Int32Array;

  constructor(
    readonly bits: Int32Array,
    account: Account,
  ) {
    account(2 * bits.byteLength);
    const before = scratch(Int32Array, bits.length);
    let count = 0;
    for (let i = 0; i < bits.length; i++) {
      before[i] = count;
      count += countBits(bits[i]);
    }
    this.#before = before;
    this.count = count;
  }

  /** The code's number, or -1. */
  find(code: number): number {
    const fromBitDown = this.bits[code >>> 5] << (31 - (code & 31));
    return fromBitDown < 0 ? this.#before[code >>> 5] + countBits(fromBitDown) - 1 : -1;
  }
}
