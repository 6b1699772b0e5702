import { TRUE } from "../../logical/build.ts";
import type { Expression } from "../../logical/expression.ts";
import { mapExpression, someExpression } from "../../logical/expression-tree.ts";
import type { Filter, IdSource, Join, LogicalNode } from "../../logical/node.ts";
import { expressionsOf, mapExpressions, mapNestedPlans, subqueriesOf } from "../../logical/node-expressions.ts";
import { inputsOf, mapPlan, withInputs } from "../../logical/node-tree.ts";
import { isVolatile, outerReads, outputIds } from "../../logical/properties.ts";
import { unsupported } from "../../types/errors.ts";
import { conditionsOf, divide, filterOver } from "../conditions.ts";
import { defineRule } from "../rule.ts";
import { dependentJoin } from "./dependent-join.ts";
import { joinAsFilter, joinForValue } from "./subquery-joins.ts";
import { asProjections } from "./values.ts";

/**
 * Turns every subquery and lateral join into ordinary joins, innermost first, so that no plan is
 * ever run once for each row. It has no switch.
 *
 *   Filter EXISTS (Filter b.x = a.x, Scan b)        Semi join b.x = a.x
 *     Scan a                                   ->     Scan a, Scan b
 */
export const unnesting = defineRule({
  name: "subquery_unnesting",
  summary: "Turn subqueries and lateral joins into ordinary joins",
  apply: (plan, { query }) => mapNestedPlans(plan, (node) => unnest(node, query.ids)),
});

function hasSubquery(expression: Expression): boolean {
  return someExpression(expression, (part) => part.kind === "subquery");
}

function unnest(node: LogicalNode, ids: IdSource): LogicalNode {
  if (node.kind === "join") return unnestJoin(node, ids);
  if (!expressionsOf(node).some(hasSubquery)) return node;
  if (node.kind === "filter") return unnestFilter(node, ids);
  if (node.kind === "values") return mapPlan(asProjections(node, ids), (part) => unnest(part, ids));
  return withSubqueriesJoined(node, () => 0, ids);
}

/** Joins each subquery of the node to one of its inputs, and reads its value from there. */
function withSubqueriesJoined(node: LogicalNode, sideOf: (subquery: Expression) => number, ids: IdSource): LogicalNode {
  const inputs = [...inputsOf(node)];
  const replace = (part: Expression): Expression => {
    if (part.kind !== "subquery") return part;
    const side = sideOf(part);
    const { plan, value } = joinForValue(inputs[side], part, ids);
    inputs[side] = plan;
    return value;
  };
  return withInputs(
    mapExpressions(node, (expression) => mapExpression(expression, replace)),
    inputs,
  );
}

/** The plain conditions come first, so that the subqueries are answered for fewer rows. */
function unnestFilter(filter: Filter, ids: IdSource): LogicalNode {
  const [plain, others] = divide(conditionsOf(filter), (test) => !hasSubquery(test) && !isVolatile(test));
  let plan = filterOver(filter.input, plain);
  for (const condition of others) {
    plan = joinAsFilter(plan, condition.test, ids) ?? withSubqueriesJoined(filterOver(plan, [condition]), () => 0, ids);
  }
  return plan;
}

function unnestJoin(join: Join, ids: IdSource): LogicalNode {
  const plain = (node: Join): LogicalNode => (node.lateral ? dependentJoin(node, ids) : node);
  if (!hasSubquery(join.condition)) return plain(join);
  const { origin, type, condition } = join;
  if (type === "inner") {
    return unnestFilter(
      { kind: "filter", origin, input: plain({ ...join, condition: TRUE }), predicate: condition },
      ids,
    );
  }
  const sides = [join.left, join.right];
  const readsSide = (subquery: Expression, side: number): boolean =>
    [...outerReads(subquery)].some((id) => outputIds(sides[side]).has(id));
  if (!join.lateral && !subqueriesOf(join).some((subquery) => readsSide(subquery, 0) && readsSide(subquery, 1))) {
    return withSubqueriesJoined(join, (subquery) => (readsSide(subquery, 0) ? 0 : 1), ids);
  }
  if (type === "full") throw unsupported("A subquery that reads both sides of a FULL JOIN", origin.spans[0]);
  const [left, other] = type === "right" ? sides.reverse() : sides;
  const right = unnestFilter({ kind: "filter", origin, input: other, predicate: condition }, ids);
  return dependentJoin({ ...join, type: type === "right" ? "left" : type, left, right, condition: TRUE }, ids);
}
