/** Texts that have not been cut out of their source. */
export interface Spans {
  readonly text: string;
  /** For each unit of `text` its ASCII code or a byte above 127, then three to spare. Bytes are faster to read. */
  readonly bytes: DataView;
  /** The start and the end of each, in turn. */
  readonly bounds: Int32Array;
  /** 1 for each NULL, whose span is empty. */
  readonly nulls?: Uint8Array;
}

/** Differs from run to run, so that no input can be made to collide. Codes do not depend on it. */
const SEED = (Math.random() * 2 ** 32) | 0;

function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

function hashOf(text: string, from: number, to: number): number {
  let hash = SEED ^ (to - from);
  let at = from;
  for (; at + 4 <= to; at += 4) {
    const even = (text.charCodeAt(at) << 16) | text.charCodeAt(at + 2);
    const odd = (text.charCodeAt(at + 1) << 16) | text.charCodeAt(at + 3);
    hash = (even | odd) & 0xff80ff80 ? mix(mix(hash, even), odd) : mix(hash, (even << 8) | odd);
  }
  let rest = 0;
  for (; at < to; at++) {
    const unit = text.charCodeAt(at);
    if (unit > 127) hash = mix(hash, unit);
    rest = (rest << 8) | unit;
  }
  return mix(mix(hash, rest), 0);
}

/** The same hash, with one read for four characters of ASCII. */
function hashOfSpan({ text, bytes }: Spans, from: number, to: number): number {
  let hash = SEED ^ (to - from);
  let all = 0;
  let at = from;
  for (; at + 4 <= to; at += 4) {
    const word = bytes.getInt32(at);
    all |= word;
    hash = mix(hash, word);
  }
  const rest = at < to ? bytes.getInt32(at) >>> (32 - 8 * (to - at)) : 0;
  return (all | rest) & 0x80808080 ? hashOf(text, from, to) : mix(mix(hash, rest), 0);
}

const BATCH = 256;
/** Of the batch that is being added. The last is written only so that `#prepare` has a use for what it reads. */
const hashes = new Int32Array(BATCH + 1);

/**
 * Distinct strings, numbered in order of arrival. Equal codes mean equal strings. It is not a Map, which
 * slows down severalfold at a million strings, and needs a string cut out of its source to look it up.
 */
export class Dictionary {
  readonly entries: string[] = [];
  /** Pairs of a code plus one and its text's hash. At most half are in use. */
  #slots = new Int32Array(16);
  #shift = 29;
  /** How many texts came in batches, repeats included. */
  #batched = 0;

  /** The code of the text, or -1. */
  find(text: string): number {
    return this.#slots[this.#locate(hashOf(text, 0, text.length), text, 0, text.length)] - 1;
  }

  /** Adds a text, or a part of one. Only for whoever is building the dictionary: columns never change theirs. */
  add(text: string, from = 0, to = text.length): number {
    this.#reserve(this.entries.length + 1);
    return this.#intern(hashOf(text, from, to), text, from, to);
  }

  /** The code of each text, or 0 for NULL. `share` is how much of the column has been given with these. */
  addSpans(spans: Spans, share: number): Int32Array {
    const { text, bounds, nulls } = spans;
    const codes = new Int32Array(bounds.length / 2);
    for (let first = 0; first < codes.length; first += BATCH) {
      const count = Math.min(BATCH, codes.length - first);
      for (let i = 0, at = 2 * first; i < count; i++, at += 2)
        hashes[i] = hashOfSpan(spans, bounds[at], bounds[at + 1]);
      this.#prepare(count, share);
      for (let i = 0, at = 2 * first; i < count; i++, at += 2) {
        if (!nulls?.[first + i]) codes[first + i] = this.#intern(hashes[i], text, bounds[at], bounds[at + 1]);
      }
    }
    return codes;
  }

  /** The same for strings. */
  addAll(texts: readonly string[], nulls?: Uint8Array, share = 1): Int32Array {
    const codes = new Int32Array(texts.length);
    for (let first = 0; first < codes.length; first += BATCH) {
      const end = Math.min(first + BATCH, codes.length);
      for (let row = first; row < end; row++) {
        hashes[row - first] = nulls?.[row] ? 0 : hashOf(texts[row], 0, texts[row].length);
      }
      this.#prepare(end - first, (share * end) / codes.length);
      for (let row = first; row < end; row++) {
        if (!nulls?.[row]) codes[row] = this.#intern(hashes[row - first], texts[row], 0, texts[row].length);
      }
    }
    return codes;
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

  #intern(hash: number, text: string, from: number, to: number): number {
    const slots = this.#slots;
    const at = this.#locate(hash, text, from, to);
    if (slots[at] === 0) {
      slots[at] = this.entries.push(text.slice(from, to));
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
