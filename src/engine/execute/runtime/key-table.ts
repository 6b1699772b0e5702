import { ZONE_ROWS } from "../../catalog/column.ts";
import type { Account } from "./memory.ts";
import { scratch } from "./scratch.ts";

/** The high bits of the result are the best mixed. */
function mix(hash: number, word: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1);
}

function hashOf(a: number, b: number): number {
  return mix(Math.imul(a, 0x85ebca6b), b);
}

const KEYS_BEFORE_BELIEVING = 1 << 11;
const MOST_BELIEVED_KEYS = 1 << 21;
/** Up to here a table is kept a quarter full rather than half, since a collision is a mispredicted branch. */
const MOST_CACHED_KEYS = 1 << 19;

/** All ones, unless the word is zero. A comparison would become a branch. */
function unlessZero(word: number): number {
  return (word | (0 - word)) >> 31;
}

const [HASHES, CANDIDATES, FIRST_WORDS, UNSETTLED] = Array.from({ length: 4 }, () => new Int32Array(ZONE_ROWS));

/** A loop so short that many of its waits for memory overlap. */
function readAhead(table: Int32Array, positions: Int32Array, shift: number, count: number, read: Int32Array): void {
  for (let i = 0; i < count; i++) read[i] = table[positions[i] >>> shift];
}

/**
 * Numbers distinct keys from 0 in order of arrival. A key is `width` 32-bit words: two are passed as
 * arguments, and any others are first written to `rest`. A slot is one word, so that a million of them
 * stay in the cache: the key's number plus one, and above it as much more of its hash as fits.
 */
export class KeyTable {
  count = 0;
  readonly rest: Int32Array;
  readonly #width: number;
  /** The key that is sought. As an argument, a word that needs all 32 bits would be boxed. */
  readonly #key: Int32Array;
  /** The words of each key, in order of arrival. */
  #keys = new Int32Array(0);
  #slots = new Int32Array(0);
  /** There are 2 ** bits slots. */
  #bits = 1;

  constructor(
    width: number,
    readonly account: Account,
    /** The estimated number of keys. It is trusted only once the table has some thousands. */
    readonly expected = 0,
  ) {
    this.#width = Math.max(2, width);
    this.#key = new Int32Array(this.#width);
    this.rest = this.#key.subarray(2);
    this.#makeRoom(Math.min(expected, KEYS_BEFORE_BELIEVING));
  }

  /** The key's number, or -1. */
  find(a: number, b: number): number {
    this.#key[0] = a;
    this.#key[1] = b;
    return this.#lookUp(this.#key, 0, false);
  }

  add(a: number, b: number): number {
    this.#key[0] = a;
    this.#key[1] = b;
    return this.#lookUp(this.#key, 0, true);
  }

  /**
   * Looks up at most a zone of keys of two words. Their first slots are read ahead, and settle most
   * searches, in loops that have no branch on what they load, so that the waits for memory overlap.
   */
  lookUpAll(pairs: Int32Array, count: number, adds: boolean, numbers: Int32Array): void {
    const slots = this.#slots;
    const keys = this.#keys;
    const bits = this.#bits;
    const mask = slots.length - 1;
    for (let i = 0; i < count; i++) HASHES[i] = hashOf(pairs[2 * i], pairs[2 * i + 1]);
    readAhead(slots, HASHES, 32 - bits, count, numbers);
    // The key of the first slot, or key 0 where the hash rules that out.
    for (let i = 0; i < count; i++) {
      const slot = numbers[i];
      const candidate = ((slot & mask) - 1) | unlessZero((slot & ~mask) ^ (HASHES[i] << bits));
      FIRST_WORDS[i] = (candidate << 1) & ~(candidate >> 31);
      CANDIDATES[i] = candidate;
    }
    readAhead(keys, FIRST_WORDS, 0, count, HASHES);
    let left = 0;
    for (let i = 0; i < count; i++) {
      const first = FIRST_WORDS[i];
      const number = CANDIDATES[i] | unlessZero((keys[first] ^ pairs[2 * i]) | (keys[first + 1] ^ pairs[2 * i + 1]));
      UNSETTLED[left] = i;
      left += (number & (adds ? -1 : unlessZero(numbers[i]))) >>> 31;
      numbers[i] = number;
    }
    for (let j = 0; j < left; j++) numbers[UNSETTLED[j]] = this.#lookUp(pairs, 2 * UNSETTLED[j], adds);
  }

  /** The key is in `words`, from `first`. */
  #lookUp(words: Int32Array, first: number, adds: boolean): number {
    const slots = this.#slots;
    const keys = this.#keys;
    const width = this.#width;
    const mask = slots.length - 1;
    const a = words[first];
    const b = words[first + 1];
    let hash = hashOf(a, b);
    for (let i = 2; i < width; i++) hash = mix(hash, words[first + i]);
    const tag = hash << this.#bits;
    let at = hash >>> (32 - this.#bits);
    for (let slot = slots[at]; slot !== 0; at = (at + 1) & mask, slot = slots[at]) {
      if ((slot & ~mask) !== tag) continue;
      const own = ((slot & mask) - 1) * width;
      if (keys[own] !== a || keys[own + 1] !== b) continue;
      let same = 2;
      while (same < width && keys[own + same] === words[first + same]) same++;
      if (same === width) return (slot & mask) - 1;
    }
    if (!adds) return -1;
    const own = this.count * width;
    slots[at] = tag | ++this.count;
    keys[own] = a;
    keys[own + 1] = b;
    for (let i = 2; i < width; i++) keys[own + i] = words[first + i];
    if (own + width === keys.length) this.#grow();
    return this.count - 1;
  }

  #grow(): void {
    const believed = this.count >= KEYS_BEFORE_BELIEVING ? Math.min(this.expected, MOST_BELIEVED_KEYS) : 0;
    this.#makeRoom(believed > this.count ? believed : this.count * (this.count < 1 << 16 ? 4 : 2));
  }

  #makeRoom(wanted: number): void {
    const width = this.#width;
    const keyBits = 32 - Math.clz32(Math.max(4, wanted - 1));
    const bits = keyBits + (wanted <= MOST_CACHED_KEYS ? 2 : 1);
    this.account(4 * (2 ** bits + 2 ** keyBits * width - this.#slots.length - this.#keys.length));
    const slots = scratch(Int32Array, 2 ** bits);
    const keys = scratch(Int32Array, 2 ** keyBits * width);
    keys.set(this.#keys);
    for (let number = 0; number < this.count; number++) {
      let hash = hashOf(keys[number * width], keys[number * width + 1]);
      for (let i = 2; i < width; i++) hash = mix(hash, keys[number * width + i]);
      let at = hash >>> (32 - bits);
      while (slots[at] !== 0) at = (at + 1) & (slots.length - 1);
      slots[at] = (hash << bits) | (number + 1);
    }
    [this.#slots, this.#keys, this.#bits] = [slots, keys, bits];
  }
}
