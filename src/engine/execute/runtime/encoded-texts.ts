/**
 * The UTF-8 of packed texts, which is quicker to copy than their characters are to read. A block is encoded when it is
 * first needed, into a ring buffer, where later queries find it until it is overwritten.
 */

import { BLOCK_BITS, type PackedTexts } from "../../catalog/packed-texts.ts";
import type { TextWriter } from "../../types/text-writer.ts";
import { LONGEST_BLOCK } from "./mapped-texts.ts";

/** Pages that are never touched take no memory. */
const CAPACITY = 128 * 2 ** 20;
const WORD = 4;
const MOST_BYTES_PER_UNIT = 3;

interface Block {
  /** Where it is in the ring. */
  readonly start: number;
  readonly offsets: Int32Array;
  /** It is whole until more bytes than this have been used. */
  readonly lastsUntil: number;
}

const ring = new DataView(new ArrayBuffer(CAPACITY + WORD));
/** Counts on from one round to the next. */
let used = 0;

const known = new WeakMap<PackedTexts, (Block | undefined)[]>();
const encoder = new TextEncoder();

export class EncodedTexts {
  readonly #blocks: (Block | undefined)[];
  /** A loop encodes a block at most once, whatever the order of its rows. */
  readonly #isTried: Uint8Array;

  constructor(readonly texts: PackedTexts) {
    const length = (texts.length >> BLOCK_BITS) + 1;
    this.#blocks = known.get(texts) ?? Array.from({ length });
    this.#isTried = new Uint8Array(length);
    known.set(texts, this.#blocks);
  }

  /** Appends the text at the position, or returns false. */
  write(out: TextWriter, position: number): boolean {
    const kept = this.#blocks[position >> BLOCK_BITS];
    const block = kept !== undefined && used <= kept.lastsUntil ? kept : this.#encode(position);
    if (block === undefined) return false;
    const i = position & ((1 << BLOCK_BITS) - 1);
    out.copy(ring, block.start + block.offsets[i], block.offsets[i + 1] - block.offsets[i]);
    return true;
  }

  #encode(position: number): Block | undefined {
    const index = position >> BLOCK_BITS;
    if (this.#isTried[index] === 1) return undefined;
    this.#isTried[index] = 1;
    const { text, offsets } = this.texts.blockOf(position);
    this.#blocks[index] = text.length <= LONGEST_BLOCK ? encoded(text, offsets) : undefined;
    return this.#blocks[index];
  }
}

/** Undefined if the text has half of a surrogate pair, which has no UTF-8. */
function encoded(text: string, offsets: Int32Array): Block | undefined {
  const left = CAPACITY - (used % CAPACITY);
  if (left < MOST_BYTES_PER_UNIT * text.length) used += left;
  const [start, lastsUntil] = [(used % CAPACITY) | 0, used + CAPACITY];
  const { written } = encoder.encodeInto(text, new Uint8Array(ring.buffer, start, MOST_BYTES_PER_UNIT * text.length));
  used += written;
  const own = written === text.length ? offsets : inBytes(text, offsets);
  return own.at(-1) === written ? { start, lastsUntil, offsets: own } : undefined;
}

/** Each half of a surrogate pair stands for two of its four bytes. */
function inBytes(text: string, offsets: Int32Array): Int32Array {
  let [at, bytes] = [0, 0];
  return offsets.map((end) => {
    for (; at < end; at++) {
      const unit = text.charCodeAt(at);
      bytes += unit < 0x80 ? 1 : unit < 0x800 || (unit & 0xf800) === 0xd800 ? 2 : 3;
    }
    return bytes;
  });
}
