import type { LogicalNode } from "../../../logical/node.ts";
import { expressionsOf, nestedPlansOf } from "../../../logical/node-expressions.ts";
import { freeColumns, readsAny } from "../../../logical/properties.ts";
import { foldTree } from "../../../logical/tree.ts";
import { allOperators, type CteGraph, isView, nodesWithin, subplansOf } from "../graph.ts";

/**
 * Before it decides any CTE, DuckDB pushes the outer row down through each correlated subquery, as
 * far as anything depends on it. These are the nodes that it passes. A limit among them becomes a
 * window function, and one just below them gets a join above it.
 */
export function decorrelatedNodes(graph: CteGraph): Set<LogicalNode> {
  const subqueries = allOperators(graph)
    .flatMap(subplansOf)
    .filter((plan) => freeColumns(plan).size > 0);
  const enclosed = nodesWithin(subqueries);
  return new Set(subqueries.flatMap((plan) => dependentNodes(plan, graph, enclosed)));
}

/** A recursion counts as dependent, and so does a read of any CTE that no correlated subquery has `enclosed`. */
function dependentNodes(subquery: LogicalNode, { byId }: CteGraph, enclosed: ReadonlySet<LogicalNode>): LogicalNode[] {
  const outerRow = freeColumns(subquery);
  const depends = new Map<LogicalNode, boolean>();
  const dependsItself = (node: LogicalNode): boolean => {
    const read = node.kind === "cteScan" ? byId.get(node.id) : undefined;
    if (read) return depends.get(read.node.body.plan) ?? !(isView(read) || enclosed.has(read.node));
    return node.kind === "workingScan" || expressionsOf(node).some((expression) => readsAny(expression, outerRow));
  };
  foldTree<LogicalNode, boolean>(subquery, nestedPlansOf, (node, parts) => {
    const dependent = parts.includes(true) || dependsItself(node);
    depends.set(node, dependent);
    return dependent;
  });
  return [...depends.keys()].filter((node) => depends.get(node));
}
