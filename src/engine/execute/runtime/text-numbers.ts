import { mix, SEED } from "../../catalog/dictionary.ts";
import { type TextWriter, writer } from "../../types/text-writer.ts";
import type { Account } from "./memory.ts";
import { scratch } from "./scratch.ts";
import type { ValueNumbers } from "./value-numbers.ts";

const FIRST_SLOTS = 256;
const TEXTS_BEFORE_BELIEVING = 1 << 11;
const MOST_BELIEVED_TEXTS = 1 << 21;
/** The words before a text's own: its number and its length in bytes. */
const HEADER = 2;

/** Numbers distinct texts. It keeps their bytes in one array, so that it makes no string and compares a word at a time. */
export class TextNumbers implements ValueNumbers {
  count = 0;
  /** Pairs of where a text's words start, or 0, and its hash. At most half are in use. */
  #slots = new Int32Array(0);
  #words = new Int32Array(0);
  #used = 0;

  constructor(
    readonly account: Account,
    /** The estimated number of texts. It is trusted only once there are some thousands. */
    readonly expected: number,
  ) {
    this.#rehash(FIRST_SLOTS);
  }

  find(text: string): number {
    return this.findWritten(writer.start().text(text));
  }

  add(text: string): number {
    return this.addWritten(writer.start().text(text));
  }

  findWritten(text: TextWriter): number {
    return this.#lookUp(text, false);
  }

  addWritten(text: TextWriter): number {
    return this.#lookUp(text, true);
  }

  #lookUp({ view, length }: TextWriter, adds: boolean): number {
    const slots = this.#slots;
    const words = this.#words;
    const count = (length + 3) >> 2;
    // Fills up the last word.
    view.setInt32(length, 0);
    let hash = SEED ^ length;
    for (let i = 0; i < count; i++) hash = mix(hash, view.getInt32(4 * i, true));
    hash = mix(hash, 0);
    let at = (hash << 1) & (slots.length - 1);
    for (let start = slots[at]; start !== 0; at = (at + 2) & (slots.length - 1), start = slots[at]) {
      if (slots[at + 1] !== hash || words[start - 1] !== length) continue;
      let same = 0;
      while (same < count && words[start + same] === view.getInt32(4 * same, true)) same++;
      if (same === count) return words[start - HEADER];
    }
    if (!adds) return -1;
    slots[at] = this.#keep(view, length);
    slots[at + 1] = hash;
    if (4 * ++this.count > slots.length) this.#rehash(2 * Math.max(2 * this.count - 2, this.#believed));
    return this.count - 1;
  }

  get #believed(): number {
    return this.count < TEXTS_BEFORE_BELIEVING ? 0 : Math.min(this.expected, MOST_BELIEVED_TEXTS);
  }

  /** Returns where the text's words start. */
  #keep(view: DataView, length: number): number {
    const count = (length + 3) >> 2;
    const start = this.#used + HEADER;
    this.#used = start + count;
    if (this.#used > this.#words.length) this.#growWords();
    const words = this.#words;
    words[start - HEADER] = this.count;
    words[start - 1] = length;
    for (let i = 0; i < count; i++) words[start + i] = view.getInt32(4 * i, true);
    return start;
  }

  #growWords(): void {
    const size = Math.max(FIRST_SLOTS, Math.ceil(this.#used * (this.#used < 1 << 22 ? 3 : 1.5)));
    this.account(4 * (size - this.#words.length));
    const words = scratch(Int32Array, size);
    words.set(this.#words);
    this.#words = words;
  }

  #rehash(wanted: number): void {
    const old = this.#slots;
    const length = 2 ** (33 - Math.clz32(wanted - 1));
    this.account(4 * (length - old.length));
    const slots = scratch(Int32Array, length);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue;
      let at = (old[from + 1] << 1) & (length - 1);
      while (slots[at] !== 0) at = (at + 2) & (length - 1);
      slots[at] = old[from];
      slots[at + 1] = old[from + 1];
    }
    this.#slots = slots;
  }
}
