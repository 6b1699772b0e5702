import { bytesOfColumn } from "../../catalog/column-ops.ts";
import type { ColumnRef } from "../../logical/expression.ts";
import type { PhysicalNode } from "../../physical/node.ts";
import type { Run, Stream } from "../run.ts";
import { bytesToFlatten, concatenateRelations, type Relation, type Vector, vectorOf } from "../runtime/relation.ts";

/** Tiny pieces, such as the rounds of a long recursion, are merged this many at a time. */
const PIECES_PER_MERGE = 256;

/** All of a stream as one relation. */
export async function joinPieces(
  run: Run,
  node: PhysicalNode,
  stream: Stream,
  columns: readonly ColumnRef[],
): Promise<Relation> {
  const account = run.accountOf(node);
  const join = (parts: readonly Relation[]): Relation =>
    parts.length === 1 ? parts[0] : run.timed(run.recorder.timing(node), () => concatenateRelations(parts, columns));
  const merged: Relation[] = [];
  let recent: Relation[] = [];
  for await (const piece of stream) {
    for (const column of columns) account(bytesToKeep(vectorOf(piece, column)));
    if (recent.push(piece) < PIECES_PER_MERGE) continue;
    merged.push(join(recent));
    recent = [];
  }
  return join([...merged, ...recent]);
}

/** A piece's own strings were counted only while it was being made. */
function bytesToKeep(vector: Vector): number {
  return vector.rows || vector.column.layout ? bytesToFlatten(vector) : bytesOfColumn(vector.column);
}
