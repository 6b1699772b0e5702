import type { Exact } from "../types/value.ts";

/** Whole numbers in two's complement, so that code can work on wide ones without making a bigint. */
export interface Limbs {
  /** For each row, `width` words of 32 bits, the lowest first. Only the last has a sign. */
  readonly words: Int32Array;
  /** The same bytes. */
  readonly longs: BigInt64Array;
  readonly width: 2 | 4;
  /** A bound on the magnitude of each row's last word. */
  readonly top: number;
}

export function limbsIn(words: Int32Array, width: Limbs["width"], top: number): Limbs {
  return { words, longs: new BigInt64Array(words.buffer, words.byteOffset, words.length / 2), width, top };
}

export function limbsOf(values: readonly Exact[]): Limbs {
  const isLong = values.every((value) => typeof value === "number" || BigInt.asIntN(64, value) === value);
  const longs = new BigInt64Array(values.length * (isLong ? 1 : 2));
  for (let row = 0, at = 0; row < values.length; row++) {
    const value = BigInt(values[row]);
    longs[at++] = value;
    if (!isLong) longs[at++] = value >> 64n;
  }
  return limbsFrom(new Int32Array(longs.buffer), isLong ? 2 : 4);
}

export function limbsFrom(words: Int32Array, width: Limbs["width"]): Limbs {
  let top = 0;
  for (let at = width - 1; at < words.length; at += width) top = Math.max(top, Math.abs(words[at]));
  return limbsIn(words, width, top);
}

/** The double nearest to a number of two limbs. */
export function nearestAt({ words }: Limbs, row: number): number {
  return words[2 * row + 1] * 2 ** 32 + (words[2 * row] >>> 0);
}

const spare = limbsIn(new Int32Array(2), 2, 2 ** 31);

export function longOf(low: number, high: number): Exact {
  spare.words[0] = low;
  spare.words[1] = high;
  return longAt(spare, 0);
}

/** A number of two limbs. */
export function longAt(limbs: Limbs, row: number): Exact {
  const nearest = nearestAt(limbs, row);
  return Math.abs(nearest) <= Number.MAX_SAFE_INTEGER ? nearest : limbs.longs[row];
}
