import type { Partition } from "../../functions/definition.ts";
import type { WindowCall } from "../../logical/expression.ts";
import type { Value } from "../../types/value.ts";
import { scratch } from "../runtime/scratch.ts";
import type { FrameFinder } from "./frames.ts";
import type { Reader, SortedRows } from "./sorted-rows.ts";

/** The rows that count, which under IGNORE NULLS are those with a value. */
interface Counted {
  /** How many come before the row. */
  before(row: number): number;
  nth(n: number): number;
}

const EVERY_ROW: Counted = { before: (row) => row, nth: (n) => n };

function rowsWithValues(length: number, read: Reader): Counted {
  const before = scratch(Int32Array, length + 1);
  const rows = scratch(Int32Array, length);
  for (let row = 0; row < length; row++) {
    rows[before[row]] = row;
    before[row + 1] = before[row] + (read(row) === null ? 0 : 1);
  }
  return { before: (row) => before[row], nth: (n) => rows[n] };
}

/** Shows a window function the partition under way, with its rows counted from 0. */
export class PartitionView implements Partition {
  readonly #arguments: readonly Reader[];
  readonly #counted: Counted;

  constructor(
    readonly rows: SortedRows,
    readonly frames: FrameFinder,
    call: WindowCall,
    args: readonly Reader[],
  ) {
    this.#arguments = args;
    this.#counted = call.ignoreNulls ? rowsWithValues(rows.length, this.#arguments[0]) : EVERY_ROW;
  }

  get #first(): number {
    return this.frames.partition.from;
  }

  get length(): number {
    return this.frames.partition.to - this.#first;
  }

  argument(index: number, row: number): Value {
    return this.#arguments[index](this.#first + row);
  }

  peerStart(row: number): number {
    return this.rows.peerStart(this.#first + row) - this.#first;
  }

  peerEnd(row: number): number {
    return this.rows.peerEnd(this.#first + row) - this.#first;
  }

  peerGroup(row: number): number {
    return this.rows.groupOfRow[this.#first + row] - this.rows.groupOfRow[this.#first];
  }

  nthInFrame(row: number, n: number): number {
    const counted = this.#counted;
    const { ranges } = this.frames;
    const count = this.frames.find(this.#first + row);
    let remaining = n < 0 ? -n - 1 : n;
    for (let i = 0; i < count; i++) {
      const range = 2 * (n < 0 ? count - 1 - i : i);
      const start = counted.before(ranges[range]);
      const end = counted.before(ranges[range + 1]);
      if (remaining < end - start) return counted.nth(n < 0 ? end - 1 - remaining : start + remaining) - this.#first;
      remaining -= end - start;
    }
    return -1;
  }

  shifted(row: number, offset: number): number {
    if (offset === 0) return row;
    const counted = this.#counted;
    const { from, to } = this.frames.partition;
    const n = offset < 0 ? counted.before(from + row) + offset : counted.before(from + row + 1) + offset - 1;
    return n >= counted.before(from) && n < counted.before(to) ? counted.nth(n) - from : -1;
  }
}
