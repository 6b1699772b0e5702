/**
 * The spellings that programs write, read without a pattern. Each function gives NaN for any other text,
 * which is then left to the patterns of numbers.ts and dates.ts.
 */

import { digitsIn } from "../../engine/types/iso-text.ts";

const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** The code of the decimal mark; or NO_MARK, for integers only. */
type Mark = number;
export const NO_MARK: Mark = -1;
export const MARK_CODES = { point: POINT, comma: COMMA };

/** Up to 15 digits, so that the one division rounds correctly. A leading zero marks a code, and so is no number. */
export function plainNumber(text: string, mark: Mark): number {
  const { length } = text;
  if (length === 0 || length > 15) return Number.NaN;
  const start = text.charCodeAt(0) === MINUS ? 1 : 0;
  let digits = 0;
  let wholeEnd = length;
  for (let i = start; i < length; i++) {
    const code = text.charCodeAt(i);
    if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + code - ZERO;
    else if (code === mark && wholeEnd === length && i + 1 < length) wholeEnd = i;
    else return Number.NaN;
  }
  if (length === start || (wholeEnd > start + 1 && text.charCodeAt(start) === ZERO)) return Number.NaN;
  const value = wholeEnd === length ? digits : digits / POWERS_OF_TEN[length - wholeEnd - 1];
  return start ? -value : value;
}

/** 16 to 19 digits, as ids have, several times quicker than `BigInt(text)`. Undefined for any other text. */
export function plainLong(text: string): bigint | undefined {
  const { length } = text;
  if (length < 16 || length > 19 || text.charCodeAt(0) === ZERO) return undefined;
  const high = digitsIn(text, 0, length - 14);
  const middle = digitsIn(text, length - 14, length - 7);
  const low = digitsIn(text, length - 7, length);
  if ((high | middle | low) < 0) return undefined;
  return BigInt.asUintN(64, (BigInt(high) * 10_000_000n + BigInt(middle)) * 10_000_000n + BigInt(low));
}

/** Reads cells from a row up to the first that is neither plain nor empty, and returns that row. Empty ones are NULL. */
export type RunReader = (cells: readonly string[], from: number, numbers: Float64Array, nulls: Uint8Array) => number;

/** Each reader is compiled from a source of its own, so that V8 inlines the one function that it calls. */
export function runReader(read: (text: string, mark: Mark) => number, mark = NO_MARK): RunReader {
  const body = `for (let row = from; row < cells.length; row++) {
      const text = cells[row];
      if (text.length === 0) nulls[row] = 1;
      numbers[row] = text.length === 0 ? 0 : read(text, ${mark});
      if (Number.isNaN(numbers[row])) return row;
    }
    return cells.length;`;
  return new Function("read", `return (cells, from, numbers, nulls) => { ${body} }; // ${read.name}`)(read);
}
