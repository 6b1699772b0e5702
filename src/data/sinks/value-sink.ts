import { type Column, isNumberArray, storedBounds } from "../../engine/catalog/column.ts";
import { boundsOf, columnOf, orZero, workingColumn } from "../../engine/catalog/column-builder.ts";
import { limbsFrom } from "../../engine/catalog/limbs.ts";
import { longColumn } from "../../engine/catalog/unboxed-column.ts";
import { INT64 } from "../../engine/types/exact.ts";
import { exactRange, placeholderFor } from "../../engine/types/kinds.ts";
import { isExact, type SqlType } from "../../engine/types/sql-type.ts";
import type { Exact, Value } from "../../engine/types/value.ts";
import { GrowingArray } from "./growing-array.ts";
import { Sink } from "./sink.ts";

const WORD = { min: -(2 ** 31), max: 2 ** 31 - 1 };

function wordsOf(values: ArrayLike<Value>, nulls: Uint8Array | undefined): Int32Array {
  const longs = new BigInt64Array(values.length);
  for (let row = 0; row < longs.length; row++) if (!nulls?.[row]) longs[row] = BigInt(values[row] as Exact);
  return new Int32Array(longs.buffer);
}

/** Keeps values in the narrowest typed array that holds them, for as long as one does. */
export class ValueSink extends Sink {
  readonly #numbers = new GrowingArray();
  #range = { min: Number.POSITIVE_INFINITY, max: Number.NEGATIVE_INFINITY };
  /** The halves of 64-bit integers, once one has passed 2^53. As bigints they would all be objects to keep. */
  #words?: GrowingArray;
  #boxed?: Value[];

  constructor(readonly type: SqlType) {
    super();
  }

  /**
   * Copies the values, ignoring what the slots of NULLs hold. `share` is the fraction of the column that has arrived.
   */
  add(values: Float64Array | readonly Value[], nulls: Uint8Array | undefined, share: number): void {
    if (this.#words || this.#needsWords(values)) {
      this.#addWords(values, nulls, share);
    } else if (isNumberArray(values) && !this.#boxed) {
      if (isExact(this.type)) {
        const { min, max } = boundsOf(values, nulls, 0, values.length);
        this.#range = { min: Math.min(min, this.#range.min), max: Math.max(max, this.#range.max) };
      }
      this.#numbers.write(this.length, values, storedBounds(this.#shape()), share);
    } else {
      const placeholder = placeholderFor(this.type);
      this.#boxed ??= Array.from(this.#numbers.finish(this.length));
      for (let row = 0; row < values.length; row++) this.#boxed.push(nulls?.[row] ? placeholder : values[row]);
    }
    this.advance(values.length, nulls, share);
  }

  finish(): Column {
    const { length } = this;
    const nulls = this.nulls();
    if (this.#words) return longColumn(this.type, limbsFrom(this.#words.finish(2 * length) as Int32Array, 2), nulls);
    if (this.#boxed || length === 0) {
      return nulls ? workingColumn(this.type, this.#boxed ?? [], nulls) : columnOf(this.type, this.#boxed ?? []);
    }
    return { ...this.#shape(), length, values: this.#numbers.finish(length), nulls };
  }

  #needsWords(values: Float64Array | readonly Value[]): boolean {
    if (isNumberArray(values) || this.#boxed || exactRange(this.type).max > INT64.max) return false;
    return values.some((value) => typeof value === "bigint");
  }

  #addWords(values: Float64Array | readonly Value[], nulls: Uint8Array | undefined, share: number): void {
    if (!this.#words) {
      this.#words = new GrowingArray();
      this.#words.write(0, wordsOf(this.#numbers.finish(this.length), this.nulls()), WORD, 1);
    }
    this.#words.write(2 * this.length, wordsOf(values, nulls), WORD, share);
  }

  #shape(): Pick<Column, "type" | "bounds"> {
    return { type: this.type, bounds: isExact(this.type) ? orZero(this.#range) : undefined };
  }
}
