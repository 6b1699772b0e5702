import { doublePowerOfTen } from "./exact.ts";
import type { Exact } from "./value.ts";

const ZERO = 48;

/** Reads the usual spellings of a value from a range of a text, and gives NaN for the others. */
export type RangeParser = (text: string, from: number, to: number) => Exact;

export function isSpace(unit: number): boolean {
  return unit === 32 || (unit >= 9 && unit <= 13);
}

function unitAt(text: string, offset: number, end: number): number {
  return offset < end ? text.charCodeAt(offset) : -1;
}

/** Reads a text from left to right without allocating, which a regular expression's match cannot. */
export class TextCursor {
  #offset: number;
  /** The UTF-16 unit at the offset, or -1 at the end. It is cached, since that is faster than reading it again. */
  #next: number;

  constructor(
    readonly text: string,
    from = 0,
    readonly end = text.length,
  ) {
    this.#offset = from;
    this.#next = unitAt(text, from, end);
  }

  get offset(): number {
    return this.#offset;
  }

  set offset(offset: number) {
    this.#offset = offset;
    this.#next = unitAt(this.text, offset, this.end);
  }

  get atEnd(): boolean {
    return this.#next < 0;
  }

  peek(): number {
    return this.#next;
  }

  /** Steps over the character if it is next. */
  take(character: string): boolean {
    return this.takeUnit(character.charCodeAt(0));
  }

  takeUnit(unit: number): boolean {
    if (this.#next !== unit) return false;
    this.#next = unitAt(this.text, ++this.#offset, this.end);
    return true;
  }

  /** Steps over what a sticky expression matches here. */
  takeMatch(expression: RegExp): boolean {
    expression.lastIndex = this.offset;
    const found = expression.test(this.text) && expression.lastIndex <= this.end;
    if (found) this.offset = expression.lastIndex;
    return found;
  }

  /** Steps over spaces, and says whether there were any. */
  skipSpaces(): boolean {
    if (this.#next > 32) return false;
    const start = this.#offset;
    while (isSpace(this.#next)) this.offset++;
    return this.#offset > start;
  }

  /** The number that up to `most` digits spell, or -1 if there is no digit. */
  digits(most: number): number {
    const { text, end } = this;
    const start = this.#offset;
    let value = 0;
    let at = start;
    let next = this.#next;
    while (next >= ZERO && next <= ZERO + 9 && at - start < most) {
      value = value * 10 + (next - ZERO);
      next = unitAt(text, ++at, end);
    }
    this.#offset = at;
    this.#next = next;
    return at > start ? value : -1;
  }

  /** The digits after a point, as a number of `places` places; -1 if there is no digit. */
  fraction(most: number, places: number): number {
    const start = this.offset;
    const value = this.digits(most);
    return value < 0 ? -1 : value * doublePowerOfTen(places - (this.offset - start));
  }
}
