import { type Column, holdsNumbers, valueAt } from "../../catalog/column.ts";
import { copyNumbers } from "../../catalog/column-ops.ts";
import type { Expression, SortKey } from "../../logical/expression.ts";
import type { Value } from "../../types/value.ts";
import { scratch } from "../runtime/scratch.ts";

export type Reader = (row: number) => Value;

/** Numbers are all read from one kind of array, so that the reader is the same quick one for every column. */
export function readerFor(column: Column): Reader {
  if (!holdsNumbers(column)) return (row) => valueAt(column, row);
  const { values, nulls } = column;
  const numbers =
    values instanceof Float64Array ? values : copyNumbers(scratch(Float64Array, values.length), values, 0);
  return (row) => (nulls !== undefined && nulls[row] === 1 ? null : numbers[row]);
}

/** The input of a window operator in order, divided into partitions and those into groups of peers. */
export class SortedRows {
  /** The first row of each partition, and then the number of rows. */
  readonly partitionStarts: Int32Array;
  #peers: { readonly groupStarts: Int32Array; readonly groupOfRow: Int32Array } | undefined;

  constructor(
    readonly length: number,
    readonly ties: Uint16Array,
    readonly partitionKeys: number,
    readonly orderBy: readonly SortKey[],
    readonly readerOf: (expression: Expression) => Reader,
  ) {
    this.partitionStarts = partitionKeys > 0 ? startsOfRuns(ties, partitionKeys) : Int32Array.of(0, length);
  }

  /** The same for the groups of peers. */
  get groupStarts(): Int32Array {
    return (this.#peers ?? this.#findPeers()).groupStarts;
  }

  get groupOfRow(): Int32Array {
    return (this.#peers ?? this.#findPeers()).groupOfRow;
  }

  #findPeers(): { groupStarts: Int32Array; groupOfRow: Int32Array } {
    const groupStarts = startsOfRuns(this.ties, this.partitionKeys + this.orderBy.length);
    const groupOfRow = scratch(Int32Array, this.length);
    for (let row = 0, group = 0; row < groupOfRow.length; row++) {
      if (row === groupStarts[group + 1]) group++;
      groupOfRow[row] = group;
    }
    this.#peers = { groupStarts, groupOfRow };
    return this.#peers;
  }

  peerStart(row: number): number {
    return this.groupStarts[this.groupOfRow[row]];
  }

  peerEnd(row: number): number {
    return this.groupStarts[this.groupOfRow[row] + 1];
  }
}

/** Where the first `keys` keys change. */
function startsOfRuns(ties: Uint16Array, keys: number): Int32Array {
  const starts = scratch(Int32Array, ties.length + 1);
  let count = 0;
  for (let row = 0; row < ties.length; row++) if (row === 0 || ties[row] < keys) starts[count++] = row;
  starts[count] = ties.length;
  return starts.subarray(0, count + 1);
}
