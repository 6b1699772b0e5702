import { conjuncts } from "./build.ts";
import { estimateRows } from "./estimates/index.ts";
import { denseKeyOf } from "./join-sides.ts";
import type { LogicalNode } from "./node.ts";
import { inputsOf, planProperty } from "./node-tree.ts";

/** The work for one row, in hash probes. */
export const PER_ROW = { scan: 0.1, read: 0.25, compute: 0.2, store: 1, build: 3, group: 1.5, newGroup: 4, sort: 8 };
/** Generating and starting a pipeline. */
const PER_PIPELINE = 200;

export function joinCost(left: number, right: number, output: number, hasKeys: boolean): number {
  const matching = hasKeys ? Math.max(left, right) : left * right;
  return PER_ROW.build * Math.min(left, right) + matching + output;
}

function ownCost(node: LogicalNode): number {
  const [input, other] = inputsOf(node).map(estimateRows);
  const output = estimateRows(node);
  switch (node.kind) {
    case "scan":
      return PER_PIPELINE + PER_ROW.scan * output;
    case "cteScan":
    case "workingScan":
    case "values":
    case "series":
      return PER_PIPELINE + PER_ROW.read * output;
    case "join": {
      if (denseKeyOf(node.right, node)) return input + output;
      if (node.type === "inner" && denseKeyOf(node.left, node)) return other + output;
      const hasKeys = node.mark !== undefined || conjuncts(node.condition).some((test) => test.kind === "comparison");
      return joinCost(input, other, output, hasKeys);
    }
    case "aggregate":
    case "distinct":
      return PER_PIPELINE + PER_ROW.group * input + PER_ROW.newGroup * output;
    case "sort":
    case "window":
      return PER_ROW.sort * input;
    case "with":
    case "topK":
      return PER_ROW.store * input;
    case "setOperation":
    case "recursion":
      return (node.all ? PER_ROW.store : PER_ROW.newGroup) * output;
    default:
      return PER_ROW.compute * input;
  }
}

/** The work of a plan whose estimates are linked. The body of a `with` counts once. */
export const planCost = planProperty<number>((node, inputs) => inputs.reduce((sum, cost) => sum + cost, ownCost(node)));
