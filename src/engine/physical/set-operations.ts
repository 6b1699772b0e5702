import { and, compare } from "../logical/build.ts";
import type { Branch, IdSource, LogicalNode, Origin, SetOperation } from "../logical/node.ts";
import { numberRows } from "../logical/row-numbers.ts";

/** Expresses a set operation through UNION ALL, DISTINCT and joins, which are all that is executed. */
export function lowerSetOperation(node: SetOperation, ids: IdSource): LogicalNode {
  const { origin, operator, all, columns } = node;
  if (operator === "union")
    return all ? node : { kind: "distinct", origin, input: { ...node, all: true }, keys: columns };

  const [left, right] = all ? node.branches.map((branch) => numberDuplicates(branch, origin, ids)) : node.branches;
  const condition = and(left.columns.map((column, i) => compare("is not distinct from", column, right.columns[i])));
  const type = operator === "intersect" ? "semi" : "anti";
  const join: LogicalNode = { kind: "join", origin, type, left: left.plan, right: right.plan, condition };
  const input: LogicalNode = all ? join : { kind: "distinct", origin, input: join, keys: left.columns };
  return {
    kind: "project",
    origin,
    input,
    items: columns.map((column, i) => ({ column, expression: left.columns[i] })),
  };
}

/** With ALL, the nth copy of a row on one side matches only the nth copy on the other. */
function numberDuplicates({ plan, columns }: Branch, origin: Origin, ids: IdSource): Branch {
  const numbered = numberRows(plan, columns, [], origin, ids);
  return { plan: numbered.plan, columns: [...columns, numbered.column] };
}
