import { conjuncts, soleBranch } from "../../logical/build.ts";
import type { Expression } from "../../logical/expression.ts";
import type { Join, LogicalNode } from "../../logical/node.ts";
import { outputOf } from "../../logical/node-tree.ts";
import { alwaysNullColumns, rejectsNulls } from "../../logical/nullability.ts";
import { canFail } from "../../logical/properties.ts";
import { defineRule } from "../rule.ts";

/**
 * Removes the parts of a plan that can give no row.
 *
 *   Join                   Empty
 *     Scan a          ->
 *     Filter false, b
 */
export const emptyPruning = defineRule({
  name: "empty_pruning",
  summary: "Remove parts of the plan that can give no row",
  rewrite(node) {
    if (givesNothing(node)) return { kind: "values", origin: node.origin, columns: outputOf(node), rows: [] };
    if (node.kind !== "setOperation" || node.operator !== "union") return node;
    const branches = node.branches.filter((branch) => !isEmpty(branch.plan));
    if (branches.length === node.branches.length) return node;
    return branches.length > 1 ? { ...node, branches } : soleBranch(node, branches[0]);
  },
});

function isEmpty(node: LogicalNode): boolean {
  return node.kind === "values" && node.rows.length === 0;
}

function isNeverTrue(predicate: Expression): boolean {
  return conjuncts(predicate).some((test) => test.kind === "constant");
}

function givesNothing(node: LogicalNode): boolean {
  switch (node.kind) {
    case "filter":
      return isEmpty(node.input) || isNeverTrue(node.predicate);
    case "limit":
      return isEmpty(node.input) || node.count === 0;
    case "join":
      return joinGivesNothing(node);
    case "aggregate":
      return isEmpty(node.input) && (node.groupingSets?.sets ?? [node.groups]).every((keys) => keys.length > 0);
    case "setOperation":
      return (node.operator === "union" ? node.branches : node.branches.slice(0, 1)).every(({ plan }) => isEmpty(plan));
    default:
      return "input" in node && isEmpty(node.input);
  }
}

function joinGivesNothing({ type, left, right, condition }: Join): boolean {
  // A column of untyped NULLs is INTEGER, so joining it to text would otherwise fail on the text's cast.
  const matchesNothing = (side: LogicalNode): boolean =>
    isEmpty(side) || (canFail(condition) && rejectsNulls(condition, alwaysNullColumns(side)));
  if (type === "inner" || type === "semi")
    return matchesNothing(left) || matchesNothing(right) || isNeverTrue(condition);
  return (type === "right" || isEmpty(left)) && ((type !== "right" && type !== "full") || isEmpty(right));
}
