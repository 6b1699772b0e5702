import { storedBounds } from "../../catalog/column.ts";
import type { Bounds } from "../../types/value.ts";
import { bitmapOf } from "./bitmap.ts";
import { isWorthABitmap } from "./join-index.ts";
import type { KeyDomain } from "./key-domain.ts";
import type { Account } from "./memory.ts";
import type { Vector } from "./relation.ts";

const SAMPLE_ROWS = 96;
/** A wider stretch is assumed to hold a key, so that testing a zone stays cheaper than scanning it. */
const WIDEST_SEARCH = 1 << 16;

/** The whole numbers that a join's build side has in one key. It lets scans drop other rows early. */
export class KeySet {
  private constructor(
    readonly bounds: Bounds,
    /** Bit 0 stands for `bounds.min`. */
    readonly bits: Int32Array,
  ) {}

  static of({ coding, codes, size, nullCode }: KeyDomain, account: Account): KeySet | undefined {
    if (coding.kind !== "range" || nullCode >= 0 || !isWorthABitmap(size, codes.length)) return undefined;
    return new KeySet(coding.bounds, bitmapOf(codes, size, account));
  }

  has(value: number): boolean {
    const bit = value - this.bounds.min;
    return bit >= 0 && value <= this.bounds.max && ((this.bits[bit >>> 5] >>> bit) & 1) === 1;
  }

  mayHaveWithin(min: number, max: number): boolean {
    const from = Math.max(min, this.bounds.min) - this.bounds.min;
    const to = Math.min(max, this.bounds.max) - this.bounds.min;
    if (from > to) return false;
    if (to - from > WIDEST_SEARCH) return true;
    for (let word = from >>> 5; word <= to >>> 5; word++) if (this.bits[word] !== 0) return true;
    return false;
  }

  /** The same set in a bitmap that reaches over `range`, so that values in it need no range check. */
  covering(range: Bounds): KeySet {
    const before = Math.max(0, Math.ceil((this.bounds.min - range.min) / 32));
    const bounds = { min: this.bounds.min - 32 * before, max: Math.max(range.max, this.bounds.max) };
    if (!isWorthABitmap(bounds.max - bounds.min, 0)) return this;
    const bits = new Int32Array(((bounds.max - bounds.min) >>> 5) + 2);
    bits.set(this.bits, before);
    return new KeySet(bounds, bits);
  }

  /** The share of a vector's rows that are in the set, from a sample. */
  shareOf({ column, rows }: Vector, length: number): number {
    if (!storedBounds(column)) return 1;
    let found = 0;
    for (let i = 0; i < SAMPLE_ROWS; i++) {
      const position = Math.floor(((i * 0.6180339887) % 1) * length);
      const row = rows ? rows[position] : position;
      if (row >= 0 && !column.nulls?.[row] && this.has(column.values[row] as number)) found++;
    }
    return found / SAMPLE_ROWS;
  }
}
