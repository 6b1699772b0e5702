import type { Column } from "../../catalog/column.ts";
import { workingColumn } from "../../catalog/column-builder.ts";
import { bytesOfObjects } from "../../catalog/column-ops.ts";
import { isText, type SqlType } from "../../types/sql-type.ts";
import { bytesOfParts, type Parts, type Value } from "../../types/value.ts";
import type { Account } from "./memory.ts";
import { RepeatedTexts } from "./repeated-texts.ts";
import { isScratch, offsetInScratch, scratch } from "./scratch.ts";

export type Buffer = Uint8Array | Int32Array | Float64Array;
export type BufferKind = Uint8ArrayConstructor | Int32ArrayConstructor | Float64ArrayConstructor;

/** The most rows to allocate on a forecast. Beyond this, a wrong forecast could run into the memory limit. */
const LARGEST_FORESEEN_ROWS = 1 << 18;

/** Parallel arrays that generated code appends to. Room is made between its calls, never within one. */
export class RowStore {
  count = 0;
  readonly buffers: Buffer[] = [];
  /** Where each buffer starts in the scratch buffer; or all 0, if the store has spilled out of that. */
  readonly offsets: number[] = [];
  hasSpilled = false;
  /** For strings, intervals and numbers that may be wide. They grow by themselves. */
  readonly lists: Value[][] = [];
  readonly #repeated: (RepeatedTexts | undefined)[] = [];
  #capacity = 0;
  #charged = 0;
  /** The bytes charged in advance for nested values since the last batch. */
  #advanced = 0;
  #latest: Parts | undefined;

  constructor(
    readonly account: Account,
    readonly mostRows = Number.POSITIVE_INFINITY,
  ) {}

  /** Returns the new buffer's index. */
  addBuffer(kind: BufferKind): number {
    this.offsets.push(0);
    return this.buffers.push(new kind(0)) - 1;
  }

  /** Returns the new list's index. */
  addList(type: SqlType): number {
    if (isText(type)) this.#repeated[this.lists.length] = new RepeatedTexts();
    return this.lists.push([]) - 1;
  }

  /** `progress` is the share of the input that gave the rows so far, from which the final size is foreseen. New slots hold zero. */
  makeRoom(rows: number, progress: number): void {
    this.#chargeLists();
    const needed = Math.min(this.count + rows, this.mostRows);
    if (needed <= this.#capacity) return;
    const foreseen = this.count > 0 ? Math.ceil((1.1 * this.count) / progress) + rows : 0;
    const bounded = Math.min(foreseen, Math.max(2 * this.#capacity, LARGEST_FORESEEN_ROWS));
    this.#grow(Math.min(Math.max(needed, bounded, Math.ceil(1.5 * this.#capacity)), this.mostRows));
  }

  /** Charges for a nested value as it is written, since one batch of them can fill the heap. */
  admit(value: Parts): Parts {
    const bytes = value === this.#latest ? 0 : bytesOfParts(value);
    this.#latest = value;
    this.#advanced += bytes;
    this.account(bytes);
    return value;
  }

  /** Adds rows of zeros. */
  extendTo(count: number): void {
    if (count > this.#capacity) this.#grow(count);
    this.count = count;
  }

  #grow(capacity: number): void {
    for (const [i, old] of this.buffers.entries()) {
      this.account((capacity - this.#capacity) * old.BYTES_PER_ELEMENT);
      this.buffers[i] = scratch(old.constructor as BufferKind, capacity);
      this.buffers[i].set(old);
    }
    this.#capacity = capacity;
    this.hasSpilled = !this.buffers.every(isScratch);
    for (const [i, buffer] of this.buffers.entries())
      this.offsets[i] = this.hasSpilled ? 0 : offsetInScratch(buffer) | 0;
  }

  /** The rows written so far. */
  filled(buffer: number): Buffer {
    return this.buffers[buffer].subarray(0, this.count);
  }

  /** The values written so far, now all charged. */
  filledList(list: number, type: SqlType, nulls?: Uint8Array): Column {
    this.#chargeLists();
    const column = workingColumn(type, this.lists[list], nulls);
    return this.#repeated[list]?.coded(column) ?? column;
  }

  /** Starts again in new arrays, leaving the old ones to whoever holds them. */
  reset(): void {
    this.#chargeLists();
    for (const [i, old] of this.buffers.entries()) {
      this.account(-old.byteLength);
      this.buffers[i] = old.subarray(0, 0);
    }
    for (const [i, list] of this.lists.entries()) {
      this.account(-bytesOfObjects(list, 0, this.#charged));
      this.lists[i] = [];
    }
    this.count = this.#capacity = this.#charged = 0;
    // A dictionary that a piece has taken with it must not change.
    this.#repeated.length = 0;
  }

  #chargeLists(): void {
    this.account(-this.#advanced);
    this.#advanced = 0;
    for (const list of this.lists) this.account(bytesOfObjects(list, this.#charged, this.count));
    this.#charged = this.count;
    for (const [i, repeated] of this.#repeated.entries()) repeated?.take(this.lists[i], this.count);
  }
}
