import { PackedTexts } from "./packed-texts.ts";

/** Differs from run to run, so that no input can be made to collide. Codes do not depend on it. */
export const SEED = (Math.random() * 2 ** 32) | 0;

function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** Whether all texts hashed since this was last reset were ASCII. Hashing finds that out for free. */
const hashed = { isAscii: true };
const NOT_ASCII = ~0x007f007f;

function hashOf(text: string): number {
  const { length } = text;
  let hash = SEED ^ length;
  let bits = 0;
  let at = 0;
  for (; at + 1 < length; at += 2) {
    const pair = text.charCodeAt(at) | (text.charCodeAt(at + 1) << 16);
    bits |= pair;
    hash = mix(hash, pair);
  }
  const last = at < length ? text.charCodeAt(at) : 0;
  if ((bits | last) & NOT_ASCII) hashed.isAscii = false;
  return mix(mix(hash, last), 0);
}

/** The longest text that is packed, so that a block of them is still a string that V8 can make. */
const LONGEST_PACKED = 1 << 18;

const BATCH = 256;
/**
 * The hashes of the batch being added. The extra slot is written only so that V8 cannot drop the reads in `#prepare`.
 */
const hashes = new Int32Array(BATCH + 1);

/**
 * Distinct strings, numbered in order of arrival. Equal codes mean equal strings. It is not a Map, which
 * slows down severalfold at a million strings, and holds no more than 2^24.
 */
export class Dictionary {
  entries: string[] = [];
  /** The entries in packed form, once they are complete. */
  packed: PackedTexts | undefined;
  /** Every entry is ASCII. */
  isAscii = true;
  /** Pairs of a code plus one and its text's hash. At most half are in use. */
  #slots = new Int32Array(16);
  #shift = 29;
  /** How many texts came in batches, repeats included. */
  #batched = 0;

  /** The code of the text, or -1. */
  find(text: string): number {
    return this.#slots[this.#locate(hashOf(text), text)] - 1;
  }

  /** Only for whoever is building the dictionary: columns that have one never change it. */
  add(text: string): number {
    this.#reserve(this.entries.length + 1);
    hashed.isAscii = this.isAscii;
    const hash = hashOf(text);
    this.isAscii = hashed.isAscii;
    return this.#intern(hash, text);
  }

  /** The code of each text, or 0 for NULL. `share` is the fraction of the column that has arrived. */
  addAll(texts: readonly string[], nulls?: Uint8Array, share = 1): Int32Array {
    const codes = new Int32Array(texts.length);
    hashed.isAscii = this.isAscii;
    for (let first = 0; first < codes.length; first += BATCH) {
      const end = Math.min(first + BATCH, codes.length);
      for (let row = first; row < end; row++) hashes[row - first] = nulls?.[row] ? 0 : hashOf(texts[row]);
      this.#prepare(end - first, (share * end) / codes.length);
      for (let row = first; row < end; row++)
        if (!nulls?.[row]) codes[row] = this.#intern(hashes[row - first], texts[row]);
    }
    this.isAscii = hashed.isAscii;
    return codes;
  }

  /** Replaces the entries by parts of a few long strings. Those are quicker to read, and keep no other text alive. */
  pack(source?: PackedTexts): void {
    // Texts that were all distinct are the entries already.
    if (source?.length === this.entries.length) this.packed = source;
    if (this.packed || this.entries.some((text) => text.length > LONGEST_PACKED)) return;
    this.packed = new PackedTexts().add(this.entries).close();
    this.entries = this.packed.slice(0, this.entries.length);
  }

  /** A copy with the same codes, which may be added to. */
  copy(): Dictionary {
    const copy = new Dictionary();
    copy.entries = this.entries.slice();
    copy.isAscii = this.isAscii;
    copy.#slots = this.#slots.slice();
    copy.#shift = this.#shift;
    return copy;
  }

  /** For each entry, its code in the other dictionary, or -1. Only where two texts share a hash is one hashed again. */
  codesIn(other: Dictionary): Int32Array {
    const { entries } = this;
    const codes = this.#matchHashes(other);
    for (let first = 0; first < codes.length; first += BATCH) {
      const end = Math.min(first + BATCH, codes.length);
      other.#touch(codes, first, end);
      for (let code = first; code < end; code++) {
        if (codes[code] >= 0 && other.entries[codes[code]] !== entries[code]) codes[code] = other.find(entries[code]);
      }
    }
    return codes;
  }

  /** For each entry, the first of the other's that has the same hash, or -1. Both tables are in the order of hashes. */
  #matchHashes(other: Dictionary): Int32Array {
    const [own, slots] = [this.#slots, other.#slots];
    const codes = new Int32Array(this.entries.length);
    for (let from = 0; from < own.length; from += 2) {
      if (own[from] === 0) continue;
      let at = (own[from + 1] >>> other.#shift) << 1;
      while (slots[at] !== 0 && slots[at + 1] !== own[from + 1]) at = (at + 2) & (slots.length - 1);
      codes[own[from] - 1] = slots[at] - 1;
    }
    return codes;
  }

  /** Brings entries into the cache, a step at a time, in loops so tight that their misses overlap. */
  #touch(codes: Int32Array, from: number, to: number): void {
    const { entries } = this;
    let sum = 0;
    for (let i = from; i < to; i++) sum += codes[i] < 0 ? 0 : entries[codes[i]].length;
    for (let i = from; i < to; i++) sum += codes[i] < 0 ? 0 : entries[codes[i]].charCodeAt(0) | 0;
    hashes[BATCH] = sum;
  }

  /** Where the text is, or the free slot where it would go. */
  #locate(hash: number, text: string): number {
    const slots = this.#slots;
    for (let at = (hash >>> this.#shift) << 1; ; at = (at + 2) & (slots.length - 1)) {
      if (slots[at] === 0) return at;
      if (slots[at + 1] === hash && this.entries[slots[at] - 1] === text) return at;
    }
  }

  #intern(hash: number, text: string): number {
    const slots = this.#slots;
    const at = this.#locate(hash, text);
    if (slots[at] === 0) {
      slots[at] = this.entries.push(text);
      slots[at + 1] = hash;
    }
    return slots[at] - 1;
  }

  /** Makes room for a batch, and reads its slots in a loop so tight that their cache misses overlap. */
  #prepare(count: number, share: number): void {
    const needed = this.entries.length + count;
    this.#batched += count;
    if (4 * needed > this.#slots.length) {
      const nearlyUnique = needed > 4096 && needed > 0.9 * this.#batched;
      this.#reserve(nearlyUnique ? Math.ceil(needed / Math.max(share, 1 / 16)) : needed);
    }
    const slots = this.#slots;
    let sum = 0;
    for (let i = 0; i < count; i++) sum |= slots[(hashes[i] >>> this.#shift) << 1];
    hashes[BATCH] = sum;
  }

  #reserve(count: number): void {
    const old = this.#slots;
    if (4 * count <= old.length) return;
    this.#shift = Math.clz32(count - 1) - 1;
    // A fresh page that is read before it is written faults twice.
    const slots = new Int32Array(2 ** (33 - this.#shift)).fill(0);
    this.#slots = slots;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue;
      let at = (old[from + 1] >>> this.#shift) << 1;
      while (slots[at] !== 0) at = (at + 2) & (slots.length - 1);
      slots[at] = old[from];
      slots[at + 1] = old[from + 1];
    }
  }
}
