import type { PackedTexts } from "../../catalog/packed-texts.ts";
import type { TextMap } from "../../functions/definition.ts";

/** A conversion can neither pause nor be charged, so longer blocks are left to the row's own call. */
export const LONGEST_BLOCK = 1 << 18;

/**
 * The results of a function that maps each character to one of the same length. It maps a whole block at a time, since
 * each call into V8's runtime costs more than the characters of a short text. It only goes forward, so a block is mapped
 * at most once, whatever the order of the rows.
 */
export class MappedTexts {
  #offsets: Int32Array = new Int32Array(1);
  #first = 0;
  #end = 0;
  #mapped: string | undefined;

  constructor(
    readonly texts: PackedTexts,
    readonly map: TextMap,
  ) {}

  /** Whether the text at the position can be read from here. */
  reaches(position: number): boolean {
    if (position >= this.#end) this.#advance(position);
    return this.#mapped !== undefined && position >= this.#first;
  }

  at(position: number): string {
    const i = position - this.#first;
    return (this.#mapped as string).slice(this.#offsets[i], this.#offsets[i + 1]);
  }

  #advance(position: number): void {
    const { text, offsets, first } = this.texts.blockOf(position);
    this.#offsets = offsets;
    this.#first = first;
    this.#end = first + offsets.length - 1;
    this.#mapped = text.length <= LONGEST_BLOCK ? this.map(text) : undefined;
  }
}
