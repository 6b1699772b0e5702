import * as v from "valibot";
import type { PlanView } from "../engine/explain/views.ts";
import { foldTree } from "../engine/logical/tree.ts";
import { type Assembler, checked, type ForeignCte, type ForeignPlan, quantity, valueText } from "./assembler.ts";

const text = v.optional(v.string());

const nodeSchema = v.looseObject({
  "Node Type": v.string(),
  Plans: v.optional(v.array(v.unknown()), []),
  "Subplan Name": text,
  "CTE Name": text,
  "Relation Name": text,
  Alias: text,
  "Join Type": text,
  Strategy: text,
  "Plan Rows": v.optional(quantity),
  "Actual Rows": v.optional(quantity),
  "Actual Loops": v.optional(quantity),
});

const documentSchema = v.object({ Plan: v.unknown(), "Execution Time": v.optional(quantity) });

type Fields = v.InferOutput<typeof nodeSchema>;

/** The CTEs that a node can read, innermost first. PostgreSQL gives only their names, which may repeat. */
interface Scope {
  readonly cte: ForeignCte;
  readonly estimatedRows?: number;
  readonly outer?: Scope;
}

interface Part {
  readonly fields: Fields;
  /** The CTE whose body this is the top of. */
  readonly defines?: ForeignCte;
  /** The nearest CTE whose body it is in. */
  readonly within?: ForeignCte;
  scope?: Scope;
}

const DETAIL_FIELDS = [
  "Hash Cond",
  "Merge Cond",
  "Join Filter",
  "Group Key",
  "Sort Key",
  "Index Cond",
  "Filter",
  "Function Name",
  "Command",
];
const SHOWN_ELSEWHERE = new Set(["Node Type", "Plans", "Plan Rows", "Actual Rows", "Parent Relationship"]);
const AGGREGATES = new Map([
  ["Hashed", "HashAggregate"],
  ["Sorted", "GroupAggregate"],
  ["Mixed", "MixedAggregate"],
]);

export function readPostgresPlan(document: unknown, assembler: Assembler): ForeignPlan {
  const { Plan, "Execution Time": totalMs } = checked(documentSchema, document, "PostgreSQL");
  const root = { fields: checked(nodeSchema, Plan, "PostgreSQL") };
  const plan = foldTree<Part, PlanView>(
    root,
    (part) => partsBelow(part, assembler),
    (part, children) => viewOf(part, children, assembler),
  );
  return assembler.finish("PostgreSQL", plan, totalMs);
}

/** CTEs hang under the top node of their query level, and each can read those before it. */
function partsBelow(part: Part, assembler: Assembler): Part[] {
  const children = part.fields.Plans.map((child): Part => {
    const fields = checked(nodeSchema, child, "PostgreSQL");
    const name = fields["Subplan Name"];
    if (!name?.startsWith("CTE ")) return { fields, within: part.within };
    const defines = assembler.define(name.slice("CTE ".length), true);
    const { scope } = part;
    part.scope = { cte: defines, estimatedRows: fields["Plan Rows"], outer: scope };
    return { fields, defines, within: defines, scope };
  });
  return children.map((child) => (child.defines ? child : { ...child, scope: part.scope }));
}

function viewOf(part: Part, children: readonly PlanView[], assembler: Assembler): PlanView {
  const { fields, defines } = part;
  // Row counts are averages over the loops, and a node with no loops never ran.
  const loops = fields["Actual Loops"];
  const rows = loops && fields["Actual Rows"] !== undefined ? Math.round(loops * fields["Actual Rows"]) : undefined;
  const description = {
    operator: operatorOf(fields),
    detail: detailOf(fields),
    table: fields["Relation Name"],
    estimatedRows: (fields["Plan Rows"] ?? Number.NaN) * (loops || 1),
    properties: propertiesOf(fields),
    ...roleOf(part, assembler),
  };
  const inputs = children.filter((child) => child.cteRole !== "producer");
  const producers = children.filter((child) => child.cteRole === "producer");
  const view = assembler.sequence(producers, assembler.node(description, inputs, { rows }));
  return defines ? assembler.producer(defines, view) : view;
}

function roleOf({ fields, scope, within }: Part, assembler: Assembler): Partial<PlanView> {
  const type = fields["Node Type"];
  if (within && type === "Recursive Union") return assembler.roleIn(within, "recursion");
  if (within && type === "WorkTable Scan") return assembler.roleIn(within, "working");
  const cte = type === "CTE Scan" && cteRead(fields, scope);
  return cte ? assembler.roleIn(cte, "reader") : {};
}

/**
 * Two CTEs of one name can both be in scope. Recent releases call the second "name_1" where it is
 * defined, but not where it is read. Their estimates tell them apart.
 */
function cteRead(fields: Fields, innermost: Scope | undefined): ForeignCte | undefined {
  const candidates: Scope[] = [];
  for (let scope = innermost; scope; scope = scope.outer) {
    if ([scope.cte.name, scope.cte.name.replace(/_\d+$/, "")].includes(fields["CTE Name"] ?? ""))
      candidates.push(scope);
  }
  const likeness = ({ cte, estimatedRows }: Scope): number =>
    (estimatedRows === fields["Plan Rows"] ? 2 : 0) + (cte.name === fields["CTE Name"] ? 1 : 0);
  return candidates.sort((a, b) => likeness(b) - likeness(a))[0]?.cte;
}

/** As PostgreSQL's text format names it. */
function operatorOf({ "Node Type": type, "Join Type": join, Strategy: strategy = "" }: Fields): string {
  if (join && join !== "Inner") return `${type.replace(/ Join$/, "")} ${join} Join`;
  return (type === "Aggregate" && AGGREGATES.get(strategy)) || type;
}

function detailOf(fields: Fields): string {
  const source = fields["Relation Name"] ?? fields["CTE Name"];
  if (source !== undefined) return fields.Alias && fields.Alias !== source ? `${source} AS ${fields.Alias}` : source;
  const subplan = fields["Subplan Name"]?.replace(/^CTE .*/s, "") ?? "";
  const field = DETAIL_FIELDS.find((name) => fields[name] !== undefined);
  const detail = field ? valueText(fields[field], ", ").replace(/^\(([^()]*)\)$/, "$1") : subplan;
  return field === "Group Key" ? `by ${detail}` : detail;
}

function propertiesOf(fields: Fields): PlanView["properties"] {
  return Object.entries(fields)
    .filter(([label, value]) => value && !SHOWN_ELSEWHERE.has(label))
    .map(([label, value]) => ({
      label,
      value: valueText(value) + (label === "Actual Total Time" ? " ms a loop, its inputs included" : ""),
    }));
}
