/** Layouts for a join's build side that pay when each of its rows is read many times. */

import { type Column, isNumberArray, storageOf } from "../../catalog/column.ts";
import { withDictionary } from "../../catalog/column-builder.ts";
import { bytesOfColumn } from "../../catalog/column-ops.ts";
import { isText } from "../../types/sql-type.ts";
import type { Chains } from "./join-index.ts";
import { keyCodesOf } from "./key-codes.ts";
import type { Account } from "./memory.ts";
import { bytesToFlatten, flatten, type Relation, take, type Vector } from "./relation.ts";
import { scratch } from "./scratch.ts";

const MOST_CODED_ROWS = 1 << 11;
const MOST_CODED_BYTES = 1 << 18;
/** Fewer rows stay in the cache, in whatever order. */
const FEWEST_CLUSTERED_ROWS = 1 << 15;
const FEWEST_READS_PER_ROW = 3;

function mapVectors({ length, vectors }: Relation, map: (vector: Vector) => Vector): Relation {
  return { length, vectors: new Map(Array.from(vectors, ([id, vector]) => [id, map(vector)])) };
}

/** With dictionaries, so that what is computed from one of a few texts, such as a pattern, is computed once for each. */
export function withTextsCoded(relation: Relation): Relation {
  const isFewTexts = (column: Column): boolean =>
    isText(column.type) &&
    !column.dictionary &&
    column.length <= MOST_CODED_ROWS &&
    bytesOfColumn(column) <= MOST_CODED_BYTES;
  return mapVectors(relation, (vector) =>
    isFewTexts(vector.column) ? { ...vector, column: withDictionary(vector.column) } : vector,
  );
}

/** Puts the rows of each chain side by side, if so many probes would otherwise keep missing the cache. */
export function clustered<Index extends Chains>(
  relation: Relation,
  index: Index,
  probes: number,
  account: Account,
): { relation: Relation; index: Index } {
  const { heads, next } = index;
  if (!heads || !next || relation.length < FEWEST_CLUSTERED_ROWS) return { relation, index };
  // The mean length of a chain is at least the rows for each slot.
  if (probes / heads.length < FEWEST_READS_PER_ROW) return { relation, index };
  account(12 * relation.length + 4 * heads.length);
  const [order, following, lengths] = [0, 1, 2].map(() => scratch(Int32Array, relation.length));
  const starts = scratch(Int32Array, heads.length);
  let count = 0;
  for (let slot = 0; slot < heads.length; slot++) {
    const start = count;
    for (let row = heads[slot] - 1; row >= 0; row = next[row]) order[count++] = row;
    for (let at = start; at < count; at++) {
      following[at] = at + 1 < count ? at + 1 : -1;
      lengths[at] = count - at;
    }
    starts[slot] = count > start ? start + 1 : 0;
  }
  const copied = (vector: Vector): Vector => {
    if (!isNumberArray(storageOf(vector.column)) || keyCodesOf(vector.column)) return vector;
    account(bytesToFlatten(vector));
    return { column: flatten(vector) };
  };
  return {
    relation: mapVectors(take(relation, order.subarray(0, count)), copied),
    index: { ...index, heads: starts, next: following, lengths },
  };
}
