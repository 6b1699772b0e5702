/**
 * Readers that convert packed texts a whole block at a time, since each call into V8's runtime costs more than the
 * characters of a short text. They only go forward, so a block is converted at most once, whatever the order of the rows.
 */

import type { PackedTexts } from "../../catalog/packed-texts.ts";
import type { TextMap } from "../../functions/definition.ts";
import type { TextWriter } from "../../types/text-writer.ts";

/** A conversion can neither pause nor be charged, so longer blocks are left to the row's own call. */
export const LONGEST_BLOCK = 1 << 18;
const WORD = 4;

const encoder = new TextEncoder();

abstract class BlockReader {
  protected offsets: Int32Array = new Int32Array(1);
  protected first = 0;
  #end = 0;
  #isConverted = false;

  constructor(readonly texts: PackedTexts) {}

  /** Whether the text at the position can be read from here. */
  reaches(position: number): boolean {
    if (position >= this.#end) this.#advance(position);
    return this.#isConverted && position >= this.first;
  }

  /** False if the block's offsets would not hold for the result. */
  protected abstract convert(block: string): boolean;

  #advance(position: number): void {
    const { text, offsets, first } = this.texts.blockOf(position);
    this.offsets = offsets;
    this.first = first;
    this.#end = first + offsets.length - 1;
    this.#isConverted = text.length <= LONGEST_BLOCK && this.convert(text);
  }
}

/** The results of a function that maps each character to one of the same length. */
export class MappedTexts extends BlockReader {
  #mapped = "";

  constructor(
    texts: PackedTexts,
    readonly map: TextMap,
  ) {
    super(texts);
  }

  at(position: number): string {
    const i = position - this.first;
    return this.#mapped.slice(this.offsets[i], this.offsets[i + 1]);
  }

  protected convert(block: string): boolean {
    this.#mapped = this.map(block);
    return true;
  }
}

/** The bytes of ASCII texts. */
export class EncodedTexts extends BlockReader {
  #bytes = new DataView(new ArrayBuffer(0));

  write(out: TextWriter, position: number): void {
    const start = this.offsets[position - this.first];
    out.copy(this.#bytes, start, this.offsets[position - this.first + 1] - start);
  }

  protected convert(block: string): boolean {
    const { length } = block;
    if (this.#bytes.byteLength < length + WORD) this.#bytes = new DataView(new ArrayBuffer(2 * length + WORD));
    // Only ASCII fits in a byte for each character.
    return encoder.encodeInto(block, new Uint8Array(this.#bytes.buffer, 0, length)).read === length;
  }
}
