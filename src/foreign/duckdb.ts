import * as v from "valibot";
import type { PlanView } from "../engine/explain/views.ts";
import { foldTree } from "../engine/logical/tree.ts";
import {
  type Assembler,
  checked,
  type ForeignCte,
  type ForeignPlan,
  quantity,
  refusal,
  valueText,
} from "./assembler.ts";

/** EXPLAIN gives a `name`, and EXPLAIN ANALYZE an `operator_name` with measurements. */
const nodeSchema = v.object({
  name: v.optional(v.string()),
  operator_name: v.optional(v.string()),
  operator_type: v.optional(v.string()),
  operator_cardinality: v.optional(quantity),
  operator_timing: v.optional(quantity),
  latency: v.optional(quantity),
  extra_info: v.optional(v.record(v.string(), v.unknown()), {}),
  children: v.array(v.unknown()),
});

type Fields = v.InferOutput<typeof nodeSchema>;

const DETAIL_FIELDS = [
  "Conditions",
  "Condition",
  "Table",
  "Function",
  "Expression",
  "Order By",
  "Groups",
  "Aggregates",
  "Projections",
];
const OPERATORS = new Map([
  ["CTE_SCAN", "CTE scan"],
  ["REC_CTE", "Recursive CTE"],
  ["REC_CTE_SCAN", "Recursive CTE scan"],
  ["TOP_N", "Top N"],
]);

const fieldsOf = (node: unknown): Fields => checked(nodeSchema, node, "DuckDB");
const nameOf = (node: Fields): string | undefined => (node.name ?? node.operator_name ?? node.operator_type)?.trim();
const infoOf = (node: Fields, field: string): string => valueText(node.extra_info[field], ", ");

export function readDuckDbPlan(document: unknown, assembler: Assembler): ForeignPlan {
  const top = fieldsOf(document);
  let root = top;
  // A profile wraps the plan in a record of the query, and in the EXPLAIN_ANALYZE operator.
  while ((nameOf(root) ?? "EXPLAIN_ANALYZE") === "EXPLAIN_ANALYZE" && root.children.length === 1) {
    root = fieldsOf(root.children[0]);
  }
  const ctes = new Map<string, ForeignCte>();
  const inputsOf = (node: Fields): Fields[] => {
    const name = nameOf(node);
    if (name === "CTE" || name === "REC_CTE") {
      ctes.set(infoOf(node, "Table Index"), assembler.define(infoOf(node, "CTE Name") || "CTE", name === "CTE"));
    }
    return node.children.map(fieldsOf);
  };
  const plan = foldTree<Fields, PlanView>(root, inputsOf, (node, inputs) => viewOf(node, inputs, ctes, assembler));
  return assembler.finish("DuckDB", plan, top.latency ? top.latency * 1000 : undefined);
}

const ROLES = new Map<string, PlanView["cteRole"]>([
  ["CTE_SCAN", "reader"],
  ["REC_CTE", "recursion"],
  ["REC_CTE_SCAN", "working"],
]);

function viewOf(
  node: Fields,
  inputs: PlanView[],
  ctes: ReadonlyMap<string, ForeignCte>,
  assembler: Assembler,
): PlanView {
  const name = nameOf(node);
  if (!name) throw refusal('This is not a whole DuckDB plan: a node has no "name"');
  const ms = node.operator_timing === undefined ? undefined : node.operator_timing * 1000;
  const cte = ctes.get(infoOf(node, "CTE Index") || infoOf(node, "Table Index"));
  if (name === "CTE" && cte && inputs.length === 2) {
    return assembler.sequence([assembler.producer(cte, inputs[0], ms)], inputs[1]);
  }
  const role = cte && ROLES.has(name) ? assembler.roleIn(cte, ROLES.get(name)) : {};
  const estimate = Number.parseFloat(infoOf(node, "Estimated Cardinality"));
  const description = {
    operator: operatorOf(name, infoOf(node, "Join Type")),
    detail: role.cte ?? detailOf(node),
    table: infoOf(node, "Table") || undefined,
    estimatedRows: estimate >= 0 ? estimate : Number.NaN,
    properties: Object.entries(node.extra_info)
      .map(([label, value]) => ({ label, value: valueText(value) }))
      .filter(({ label, value }) => value && label !== "Estimated Cardinality"),
    ...role,
  };
  return assembler.node(description, inputs, { rows: node.operator_cardinality, ms });
}

function operatorOf(name: string, joinType: string): string {
  const kind = joinType && joinType !== "INNER" && name === "HASH_JOIN" ? `HASH_${joinType}_JOIN` : name;
  return OPERATORS.get(name) ?? kind.charAt(0) + kind.slice(1).toLowerCase().replaceAll("_", " ");
}

function detailOf(node: Fields): string {
  const field = DETAIL_FIELDS.find((name) => infoOf(node, name));
  const detail = field ? infoOf(node, field).replaceAll("__internal_", "") : "";
  return field === "Groups" ? `by ${detail}` : detail;
}
