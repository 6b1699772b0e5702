import { estimateRows } from "../../logical/estimates/index.ts";
import type { ColumnRef, Expression } from "../../logical/expression.ts";
import { outputOf } from "../../logical/node-tree.ts";
import type { PhysicalNode, Sort } from "../../physical/node.ts";
import { type Binding, isUnwritten, type Row } from "../codegen/row.ts";
import { written } from "../codegen/unwritten.ts";
import { type Demand, demanded, demandFor } from "../demand.ts";
import { materializeWith } from "../pipeline/drive.ts";
import type { Run } from "../run.ts";
import { LeadingTexts } from "../runtime/leading-texts.ts";
import { concatenateRelations, type Relation, slice, take, type Vector, vectorOf } from "../runtime/relation.ts";
import type { Task } from "../runtime/task.ts";
import { firstRows, isFew } from "../runtime/top-candidates.ts";

/** The bytes assumed for sorting a row, with room for the estimate to be wrong. */
const BYTES_PER_ROW = 64;
const ROWS_BETWEEN_DROPS = 1 << 17;

/** Sorts row numbers; a TopK puts only as many in order as it keeps. */
export async function sort(run: Run, node: Sort, demand: Demand): Promise<Relation> {
  const { logical, input } = node;
  const { offset, count } = logical.kind === "topK" ? logical : { offset: 0, count: Number.POSITIVE_INFINITY };
  const keys = logical.keys.map((key) => key.expression);
  const mayNotFit = logical.kind === "topK" && estimateRows(input.logical) * BYTES_PER_ROW > run.memory.limit;
  const { relation, values } =
    mayNotFit && keys.every((key) => key.kind === "column")
      ? await leadingRows(run, node, demandFor(keys, demand), keys, offset + count)
      : await materializeWith(run, input, demand, node, keys, screenFor(node, offset + count));
  return slice(await firstInOrder(run, node, relation, values, offset + count), offset, offset + count);
}

/** For a top few by a computed text, whose strings would cost more to store than to make. */
function screenFor({ logical, input }: Sort, keep: number): ((row: Row, keys: readonly Binding[]) => void) | undefined {
  const [first] = logical.keys;
  if (first?.expression.type.kind !== "varchar" || !isFew(keep, estimateRows(input.logical))) return undefined;
  if (!isComputed(first.expression, input)) return undefined;
  return (row, [key]) => {
    const { kernel } = row;
    const text = row.loadUnlessText(key);
    if (!isUnwritten(text) && text.coded) return;
    const leading = kernel.argument(new LeadingTexts(keep, first.descending), "leading");
    kernel.enclose(() => {
      if (text.isNull) kernel.open(`if (!${text.isNull})`);
      if (isUnwritten(text)) kernel.line(`if (!${leading}.mayAdmit(${written(kernel, text)})) continue;`);
      kernel.line(`if (!${leading}.admits(${row.load(text).value})) continue;`);
    });
  };
}

function isComputed(key: Expression, input: PhysicalNode): boolean {
  if (key.kind !== "column") return true;
  const item = input.kind === "project" && input.logical.items.find(({ column }) => column.id === key.id);
  return item ? item.expression.kind !== "column" : false;
}

function firstInOrder(
  run: Run,
  node: Sort,
  relation: Relation,
  values: readonly Vector[],
  count: number,
): Promise<Relation> {
  const { keys } = node.logical;
  const account = run.accountOf(node);

  function* sorted(): Task<Relation> {
    const vectors = keys.map(({ descending, nullsFirst }, i) => ({ vector: values[i], descending, nullsFirst }));
    return take(relation, yield* firstRows(vectors, relation.length, count, account));
  }
  return run.complete(run.recorder.timing(node), sorted());
}

/** Takes the input in pieces, and every so often drops all but the first `count` rows. */
async function leadingRows(
  run: Run,
  node: Sort,
  demand: Demand,
  keys: readonly ColumnRef[],
  count: number,
): Promise<{ relation: Relation; values: Vector[] }> {
  const columns = demanded(demand, outputOf(node.input.logical));
  const valuesOf = (rows: Relation): Vector[] => keys.map((key) => vectorOf(rows, key));
  let pieces: Relation[] = [];
  let held = 0;
  for await (const piece of run.stream(node.input, demand)) {
    pieces.push(piece);
    held += piece.length;
    if (held < 2 * count + ROWS_BETWEEN_DROPS) continue;
    const rows = concatenateRelations(pieces, columns);
    const before = run.memory.scoped;
    pieces = [await firstInOrder(run, node, rows, valuesOf(rows), count)];
    run.memory.scoped = before;
    held = count;
  }
  const relation = concatenateRelations(pieces, columns);
  return { relation, values: valuesOf(relation) };
}
