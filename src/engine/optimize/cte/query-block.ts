import type { LogicalNode } from "../../logical/node.ts";
import { inputsOf } from "../../logical/node-tree.ts";
import { foldTree } from "../../logical/tree.ts";
import { firstOf, workOf } from "./facts.ts";
import { type Cte, type CteGraph, writtenReferences } from "./graph.ts";

/** MySQL and SQLite merge a body into its reader one SELECT at a time, so they judge only its outermost. */

/** The operators of the outermost SELECT, down to the top of its FROM clause. */
export function queryBlock(body: LogicalNode): LogicalNode[] {
  const block: LogicalNode[] = [];
  let belowSelectList = false;
  for (let node: LogicalNode | undefined = body; node; ) {
    if (belowSelectList && !["window", "filter", "aggregate", "values"].includes(node.kind)) break;
    block.push(node);
    belowSelectList ||= node.kind === "project";
    node = "input" in node ? node.input : undefined;
  }
  return block;
}

/** What keeps a block from being merged, worded to follow "its body". */
export function mergeObstacle(block: readonly LogicalNode[]): string | undefined {
  return firstOf(block, (node) => {
    if (node.kind === "values") return node === block[0] || node.columns.length === 0 ? "reads no table" : undefined;
    return node.kind === "sort" ? undefined : workOf(node);
  });
}

/** The tables that a block joins, where each CTE in `merged` brings that many of its own. */
export function tablesInBlock(plan: LogicalNode, graph: CteGraph, merged: ReadonlyMap<Cte, number>): number {
  const sources = (node: LogicalNode): readonly LogicalNode[] => (node.kind === "with" ? [node.input] : inputsOf(node));
  return foldTree<LogicalNode, number>(plan, sources, (node, inputs) => {
    const read = node.kind === "cteScan" ? graph.byId.get(node.id) : undefined;
    if (inputs.length === 0) return (read && merged.get(read)) ?? 1;
    return inputs.reduce((a, b) => (node.kind === "join" ? a + b : Math.max(a, b)));
  });
}

/**
 * The references to each CTE when every reference stands for a fresh parse of the body, whatever is
 * decided later. A nested CTE is a new one in each parse, so it is counted within one.
 */
export function expandedReferences(graph: CteGraph): (cte: Cte) => number {
  const counts = new Map<Cte, number>();
  const countOf = (cte: Cte): number => counts.get(cte) ?? 0;
  for (const cte of graph.bodiesFirst.toReversed()) {
    const written = new Set(writtenReferences(cte.references));
    for (const { holder } of cte.references.filter(({ scan }) => written.has(scan))) {
      let parses = 1;
      for (let body = holder; body && body !== cte.owner; body = body.owner) parses *= countOf(body);
      counts.set(cte, countOf(cte) + parses);
    }
  }
  return countOf;
}
