import type { CteId, LogicalNode, Query, With } from "../logical/node.ts";
import { inputsOf, mapPlan, walkPlan } from "../logical/node-tree.ts";
import { freeCtes, isVolatilePlan } from "../logical/properties.ts";
import { foldTree } from "../logical/tree.ts";
import { planJoin, type Varies } from "./joins.ts";
import type { PhysicalNode, PhysicalPlan, Producer, Sequence } from "./node.ts";
import { lowerSetOperation } from "./set-operations.ts";

/** Chooses an operator for each node of an optimized plan. */
export function planPhysical({ plan, columns, ids }: Query): PhysicalPlan {
  const lowered = mapPlan(plan, (node) => (node.kind === "setOperation" ? lowerSetOperation(node, ids) : node));
  const planner = new Planner(variesByRound(lowered));
  const root = foldTree<LogicalNode, PhysicalNode>(lowered, inputsOf, (node, inputs) => planner.plan(node, inputs));
  return { root, columns };
}

function variesByRound(root: LogicalNode): Varies {
  const varying = new Set<CteId>();
  const varies: Varies = (plan) =>
    varying.size > 0 && (isVolatilePlan(plan) || [...freeCtes(plan)].some((id) => varying.has(id)));
  walkPlan(root, (node) => {
    if (node.kind === "recursion" || (node.kind === "with" && varies(node.body.plan))) varying.add(node.id);
  });
  return varies;
}

class Planner {
  #count = 0;
  readonly #reads = new Map<CteId, number>();

  constructor(readonly varies: Varies) {}

  plan(logical: LogicalNode, inputs: readonly PhysicalNode[]): PhysicalNode {
    const id = this.#count++;
    const [input] = inputs;
    switch (logical.kind) {
      case "join":
        return planJoin(id, logical, inputs, this.varies);
      case "topK":
        return { kind: "sort", id, logical, input };
      case "setOperation":
        return { kind: "unionAll", id, logical, inputs };
      case "with":
        return this.#planSequence(id, logical, inputs);
      case "cteScan":
        this.#reads.set(logical.id, (this.#reads.get(logical.id) ?? 0) + 1);
        return { kind: "read", id, logical };
      case "workingScan":
        return { kind: "previousRound", id, logical };
      case "recursion":
        for (const cte of freeCtes(logical.step.plan)) this.#reads.set(cte, Number.POSITIVE_INFINITY);
        return { kind: "recursion", id, logical, seed: inputs[0], step: inputs[1] };
      default:
        // Each of the others has one operator, of the same name.
        return { kind: logical.kind, id, logical, input } as PhysicalNode;
    }
  }

  #planSequence(id: number, logical: With, [body, rest]: readonly PhysicalNode[]): Sequence {
    const producer: Producer = { kind: "producer", id, logical, input: body, reads: this.#reads.get(logical.id) ?? 0 };
    if (rest.kind === "sequence") return { ...rest, logical, producers: [producer, ...rest.producers] };
    return { kind: "sequence", id: this.#count++, logical, producers: [producer], input: rest };
  }
}
