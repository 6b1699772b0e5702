import type { AggregateCall, ColumnId } from "../../logical/expression.ts";
import type { Aggregate, Branch, LogicalNode, SetOperation } from "../../logical/node.ts";
import { expressionsOf } from "../../logical/node-expressions.ts";
import { alwaysNullColumns, isNeverNull, isNullWith, neverNullColumns } from "../../logical/nullability.ts";
import { isVolatile } from "../../logical/properties.ts";
import { keepItems, mapItems, withFields } from "../../logical/tree.ts";
import { defineRule } from "../rule.ts";

const IGNORING_NULL = new Set(["sum", "sum0", "min", "max", "avg", "count"]);

/**
 * Drops the branches of a UNION ALL that give an aggregate nothing but NULLs. Under GROUP BY such a
 * branch still supplies keys, so it only loses a grouping of its own, whose work is done again above.
 *
 *   Aggregate sum(m)
 *     Union all                    Aggregate sum(m)
 *       Project x AS m, t1    ->     Project x AS m, t1
 *       Project NULL AS m, t2
 */
export const unionNullBranchPruning = defineRule({
  name: "union_null_branch_pruning",
  summary: "Drop UNION ALL branches that give an aggregate only NULLs",
  rewrite(node) {
    if (node.kind !== "aggregate" || node.calls.length === 0 || expressionsOf(node).some(isVolatile)) return node;
    const input = prunedInput(node, node.input);
    return input === node.input
      ? node
      : { ...node, input, calls: node.calls.map((call) => withoutFilledArguments(call, input)) };
  },
});

function prunedInput(aggregate: Aggregate, union: LogicalNode): LogicalNode {
  if (union.kind !== "setOperation" || union.operator !== "union" || !union.all) return union;
  const isIrrelevant = (branch: Branch): boolean => {
    const nulls = nullsOf(union, branch);
    return aggregate.calls.every(
      ({ name, args }) => IGNORING_NULL.has(name) && args.some((arg) => isNullWith(arg, nulls)),
    );
  };
  if (aggregate.groups.length > 0) {
    return withFields(union, {
      branches: mapItems(union.branches, (branch) =>
        isIrrelevant(branch) ? withFields(branch, { plan: ungrouped(branch.plan) }) : branch,
      ),
    });
  }
  const kept = keepItems(union.branches, (branch) => !isIrrelevant(branch));
  if (kept.length > 1 || kept === union.branches) return withFields(union, { branches: kept });
  const [{ plan, columns }] = kept.length > 0 ? kept : union.branches;
  return {
    kind: "project",
    origin: union.origin,
    input: plan,
    items: union.columns.map((column, i) => ({ column, expression: columns[i] })),
  };
}

/** The union's columns that the branch fills with NULL. */
function nullsOf(union: SetOperation, { plan, columns }: Branch): Set<ColumnId> {
  const nulls = alwaysNullColumns(plan);
  return new Set(union.columns.filter((_, i) => nulls.has(columns[i].id)).map(({ id }) => id));
}

function ungrouped(plan: LogicalNode): LogicalNode {
  if (plan.kind === "project")
    return plan.items.some((item) => isVolatile(item.expression))
      ? plan
      : withFields(plan, { input: ungrouped(plan.input) });
  const isPlainGrouping =
    plan.kind === "aggregate" && plan.calls.length === 0 && plan.groups.length > 0 && !plan.groupingSets;
  return isPlainGrouping ? { kind: "project", origin: plan.origin, input: plan.input, items: plan.groups } : plan;
}

function withoutFilledArguments(call: AggregateCall, input: LogicalNode): AggregateCall {
  if (call.name !== "count" || call.distinct) return call;
  const args = call.args.filter((arg) => !isNeverNull(arg, neverNullColumns(input)));
  return { ...call, args, overload: { ...call.overload, parameters: args.map(({ type }) => type) } };
}
