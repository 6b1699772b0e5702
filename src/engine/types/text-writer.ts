/**
 * Text as UTF-8 bytes. Making a string costs more than most functions' own work, and a joined one must be flattened by
 * whoever reads it. So functions append their results here, and a string is made only if something needs one.
 */

import { MAX_TEXT_LENGTH, overLimit } from "../common/limits.ts";
import type { Exact } from "./value.ts";

const MINUS = 45;
const ZERO = 48;
const USUAL_CAPACITY = 1 << 16;
/** A call of the platform's decoder costs as much as converting this many bytes here, and its encoder's more still. */
const LONG_TEXT = 128;
const LEADING_BITS = [0, 0xc0, 0xe0, 0xf0];
const GROUP = 1e9;
const POWERS_OF_TEN = Int32Array.from({ length: 10 }, (_, exponent) => Number(`1e${exponent}`));

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const long = new BigUint64Array(1);
const halves = new Uint32Array(long.buffer);

/** An array for each length: `fromCharCode` is fast only with the whole of a plain array. */
const exactArrays = Array.from({ length: LONG_TEXT + 1 }, (_, length) => Array.from({ length }, () => 0));

export class TextWriter {
  length = 0;
  /** Replaced when it grows. It has a word to spare after the text, so that the text can be read in whole words. */
  view = new DataView(new ArrayBuffer(USUAL_CAPACITY));
  #capacity = USUAL_CAPACITY - 4;

  start(): this {
    this.length = 0;
    if (this.#capacity > USUAL_CAPACITY) this.#resize(USUAL_CAPACITY);
    return this;
  }

  /** Makes the text longer by so many bytes, and returns where they start. */
  extend(count: number): number {
    const at = this.length;
    if (at + count > this.#capacity) this.#grow(at + count);
    this.length = at + count;
    return at;
  }

  byte(byte: number): this {
    const at = this.extend(1);
    this.view.setUint8(at, byte);
    return this;
  }

  text(text: string): this {
    const { length } = text;
    if (length > 2 * LONG_TEXT) return this.#encodeLong(text);
    const at = this.extend(length);
    const { view } = this;
    let bits = 0;
    let i = 0;
    for (; i + 3 < length; i += 4) {
      const even = text.charCodeAt(i) | (text.charCodeAt(i + 2) << 16);
      const odd = text.charCodeAt(i + 1) | (text.charCodeAt(i + 3) << 16);
      bits |= even | odd;
      view.setInt32(at + i, even | (odd << 8), true);
    }
    for (; i < length; i++) {
      const unit = text.charCodeAt(i);
      bits |= unit;
      view.setUint8(at + i, unit);
    }
    if ((bits & ~0x007f007f) === 0) return this;
    this.length = at;
    return this.#encode(text);
  }

  /** Bytes from a view that has a word to spare after them. */
  copy(source: DataView, from: number, count: number): this {
    const at = this.extend(count);
    const { view } = this;
    for (let i = 0; i < count; i += 4) view.setInt32(at + i, source.getInt32(from + i, true), true);
    return this;
  }

  /** A BLOB, which has one character for each byte. */
  blob(bytes: string): this {
    const at = this.extend(bytes.length);
    const { view } = this;
    for (let i = 0; i < bytes.length; i++) view.setUint8(at + i, bytes.charCodeAt(i));
    return this;
  }

  /** For a number from 0 to 99. */
  twoDigits(value: number): this {
    const at = this.extend(2);
    this.view.setUint16(at, digitPair(value));
    return this;
  }

  /** For a number from 0 to 9,999. */
  fourDigits(value: number): this {
    const at = this.extend(4);
    this.view.setInt32(at, digitQuad(value));
    return this;
  }

  /** A number that is not negative, after as many zeros as fill the width. */
  digits(value: Exact, width = 1): this {
    if (typeof value === "number" && value < GROUP && width < 10)
      return this.#fewDigits(value | 0, Math.max(width, countDigits(value | 0)));
    return this.#manyDigits(value, width);
  }

  /** A signed number of 64 bits, from its two words. */
  long(low: number, high: number): this {
    halves[0] = high < 0 ? -low : low;
    halves[1] = high < 0 ? ~high + +(low === 0) : high;
    if (high < 0) this.byte(MINUS);
    return this.#digitsOfHalves(1);
  }

  /** Puts a byte before the last few. */
  insert(byte: number, before: number): this {
    const end = this.extend(1);
    const { view } = this;
    for (let at = end; at > end - before; at--) view.setUint8(at, view.getUint8(at - 1));
    view.setUint8(end - before, byte);
    return this;
  }

  /** The bytes from a position on. They are valid until the next write. */
  bytes(from = 0): Uint8Array {
    return new Uint8Array(this.view.buffer, from, this.length - from);
  }

  /** Removes the text from a position on, and gives it as a string. */
  takeFrom(from: number): string {
    const count = this.length - from;
    const text = (count <= LONG_TEXT && this.#characters(from, count, 0x80)) || decoder.decode(this.bytes(from));
    this.length = from;
    return text;
  }

  finish(): string {
    const text = this.length === 0 ? "" : this.takeFrom(0);
    this.start();
    return text;
  }

  finishBlob(): string {
    const pieces = [];
    for (let at = 0; at < this.length; at += LONG_TEXT)
      pieces.push(this.#characters(at, Math.min(LONG_TEXT, this.length - at), 0x100));
    this.start();
    return pieces.join("");
  }

  /** The order of what has been written against a text, as far as both are ASCII. Zero if that does not settle it. */
  compare(text: string): number {
    const { view, length } = this;
    for (let i = 0; i < length && i < text.length; i++) {
      const difference = view.getUint8(i) - text.charCodeAt(i);
      if ((view.getUint8(i) & 0x80) !== 0) return 0;
      if (difference !== 0) return difference;
    }
    return length - text.length;
  }

  /** The order of this text against another. */
  compareTo({ view: others, length }: TextWriter): number {
    const { view } = this;
    const shared = Math.min(this.length, length);
    let at = 0;
    while (at + 4 <= shared && view.getInt32(at, true) === others.getInt32(at, true)) at += 4;
    while (at < shared && view.getUint8(at) === others.getUint8(at)) at++;
    return at < shared ? view.getUint8(at) - others.getUint8(at) : this.length - length;
  }

  /** A character for each byte. Undefined unless all are below `limit`. */
  #characters(from: number, count: number, limit: number): string | undefined {
    const { view } = this;
    const exact = exactArrays[count];
    let bits = 0;
    for (let i = 0; i < count; i++) {
      exact[i] = view.getUint8(from + i);
      bits |= exact[i];
    }
    return bits < limit ? String.fromCharCode.apply(null, exact) : undefined;
  }

  #encode(text: string): this {
    for (let i = 0; i < text.length; i++) {
      const code = text.codePointAt(i) as number;
      const following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
      this.byte(LEADING_BITS[following] | (code >> (6 * following)));
      for (let shift = 6 * following - 6; shift >= 0; shift -= 6) this.byte(0x80 | ((code >> shift) & 0x3f));
      if (following === 3) i++;
    }
    return this;
  }

  /** Takes room for ASCII first, and then for what is left. Chromium's `encode` is many times slower. */
  #encodeLong(text: string): this {
    for (let rest = text; rest !== ""; ) {
      const at = this.extend(rest.length + 3);
      const { read, written } = encoder.encodeInto(rest, this.bytes(at));
      this.length = at + written;
      rest = rest.slice(read);
    }
    return this;
  }

  /** Writes groups of four digits from the left. A short first group writes past its end, where the next one goes. */
  #fewDigits(value: number, count: number): this {
    const at = this.extend(count);
    const { view } = this;
    if (count <= 4) {
      view.setInt32(at, digitQuad(value) << (32 - 8 * count));
      return this;
    }
    const high = (value / 1e4) | 0;
    if (count <= 8) {
      view.setInt32(at, digitQuad(high) << (64 - 8 * count));
    } else {
      const first = (value / 1e8) | 0;
      view.setUint8(at, ZERO + first);
      view.setInt32(at + 1, digitQuad(high - Math.imul(first, 1e4)));
    }
    view.setInt32(at + count - 4, digitQuad(value - Math.imul(high, 1e4)));
    return this;
  }

