import { doublePowerOfTen } from "./exact.ts";

const ZERO = 48;

/** Reads a text from left to right without allocating, which a regular expression's match cannot. */
export class TextCursor {
  offset = 0;

  constructor(readonly text: string) {}

  get atEnd(): boolean {
    return this.offset >= this.text.length;
  }

  /** The next UTF-16 unit, or -1 at the end. */
  peek(): number {
    return this.offset < this.text.length ? this.text.charCodeAt(this.offset) : -1;
  }

  /** Steps over the character if it is next. */
  take(character: string): boolean {
    const found = this.peek() === character.charCodeAt(0);
    if (found) this.offset++;
    return found;
  }

  /** Steps over the next character if it is one of these, and gives it. */
  takeAny(characters: string): string | undefined {
    for (let i = 0; i < characters.length; i++) if (this.take(characters[i])) return characters[i];
    return undefined;
  }

  /** Steps over what a sticky expression matches here. */
  takeMatch(expression: RegExp): boolean {
    expression.lastIndex = this.offset;
    const found = expression.test(this.text);
    if (found) this.offset = expression.lastIndex;
    return found;
  }

  /** Says whether there were any. */
  skipSpaces(): boolean {
    const start = this.offset;
    for (let unit = this.peek(); unit === 32 || (unit >= 9 && unit <= 13); unit = this.peek()) this.offset++;
    return this.offset > start;
  }

  /** The number that up to `most` digits spell, or -1 if there is no digit. */
  digits(most: number): number {
    const { text, offset: start } = this;
    const end = Math.min(text.length, start + most);
    let value = 0;
    let at = start;
    for (; at < end; at++) {
      const digit = text.charCodeAt(at) - ZERO;
      if (digit < 0 || digit > 9) break;
      value = value * 10 + digit;
    }
    this.offset = at;
    return at > start ? value : -1;
  }

  /** The digits after a point, as a number of `places` places; -1 if there is no digit. */
  fraction(most: number, places: number): number {
    const start = this.offset;
    const value = this.digits(most);
    return value < 0 ? -1 : value * doublePowerOfTen(places - (this.offset - start));
  }
}
