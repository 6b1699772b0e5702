import type { NumberArray } from "../../catalog/column.ts";
import { perKind } from "../../catalog/per-kind.ts";
import { scratch } from "./scratch.ts";

/** Codes below this fit a word of a key. */
export const WORD_RANGE = 2 ** 31;

/** Several small codes as the digits of one number: the sum of each part's code times its weight. */
export interface Word {
  readonly parts: { readonly index: number; readonly weight: number }[];
  size: number;
}

/** Packs codes, each from 0 to below its size, into as few words as their order allows. */
export function packIntoWords(sizes: readonly number[]): Word[] {
  const words: Word[] = [{ parts: [], size: 1 }];
  for (const [index, size] of sizes.entries()) {
    if (words[words.length - 1].size * size > WORD_RANGE) words.push({ parts: [], size: 1 });
    const word = words[words.length - 1];
    word.parts.push({ index, weight: word.size });
    word.size *= size;
  }
  return words;
}

const writeOffsets = perKind((values, min: number, offsets: Int32Array) => {
  for (let row = 0; row < values.length; row++) offsets[row] = values[row] - min;
  return offsets;
});

/** The low 32 bits of each value's distance from `min`. */
export function offsetsFrom(values: NumberArray, min: number): Int32Array {
  return writeOffsets(values, min, scratch(Int32Array, values.length));
}
