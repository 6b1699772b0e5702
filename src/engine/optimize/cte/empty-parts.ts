import { conjuncts } from "../../logical/build.ts";
import type { ColumnId, ComparisonOperator, Expression } from "../../logical/expression.ts";
import type { LogicalNode } from "../../logical/node.ts";
import { comparatorFor } from "../../types/compare.ts";
import type { NonNullValue } from "../../types/value.ts";
import { simplify } from "../simplify.ts";
import { allOperators, type Cte, nodesWithin } from "./graph.ts";
import type { Verdicts } from "./verdicts.ts";

/** What DuckDB's filter pushdown proves empty, and so deletes before CTEs are decided a second time. */
export interface EmptyParts {
  readonly deleted: ReadonlySet<LogicalNode>;
  readonly bodies: ReadonlySet<Cte>;
}

/** A `LIMIT 0` among the `decorrelated` nodes has become a window function, and proves nothing. */
export function findEmptyParts(verdicts: Verdicts, decorrelated: ReadonlySet<LogicalNode>): EmptyParts | undefined {
  const { bodiesFirst } = verdicts.graph;
  const operators = allOperators(verdicts.graph).filter((node) => node.kind !== "limit" || !decorrelated.has(node));
  const roots = new Set(operators.filter(givesNothing));
  if (roots.size === 0) return undefined;
  const deleted = nodesWithin(roots);
  const isEmpty = (cte: Cte): boolean => {
    for (const node of verdicts.spine(cte.node.body.plan)) {
      if (roots.has(node)) return true;
      if (node.kind !== "project" && node.kind !== "filter") break;
    }
    return false;
  };
  return { deleted, bodies: new Set(bodiesFirst.filter((cte) => !verdicts.isInlined(cte) && isEmpty(cte))) };
}

function givesNothing(node: LogicalNode): boolean {
  if (node.kind === "limit") return node.count === 0;
  if (node.kind === "join") return node.type === "inner" && isNeverTrue(node.condition);
  return node.kind === "filter" && isNeverTrue(node.predicate);
}

interface Bound {
  readonly operator: ComparisonOperator;
  readonly value: NonNullValue;
}

function isNeverTrue(predicate: Expression): boolean {
  const bounds = new Map<ColumnId, Bound[]>();
  return conjuncts(simplify(predicate)).some((part) => {
    if (part.kind === "constant") return part.value !== true;
    if (part.kind !== "comparison" || part.operator.startsWith("is")) return false;
    const { operator, left: column, right: constant } = part;
    if (column.kind !== "column" || constant.kind !== "constant" || constant.value === null) return false;
    const bound = { operator, value: constant.value };
    const earlier = bounds.get(column.id) ?? [];
    bounds.set(column.id, earlier);
    const compare = comparatorFor(column.type);
    const conflicts = earlier.some((other) =>
      exclude(other.operator, bound.operator, compare(other.value, bound.value)),
    );
    earlier.push(bound);
    return conflicts;
  });
}

/** Whether no value meets both `x first a` and `x second b`, where `order` compares a with b. */
function exclude(first: ComparisonOperator, second: ComparisonOperator, order: number): boolean {
  if (order === 0) return !["<", "=", ">"].some((side) => first.includes(side) && second.includes(side));
  const [lower, upper] = order < 0 ? [first, second] : [second, first];
  return !lower.includes(">") && !upper.includes("<");
}
