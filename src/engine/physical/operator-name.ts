import { type BlockingJoin, keysOf, type PhysicalNode, type StreamingJoin } from "./node.ts";

const NAMES: Record<Exclude<PhysicalNode["kind"], "streamingJoin" | "blockingJoin">, string> = {
  scan: "Table scan",
  values: "Values",
  series: "Series",
  opaqueTable: "Table function",
  filter: "Filter",
  project: "Project",
  aggregate: "Hash aggregate",
  distinct: "Hash distinct",
  window: "Window",
  sort: "Sort",
  limit: "Limit",
  unionAll: "Union all",
  sequence: "Sequence",
  producer: "CTE producer",
  read: "CTE read",
  recursion: "Recursion",
  previousRound: "Previous round",
};

function joinName(join: StreamingJoin | BlockingJoin): string {
  const { type } = join.logical;
  const method = keysOf(join).length > 0 ? "Hash" : (join.range.low || join.range.high) && "Range";
  if (method) return type === "inner" ? `${method} join` : `${method} ${type} join`;
  if (type !== "inner") return `Loop ${type} join`;
  return join.residual.kind === "constant" ? "Cross product" : "Nested loop join";
}

/** What plans and error messages call an operator. */
export function operatorName(node: PhysicalNode): string {
  if (node.kind === "streamingJoin" || node.kind === "blockingJoin") return joinName(node);
  if (node.logical.kind === "topK") return "TopK";
  return node.kind === "aggregate" && node.logical.groups.length === 0 ? "Aggregate" : NAMES[node.kind];
}
