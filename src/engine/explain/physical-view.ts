import { conjuncts } from "../logical/build.ts";
import { estimateRows } from "../logical/estimates/index.ts";
import { outputOf } from "../logical/node-tree.ts";
import {
  type BlockingJoin,
  childrenOf,
  type PhysicalNode,
  type PhysicalPlan,
  type StreamingJoin,
} from "../physical/node.ts";
import { operatorName } from "../physical/operator-name.ts";
import { describeNode, propertiesOf } from "./describe-node.ts";
import { expressionText, listText } from "./expression-text.ts";
import { buildView, type ViewDraft } from "./view-builder.ts";
import type { PlanView } from "./views.ts";

/** A join's first child is its probe side, and its second the side that it indexes. */
export function physicalView({ root }: PhysicalPlan): PlanView {
  return buildView(root, childrenOf, draftOf);
}

function draftOf(node: PhysicalNode): ViewDraft {
  const { id, logical } = node;
  const { origin } = logical;
  const operator = operatorName(node);
  if (node.kind === "producer") {
    const { plan, columns } = node.logical.body;
    return { ...describeNode(logical), id, operator, origin, columns, estimatedRows: estimateRows(plan) };
  }
  const facts = { id, operator, origin, columns: outputOf(logical), estimatedRows: estimateRows(logical) };
  if (node.kind === "sequence") {
    const detail = listText(node.producers, (producer) => producer.logical.cte.name);
    const properties = propertiesOf({ Order: "Each producer runs when its rows are first read" });
    return { ...facts, detail, properties, cteRole: "sequence", origin: { spans: [], copies: origin.copies } };
  }
  const description = describeNode(logical);
  if (node.kind === "values") return { ...facts, ...description };
  if (node.kind !== "streamingJoin" && node.kind !== "blockingJoin") return { ...description, ...facts };
  return { ...description, ...facts, properties: [...description.properties, ...joinProperties(node)] };
}

function joinProperties(join: StreamingJoin | BlockingJoin): PlanView["properties"] {
  const hasResidual = join.keys.length > 0 && conjuncts(join.residual).length > 0;
  return propertiesOf({
    "Probe keys": listText(join.keys, (key) => expressionText(key.probe)),
    "Build keys": listText(join.keys, (key) => expressionText(key.build)),
    "Checked for each match": hasResidual ? expressionText(join.residual) : undefined,
    "Build side": `The second input${join.kind === "blockingJoin" ? ", whose rows are given once all probes are done" : ""}`,
    Rounds: join.reusesBuild ? "Built once for all rounds of the recursion" : undefined,
  });
}
