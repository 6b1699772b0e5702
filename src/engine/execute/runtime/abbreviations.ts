import type { Dictionary } from "../../catalog/dictionary.ts";
import { scattered } from "../../catalog/statistics.ts";

/** Seven bits each, so that they fit a double. */
const CHARACTERS = 7;
const SAMPLED_ENTRIES = 64;
const [BEFORE_ALL, AFTER_ALL] = [1, 128 ** CHARACTERS + 2];

const known = new WeakMap<Dictionary, Abbreviations>();

/**
 * Abbreviated keys for a dictionary of ASCII text: an entry with a lesser key comes first, and equal keys say nothing.
 * A key is made of the characters after the start that most entries share, when it is first needed.
 */
export class Abbreviations {
  /** Zero until it has been filled in. */
  readonly keys: Float64Array;
  readonly #shared: string;

  private constructor(readonly entries: readonly string[]) {
    this.keys = new Float64Array(entries.length);
    const sample = Array.from(
      { length: SAMPLED_ENTRIES },
      (_, i) => entries[scattered(i, entries.length)] ?? "",
    ).sort();
    const [first, last] = [sample[0], sample[SAMPLED_ENTRIES - 1]];
    let length = 0;
    while (length < Math.min(first.length, SAMPLED_ENTRIES) && first[length] === last[length]) length++;
    this.#shared = first.slice(0, length);
  }

  static of(dictionary: Dictionary): Abbreviations {
    const found = known.get(dictionary) ?? new Abbreviations(dictionary.entries);
    known.set(dictionary, found);
    return found;
  }

  fill(code: number): number {
    this.keys[code] = this.#keyOf(this.entries[code]);
    return this.keys[code];
  }

  #keyOf(text: string): number {
    const shared = this.#shared;
    for (let i = 0; i < shared.length; i++) {
      const difference = (i < text.length ? text.charCodeAt(i) : -1) - shared.charCodeAt(i);
      if (difference !== 0) return difference < 0 ? BEFORE_ALL : AFTER_ALL;
    }
    let key = 0;
    for (let i = shared.length; i < shared.length + CHARACTERS; i++)
      key = 128 * key + (i < text.length ? text.charCodeAt(i) : 0);
    return BEFORE_ALL + 1 + key;
  }
}
