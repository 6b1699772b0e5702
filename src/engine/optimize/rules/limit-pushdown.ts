import type { Limit, LogicalNode } from "../../logical/node.ts";
import { defineRule } from "../rule.ts";

/**
 * Moves a limit below projections, so that dropped rows are never computed and it can meet a sort.
 *
 *   Limit 10            Project a + b
 *     Project a + b  ->   Limit 10
 */
export const limitPushdown = defineRule({
  name: "limit_pushdown",
  summary: "Apply LIMIT before computing the select list",
  rewrite: (node) => (node.kind === "limit" && node.input.kind === "project" ? sunk(node, node.input) : node),
});

function sunk(limit: Limit, input: LogicalNode): LogicalNode {
  return input.kind === "project" ? { ...input, input: sunk(limit, input.input) } : { ...limit, input };
}
