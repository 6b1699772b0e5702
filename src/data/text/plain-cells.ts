/**
 * The spellings that programs write, read without a pattern. Each function gives NaN for any other text,
 * which is then left to the patterns of numbers.ts and dates.ts.
 */

import { plainDouble, plainExact } from "../../engine/types/plain-numbers.ts";
import type { Exact } from "../../engine/types/value.ts";

const MINUS = 45;
const ZERO = 48;

/** The code of the decimal mark; or NO_MARK, for integers only. */
type Mark = number;
const NO_MARK: Mark = -1;
export const MARK_CODES = { point: 46, comma: 44 };

/** A leading zero marks a code, such as a postcode, and so is no number. */
function isCode(text: string, from: number, to: number, mark: Mark): boolean {
  if (to - from < 2 || text.charCodeAt(from) > ZERO) return false;
  const start = text.charCodeAt(from) === MINUS ? from + 1 : from;
  return start + 1 < to && text.charCodeAt(start) === ZERO && text.charCodeAt(start + 1) !== mark;
}

/** An integer is read only if a double holds it. */
export function plainNumber(text: string, from: number, to: number, mark: Mark): number {
  if (isCode(text, from, to, mark)) return Number.NaN;
  const value = plainDouble(text, from, to, mark);
  return mark === NO_MARK && Math.abs(value) > Number.MAX_SAFE_INTEGER ? Number.NaN : value;
}

/** Up to 19 digits, as ids have, several times quicker than `BigInt(text)`. */
export function plainLong(text: string): Exact {
  return isCode(text, 0, text.length, NO_MARK) ? Number.NaN : plainExact(text, 0, text.length);
}

/** Reads cells from a row up to the first that is neither plain nor empty, and returns that row. Empty ones are NULL. */
export type RunReader = (cells: readonly string[], from: number, numbers: Float64Array, nulls: Uint8Array) => number;

/** Each reader is compiled from a source of its own, so that V8 inlines the one function that it calls. */
export function runReader(read: typeof plainNumber, mark = NO_MARK): RunReader {
  const body = `for (let row = from; row < cells.length; row++) {
      const text = cells[row];
      if (text.length === 0) nulls[row] = 1;
      numbers[row] = text.length === 0 ? 0 : read(text, 0, text.length, ${mark});
      if (Number.isNaN(numbers[row])) return row;
    }
    return cells.length;`;
  return new Function("read", `return (cells, from, numbers, nulls) => { ${body} }; // ${read.name}`)(read);
}
