import { planCost } from "../../../logical/cost.ts";
import { estimateRows } from "../../../logical/estimates/index.ts";
import type { CteDefinition, LogicalNode, With } from "../../../logical/node.ts";
import { inputsOf, walkPlan } from "../../../logical/node-tree.ts";
import { foldTree } from "../../../logical/tree.ts";
import type { Work } from "../work.ts";

/**
 * From the plan that stores a CTE alone: what the CTE costs there, and what its copies would cost
 * at best, if each reader's filters and join keys went all the way down to the scans of its copy.
 */
export function storedAgainstCopies(work: Work, cte: CteDefinition): { stored: number; copies: number } {
  const needed = new Map<LogicalNode, number>();
  const producers: With[] = [];
  walkPlan(work.plan, (node) => {
    if (node.kind === "with" && node.cte === cte) producers.push(node);
    const scan = node.kind === "filter" ? node.input : node;
    if (scan.kind !== "cteScan" || scan.cte !== cte || needed.has(scan)) return;
    needed.set(scan, (work.neededOf(scan) * estimateRows(node)) / Math.max(1, estimateRows(scan)));
  });
  if (producers.length !== 1) return { stored: 1, copies: 0 };
  const [producer] = producers;
  const body = work.costOf(producer.body.plan);
  const scans = Math.min(body, leastScanning(producer.body.plan));
  const result = { stored: work.costOf(producer) - work.costOf(producer.input), copies: 0 };
  for (const [scan, share] of needed) {
    result.stored += work.costOf(scan);
    result.copies += scans + (body - scans) * share;
  }
  return result;
}

/** A reader's filter may rule out all branches of a union but one. */
function leastScanning(plan: LogicalNode): number {
  return foldTree<LogicalNode, number>(plan, inputsOf, (node, inputs) => {
    if (inputs.length === 0) return planCost(node);
    return inputs.reduce((a, b) => (node.kind === "setOperation" ? Math.min(a, b) : a + b));
  });
}
