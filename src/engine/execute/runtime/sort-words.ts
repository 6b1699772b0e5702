/** Turns values into unsigned words whose order, word by word, is the order of the values. */

import { type Column, isNumberArray, type NumberArray } from "../../catalog/column.ts";
import type { Limbs } from "../../catalog/limbs.ts";
import { subtractExact, wholeToExact } from "../../types/exact.ts";
import { intervalRank } from "../../types/interval.ts";
import { codePointRank } from "../../types/order.ts";
import type { Exact, Interval } from "../../types/value.ts";
import { scratch } from "./scratch.ts";

/** The words of every row of a column that is not text, most significant first. */
export function wordsOfColumn(column: Column): Uint32Array[] {
  if (column.limbs) return wordsOfLimbs(column.limbs);
  const { type, values } = column;
  if (isNumberArray(values)) return wordsOfDoubles(values);
  const ranks = type.kind === "interval" ? (values as Interval[]).map(intervalRank) : (values as Exact[]);
  return approximations(ranks).flatMap(wordsOfDoubles);
}

function wordsOfLimbs({ words, width }: Limbs): Uint32Array[] {
  return Array.from({ length: width }, (_, i) => {
    const limb = scratch(Uint32Array, words.length / width);
    const sign = i === 0 ? 1 << 31 : 0;
    for (let row = 0; row < limb.length; row++) limb[row] = words[width * row + width - 1 - i] ^ sign;
    return limb;
  });
}

function wordsOfDoubles(values: NumberArray): Uint32Array[] {
  const double = new Float64Array(1);
  const halves = new Int32Array(double.buffer);
  const high = scratch(Uint32Array, values.length);
  const low = scratch(Uint32Array, values.length);
  for (let row = 0; row < values.length; row++) {
    double[0] = values[row] + 0;
    const negative = halves[1] >> 31;
    const isGreatest = Number.isNaN(values[row]);
    high[row] = isGreatest ? -1 : halves[1] ^ (negative | (1 << 31));
    low[row] = isGreatest ? 0 : halves[0] ^ negative;
  }
  return [high, low];
}

/** Splits each value into doubles that add up to it, each the nearest to the remainder of those before. */
function approximations(values: Exact[]): Float64Array[] {
  const columns: Float64Array[] = [];
  let rest = values;
  do {
    const nearest = new Float64Array(rest.map(Number));
    rest = rest.map((value, row) => subtractExact(value, wholeToExact(nearest[row])));
    columns.push(nearest);
  } while (rest.some((value) => value !== 0));
  return columns;
}

/**
 * Writes a word for the characters from `offset` of each of the rows `order[from..to)`. Returns the
 * offset of the next characters, or -1 once every text has ended.
 */
export function fillTextWords(
  texts: readonly string[],
  order: Int32Array,
  words: Uint32Array,
  from: number,
  to: number,
  offset: number,
): number {
  let longest = 0;
  let widest = 0;
  for (let i = from; i < to; i++) {
    const text = texts[order[i]];
    let word = 0;
    for (let at = offset; at < offset + 4; at++) {
      const unit = at < text.length ? text.charCodeAt(at) + 1 : 0;
      widest |= unit;
      word = (word << 8) | unit;
    }
    words[i] = word;
    if (text.length > longest) longest = text.length;
  }
  if (widest < 256) return longest > offset + 4 ? offset + 4 : -1;
  for (let i = from; i < to; i++) {
    const text = texts[order[i]];
    words[i] = offset < text.length ? codePointRank(text.charCodeAt(offset)) + 1 : 0;
  }
  return longest > offset + 1 ? offset + 1 : -1;
}
