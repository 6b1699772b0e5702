/** Differs from run to run, so that no input can be made to collide. Codes do not depend on it. */
const SEED = (Math.random() * 2 ** 32) | 0;

function hashOf(text: string, from: number, to: number): number {
  let hash = SEED ^ (to - from);
  let at = from;
  for (; at + 1 < to; at += 2) {
    hash = Math.imul(hash ^ text.charCodeAt(at) ^ (text.charCodeAt(at + 1) << 16), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return Math.imul(at < to ? hash ^ text.charCodeAt(at) : hash, 0x85ebca6b);
}

/**
 * Distinct strings, numbered in order of arrival. Equal codes mean equal strings. It is not a Map, which
 * slows down severalfold at a million strings, and needs a string cut out of its source to look it up.
 */
export class Dictionary {
  readonly entries: string[] = [];
  /** Pairs of a code plus one and its text's hash. At most half are in use. */
  #slots = new Int32Array(16);
  #shift = 29;

  /** The code of the text, or -1. */
  find(text: string): number {
    return this.#slots[this.#locate(hashOf(text, 0, text.length), text, 0, text.length)] - 1;
  }

  /** Adds a text, or a part of one. Only for whoever is building the dictionary: columns never change theirs. */
  add(text: string, from = 0, to = text.length): number {
    const hash = hashOf(text, from, to);
    const at = this.#locate(hash, text, from, to);
    const known = this.#slots[at];
    if (known !== 0) return known - 1;
    const count = this.entries.push(text.slice(from, to));
    this.#slots[at] = count;
    this.#slots[at + 1] = hash;
    if (4 * count > this.#slots.length) this.#grow();
    return count - 1;
  }

  /** For each entry, its code in the other dictionary, or -1. No text is hashed again. */
  codesIn(other: Dictionary): Int32Array {
    const slots = this.#slots;
    const codes = new Int32Array(this.entries.length);
    for (let at = 0; at < slots.length; at += 2) {
      if (slots[at] === 0) continue;
      const text = this.entries[slots[at] - 1];
      codes[slots[at] - 1] = other.#slots[other.#locate(slots[at + 1], text, 0, text.length)] - 1;
    }
    return codes;
  }

  /** Where the text is, or the free slot where it would go. */
  #locate(hash: number, text: string, from: number, to: number): number {
    const slots = this.#slots;
    for (let at = (hash >>> this.#shift) << 1; ; at = (at + 2) & (slots.length - 1)) {
      if (slots[at] === 0) return at;
      if (slots[at + 1] === hash && this.entries[slots[at] - 1] === text.slice(from, to)) return at;
    }
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    this.#slots = slots;
    this.#shift--;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue;
      let at = (old[from + 1] >>> this.#shift) << 1;
      while (slots[at] !== 0) at = (at + 2) & (slots.length - 1);
      slots[at] = old[from];
      slots[at + 1] = old[from + 1];
    }
  }
}
