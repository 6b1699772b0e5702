import { and, compare } from "../../logical/build.ts";
import type { Join, LogicalNode } from "../../logical/node.ts";
import { withInputs } from "../../logical/node-tree.ts";
import { mergeOrigins } from "../../logical/origin.ts";
import { type Condition, filterOver } from "../conditions.ts";
import type { JoinGraph, Member } from "./join-graph.ts";
import type { JoinOrder } from "./search.ts";

interface Joined {
  readonly plan: LogicalNode;
  readonly inputs: ReadonlySet<number>;
}

/** The joins of the graph in the given order. `written` is the top of the run as it was, which stays if it has that order. */
export function buildJoins(graph: JoinGraph, order: JoinOrder, written: Join): LogicalNode {
  const unchanged = asWritten(graph, order, written, { next: 0 });
  if (unchanged) return unchanged;
  const pending = new Set(graph.residuals);
  const build = (part: JoinOrder): Joined => {
    if (typeof part === "number") return { plan: graph.inputs[part], inputs: new Set([part]) };
    const [left, right] = part.map(build);
    const inputs = new Set([...left.inputs, ...right.inputs]);
    const residuals = [...pending].filter(
      (residual) => residual.inputs.every((input) => inputs.has(input)) && pending.delete(residual),
    );
    const conditions = [...graph.equalSets.flatMap((members) => equalities(members, left, right)), ...residuals];
    const origin = conditions
      .map(({ from }) => from.origin)
      .reduce(mergeOrigins, conditions[0]?.from.origin ?? written.origin);
    const condition = and(conditions.map(({ test }) => test));
    return { inputs, plan: { kind: "join", type: "inner", origin, left: left.plan, right: right.plan, condition } };
  };
  return filterOver(build(order).plan, graph.guarded);
}

/** A side that is itself a join has already made its members equal, so one of them speaks for all. */
function equalities(members: readonly Member[], left: Joined, right: Joined): Condition[] {
  const [ofLeft, ofRight] = [left, right].map(({ inputs }) => {
    const own = members.filter((member) => inputs.has(member.input));
    return own.some((member) => member.input !== own[0].input) ? own.slice(0, 1) : own;
  });
  if (ofLeft.length === 0 || ofRight.length === 0) return [];
  const equal = (a: Member, b: Member): Condition => ({ test: compare("=", a.expression, b.expression), from: b.from });
  return [
    ...ofLeft.map((member) => equal(member, ofRight[0])),
    ...ofRight.slice(1).map((member) => equal(ofLeft[0], member)),
  ];
}

/** The written joins over the graph's inputs, if they are in this order and none is a needless cross join. */
function asWritten(
  graph: JoinGraph,
  order: JoinOrder,
  node: LogicalNode,
  seen: { next: number },
): LogicalNode | undefined {
  const isInput = graph.writtenInputs[seen.next] === node;
  if (typeof order === "number") return isInput && order === seen.next++ ? graph.inputs[order] : undefined;
  if (isInput || node.kind !== "join") return undefined;
  const left = asWritten(graph, order[0], node.left, seen);
  const right = node.condition.kind !== "constant" && left && asWritten(graph, order[1], node.right, seen);
  return right ? withInputs(node, [left, right]) : undefined;
}
