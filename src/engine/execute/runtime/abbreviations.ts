import type { PackedTexts } from "../../catalog/packed-texts.ts";
import { scattered } from "../../catalog/statistics.ts";

/** Seven bits each, so that they fit a double. */
const CHARACTERS = 7;
const LAST_ASCII = 127;
const SAMPLED_TEXTS = 64;
const LONGEST_SHARED = 64;
const [BEFORE_ALL, AFTER_ALL] = [1, 128 ** CHARACTERS + 2];

const known = new WeakMap<PackedTexts, Abbreviations>();

/**
 * Abbreviated keys: a text with a lesser key comes first, and equal keys say nothing. A key is made of the characters
 * after the start that most of the texts share. Those of a block are made when one of them is first needed.
 */
export class Abbreviations {
  /** Zero until it has been made. */
  readonly #keys: Float64Array;
  readonly #shared: Uint8Array;

  private constructor(readonly texts: PackedTexts) {
    this.#keys = new Float64Array(texts.length);
    const sample = Array.from({ length: SAMPLED_TEXTS }, (_, i) => texts.at(scattered(i, texts.length))).sort();
    const [first, last] = [sample[0], sample[SAMPLED_TEXTS - 1]];
    const shared: number[] = [];
    for (let i = 0; i < LONGEST_SHARED && first[i] === last[i] && first.charCodeAt(i) < LAST_ASCII; i++)
      shared.push(first.charCodeAt(i));
    this.#shared = Uint8Array.from(shared);
  }

  /** There must be at least one text. */
  static of(texts: PackedTexts): Abbreviations {
    const found = known.get(texts) ?? new Abbreviations(texts);
    known.set(texts, found);
    return found;
  }

  at(position: number): number {
    return this.#keys[position] || this.#makeBlock(position);
  }

  #makeBlock(position: number): number {
    const { text, offsets, first } = this.texts.blockOf(position);
    for (let i = 0; i < offsets.length - 1; i++)
      this.#keys[first + i] = keyOf(text, offsets[i], offsets[i + 1], this.#shared);
    return this.#keys[position];
  }
}

function keyOf(block: string, from: number, to: number, shared: Uint8Array): number {
  const start = Math.min(to, from + shared.length);
  for (let at = from; at < start; at++) {
    const difference = block.charCodeAt(at) - shared[at - from];
    if (difference !== 0) return difference < 0 ? BEFORE_ALL : AFTER_ALL;
  }
  if (start < from + shared.length) return BEFORE_ALL;
  let key = 0;
  let digit = 0;
  for (let at = start; at < start + CHARACTERS; at++) {
    // All characters beyond ASCII count as one, so what follows them must not count.
    if (digit < LAST_ASCII) digit = at < to ? Math.min(block.charCodeAt(at), LAST_ASCII) : 0;
    key = 128 * key + digit;
  }
  return BEFORE_ALL + 1 + key;
}
