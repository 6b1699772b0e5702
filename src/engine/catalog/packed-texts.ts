import { isAscii } from "../types/blob.ts";
import type { SqlType } from "../types/sql-type.ts";
import type { Column } from "./column.ts";
import { weaklyKept } from "./weakly-kept.ts";

export const BLOCK_BITS = 10;
const BLOCK_ROWS = 1 << BLOCK_BITS;

/**
 * Texts joined into a few long strings, and sliced from them when they are read. A string for each row would take
 * 20 bytes more, be moved twice by the garbage collector, and, as a slice of a file's text, keep all of that alive.
 */
export class PackedTexts {
  readonly #blocks: string[] = [];
  /** For each block, where each of its texts starts, and last its length. */
  readonly #offsets: Int32Array[] = [];
  readonly #areAscii: (boolean | undefined)[] = [];
  #pending: string[] = [];
  length = 0;
  bytes = 0;

  add(texts: readonly string[]): this {
    for (let i = 0; i < texts.length; i++) if (this.#pending.push(texts[i]) === BLOCK_ROWS) this.close();
    return this;
  }

  /** Ends the block. Called after the last text, and before any is read. */
  close(): this {
    const texts = this.#pending;
    const offsets = new Int32Array(texts.length + 1);
    for (let i = 0; i < texts.length; i++) offsets[i + 1] = offsets[i] + texts[i].length;
    this.#blocks.push(texts.join(""));
    this.#offsets.push(offsets);
    this.#areAscii.push(undefined);
    this.length += texts.length;
    this.bytes += offsets[texts.length] + offsets.byteLength;
    this.#pending = [];
    return this;
  }

  at(row: number): string {
    return this.textOf(row).slice(this.startOf(row), this.endOf(row));
  }

  /** With `startOf` and `endOf`, the row's text where it lies. A slice's characters take twice as long to read. */
  textOf(row: number): string {
    return this.#blocks[row >> BLOCK_BITS];
  }

  startOf(row: number): number {
    return this.#offsets[row >> BLOCK_BITS][row & (BLOCK_ROWS - 1)];
  }

  endOf(row: number): number {
    return this.#offsets[row >> BLOCK_BITS][(row & (BLOCK_ROWS - 1)) + 1];
  }

  /** The long string that holds the row's text, where each text starts in it, and the row of the first. */
  blockOf(row: number): { text: string; offsets: Int32Array; first: number } {
    const block = row >> BLOCK_BITS;
    return { text: this.#blocks[block], offsets: this.#offsets[block], first: block << BLOCK_BITS };
  }

  /** Whether the row's whole block is ASCII, which is found out when it is first asked. */
  isAscii(row: number): boolean {
    const block = row >> BLOCK_BITS;
    this.#areAscii[block] ??= isAscii(this.#blocks[block]);
    return this.#areAscii[block];
  }

  slice(from: number, to: number): string[] {
    const texts = new Array<string>(to - from);
    for (let row = from; row < to; row++) texts[row - from] = this.at(row);
    return texts;
  }
}

/** A table's column. Its `values` are costly, and are made only if something asks for them. */
export function packedColumn(type: SqlType, length: number, packed: PackedTexts, nulls?: Uint8Array): Column {
  const unpacked = weaklyKept(() => packed.slice(0, length));
  return {
    type,
    length,
    nulls,
    packed,
    layout: { sorted: false, unique: false },
    get values(): string[] {
      return unpacked();
    },
  };
}
