import type { ColumnRef } from "../../logical/expression.ts";
import type { PhysicalNode } from "../../physical/node.ts";
import type { Run, Stream } from "../run.ts";
import { bytesToFlatten, concatenateRelations, type Relation, vectorOf } from "../runtime/relation.ts";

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
    account(columns.reduce((bytes, column) => bytes + bytesToFlatten(vectorOf(piece, column)), 0));
    if (recent.push(piece) < PIECES_PER_MERGE) continue;
    merged.push(join(recent));
    recent = [];
  }
  return join([...merged, ...recent]);
}