  #manyDigits(value: Exact, width: number): this {
    if (typeof value === "number") {
      halves[0] = value;
      halves[1] = value / 2 ** 32;
    } else if (BigInt.asUintN(64, value) === value) long[0] = value;
    else return this.text(`${value}`.padStart(width, "0"));
    return this.#digitsOfHalves(width);
  }

  /** The last nine digits come from the low 32 bits, so that a 64-bit number needs no arithmetic on bigints. */
  #digitsOfHalves(width: number): this {
    const about = Math.floor((halves[1] * 2 ** 32 + halves[0]) / GROUP);
    const rest = (halves[0] - Math.imul(about, GROUP)) | 0;
    const carry = rest < 0 ? -1 : rest >= GROUP ? 1 : 0;
    const high = about + carry;
    const low = (rest - carry * GROUP) | 0;
    if (high === 0 && width < 10) return this.digits(low, width);
    const top = (high / GROUP) | 0;
    if (top > 0 || width > 18) this.digits(top, Math.max(1, width - 18)).#fewDigits((high - top * GROUP) | 0, 9);
    else this.#fewDigits(high | 0, Math.max(width - 9, countDigits(high | 0)));
    return this.#fewDigits(low, 9);
  }

  #grow(needed: number): void {
    if (needed > MAX_TEXT_LENGTH + LONG_TEXT) throw overLimit("The length of a text value", MAX_TEXT_LENGTH);
    this.#resize(Math.max(needed, 2 * this.length) + 4);
  }

  #resize(size: number): void {
    const larger = new Uint8Array(size);
    larger.set(this.bytes());
    this.view = new DataView(larger.buffer);
    this.#capacity = size - 4;
  }
}

/** The two digits of a number from 0 to 99, as a big-endian pair of bytes. */
export function digitPair(value: number): number {
  const tens = Math.imul(value, 103) >> 10;
  return 0x3030 | (tens << 8) | (value - Math.imul(tens, 10));
}

/** As `digitPair`, up to 9,999. It divides both pairs by ten in one multiplication. */
export function digitQuad(value: number): number {
  const hundreds = Math.imul(value, 5243) >> 19;
  const pairs = (hundreds << 16) | (value - Math.imul(hundreds, 100));
  const tens = (Math.imul(pairs, 103) >> 10) & 0x000f000f;
  return 0x30303030 | (tens << 8) | (pairs - Math.imul(tens, 10));
}

/** Ten bits are about three digits, which gives their number to within one. */
function countDigits(value: number): number {
  const least = ((32 - Math.clz32(value)) * 1233) >> 12;
  return least + +(value >= POWERS_OF_TEN[least]);
}

/** The one shared writer, so a text must be finished before the next is started. */
export const writer = new TextWriter();

/** Appends the text that stands for its arguments. */
export type Write<Args extends unknown[] = never[]> = (out: TextWriter, ...args: Args) => unknown;

/** The function that gives as a string what `write` writes. */
export function stringFrom<First>(write: Write<[First]>): (value: First) => string {
  return (value) => {
    write(writer.start(), value);
    return writer.finish();
  };
}
