import type { PackedTexts } from "../../catalog/packed-texts.ts";
import { scattered } from "../../catalog/statistics.ts";

/** All characters from this one on count as one, which is in no alphabet. */
const LAST_ASCII = 127;
const SAMPLED_TEXTS = 256;
const MOST_PLACES = 64;
/** Stands beside the digit of a character that the place's alphabet lacks. */
const IS_MISSING = 128;

const known = new WeakMap<PackedTexts, Abbreviations>();

/**
 * Abbreviated keys: a text with a lesser key comes first, and equal keys say nothing. A key is a number with a digit for
 * each leading character: its rank among those that a sample has at that place. So a start that the texts share takes no
 * room, and a double reaches far into a URL. The keys of a block are made when one of them is first needed.
 */
export class Abbreviations {
  /** Zero until it has been made. */
  readonly #keys: Float64Array;
  /** For each place and character, how many characters of the place's alphabet are less. */
  readonly #digits: Uint8Array;
  readonly #weights: Float64Array;

  private constructor(readonly texts: PackedTexts) {
    this.#keys = new Float64Array(texts.length);
    const sample = Array.from({ length: SAMPLED_TEXTS }, (_, i) => texts.at(scattered(i, texts.length)));
    const digits = new Uint8Array(128 * MOST_PLACES).fill(IS_MISSING);
    const radixes: number[] = [];
    for (let place = 0, range = 1; place < MOST_PLACES; place++) {
      const radix = rankAlphabet(sample, place, digits.subarray(128 * place, 128 * (place + 1)));
      range *= radix;
      if (radix === 0 || range >= Number.MAX_SAFE_INTEGER) break;
      radixes.push(radix);
    }
    this.#digits = digits;
    this.#weights = Float64Array.from(radixes, (_, place) => radixes.slice(place + 1).reduce((a, b) => a * b, 1));
  }

  /** There must be at least one text. */
  static of(texts: PackedTexts): Abbreviations {
    const found = known.get(texts) ?? new Abbreviations(texts);
    known.set(texts, found);
    return found;
  }

  at(position: number): number {
    if (this.#keys[position] === 0) this.#makeBlock(position);
    return this.#keys[position];
  }

  #makeBlock(position: number): void {
    const { text, offsets, first } = this.texts.blockOf(position);
    const [keys, digits, weights] = [this.#keys, this.#digits, this.#weights];
    for (let i = 0; i < offsets.length - 1; i++) {
      const from = offsets[i];
      const places = Math.min(weights.length, offsets[i + 1] - from);
      let key = 1;
      // A missing character takes the least key of the next one in the alphabet, so what follows it must not count.
      for (let place = 0, digit = 0; place < places && digit < IS_MISSING; place++) {
        digit = digits[128 * place + Math.min(text.charCodeAt(from + place), LAST_ASCII)];
        key += (digit & ~IS_MISSING) * weights[place];
      }
      keys[first + i] = key;
    }
  }
}

/** Fills in the digits of one place, and returns the size of its alphabet. */
function rankAlphabet(sample: readonly string[], place: number, digits: Uint8Array): number {
  for (const text of sample)
    if (place < text.length && text.charCodeAt(place) < LAST_ASCII) digits[text.charCodeAt(place)] = 0;
  let size = 0;
  for (let unit = 0; unit <= LAST_ASCII; unit++)
    digits[unit] = digits[unit] === IS_MISSING ? IS_MISSING | size : size++;
  return size;
}
