import type { Account } from "./memory.ts";
import { scratch } from "./scratch.ts";

const GOLDEN = 0x9e3779b1 | 0;

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, GOLDEN);
  return product ^ (product >>> 15);
}

const KEYS_BEFORE_BELIEVING = 1 << 11;
const MOST_BELIEVED_KEYS = 1 << 21;

/** Enough slots to stay at most half full. */
function bitsFor(keys: number): number {
  return Math.max(3, 33 - Math.clz32(Math.max(1, keys - 1)));
}

/**
 * Numbers distinct keys from 0 in order of arrival. A key is `width` 32-bit words: two are passed
 * as arguments, and any others are first written to `rest`. Each slot holds its number plus one and
 * then its key, so that a lookup touches one cache line.
 */
export class KeyTable {
  count = 0;
  readonly rest: Int32Array;
  readonly #stride: number;
  #slots = new Int32Array(0);
  #shift = 32;
  #mostKeys = 0;

  constructor(
    width: number,
    readonly account: Account,
    /** A guess, which is believed only once the table has some thousands of keys. */
    readonly expected = 0,
  ) {
    this.rest = new Int32Array(Math.max(0, width - 2));
    this.#stride = 3 + this.rest.length;
    this.#resize(bitsFor(Math.min(expected, KEYS_BEFORE_BELIEVING)));
  }

  /** The key's number, or -1. */
  find(a: number, b: number): number {
    return this.#slots[this.#locate(a, b)] - 1;
  }

  /** The key's number, which is `fresh` if the key is new. */
  add(a: number, b: number, fresh = this.count): number {
    const at = this.#locate(a, b);
    const known = this.#slots[at];
    if (known !== 0) return known - 1;
    this.#write(at, fresh + 1, a, b);
    if (++this.count > this.#mostKeys) this.#grow();
    return fresh;
  }

  /** Where the key is, or the free slot where it would go. */
  #locate(a: number, b: number): number {
    const slots = this.#slots;
    const rest = this.rest;
    const stride = this.#stride;
    let hash = mix(mix(0, a), b);
    for (let i = 0; i < rest.length; i++) hash = mix(hash, rest[i]);
    for (
      let at = (Math.imul(hash, GOLDEN) >>> this.#shift) * stride;
      ;
      at = at + stride < slots.length ? at + stride : 0
    ) {
      if (slots[at] === 0) return at;
      if (slots[at + 1] !== a || slots[at + 2] !== b) continue;
      let same = 0;
      while (same < rest.length && slots[at + 3 + same] === rest[same]) same++;
      if (same === rest.length) return at;
    }
  }

  #write(at: number, numberPlusOne: number, a: number, b: number): void {
    const slots = this.#slots;
    slots[at] = numberPlusOne;
    slots[at + 1] = a;
    slots[at + 2] = b;
    for (let i = 0; i < this.rest.length; i++) slots[at + 3 + i] = this.rest[i];
  }

  #grow(): void {
    const believed = this.count > KEYS_BEFORE_BELIEVING ? Math.min(this.expected, MOST_BELIEVED_KEYS) : 0;
    this.#resize(bitsFor(Math.max(believed, (this.count - 1) * (this.count < 1 << 16 ? 4 : 2))));
  }

  #resize(bits: number): void {
    const old = this.#slots;
    const { rest } = this;
    const length = 2 ** bits * this.#stride;
    this.account(4 * length - old.byteLength);
    this.#slots = scratch(Int32Array, length);
    this.#shift = 32 - bits;
    this.#mostKeys = 1 << (bits - 1);
    for (let at = 0; at < old.length; at += this.#stride) {
      if (old[at] === 0) continue;
      for (let i = 0; i < rest.length; i++) rest[i] = old[at + 3 + i];
      this.#write(this.#locate(old[at + 1], old[at + 2]), old[at], old[at + 1], old[at + 2]);
    }
  }
}
