import { countRows } from "../functions/aggregate/totals.ts";
import { and, compare, constant, FALSE, newColumn, passOn, TRUE, unaryTest } from "../logical/build.ts";
import type { AggregateCall, Expression } from "../logical/expression.ts";
import type { Branch, IdSource, LogicalNode, SetOperation } from "../logical/node.ts";
import { BIGINT, BOOLEAN } from "../types/sql-type.ts";

/** Expresses a set operation through UNION ALL, grouping and joins, which are all that is executed. */
export function lowerSetOperation(node: SetOperation, ids: IdSource): LogicalNode {
  const { origin, operator, all, columns } = node;
  if (operator === "union")
    return all ? node : { kind: "distinct", origin, input: { ...node, all: true }, keys: columns };
  if (all) return byCounts(node, ids);

  const [left, right] = node.branches;
  const condition = and(left.columns.map((column, i) => compare("is not distinct from", column, right.columns[i])));
  const type = operator === "intersect" ? "semi" : "anti";
  const join: LogicalNode = { kind: "join", origin, type, left: left.plan, right: right.plan, condition };
  return {
    kind: "project",
    origin,
    input: { kind: "distinct", origin, input: join, keys: left.columns },
    items: columns.map((column, i) => ({ column, expression: left.columns[i] })),
  };
}

/** Counts the copies of each row on either side, and repeats it as often as is left. */
function byCounts(node: SetOperation, ids: IdSource): LogicalNode {
  const { origin, columns } = node;
  const branches = node.branches.map(({ plan, columns: own }, side): Branch => {
    const column = newColumn(ids, "is_left", BOOLEAN);
    const items = [...[...new Set(own)].map(passOn), { column, expression: side === 0 ? TRUE : FALSE }];
    return { plan: { kind: "project", origin, input: plan, items }, columns: [...own, column] };
  });
  const isLeft = newColumn(ids, "is_left", BOOLEAN);
  const both: LogicalNode = { ...node, operator: "union", branches, columns: [...columns, isLeft] };
  const calls = [isLeft, unaryTest("not", isLeft)].map((filter, side): AggregateCall => {
    const column = newColumn(ids, side === 0 ? "left_count" : "right_count", BIGINT);
    return { column, name: "count", overload: countRows, args: [], distinct: false, orderBy: [], filter };
  });
  const input: LogicalNode = { kind: "aggregate", origin, input: both, groups: columns.map(passOn), calls };
  const [left, right] = calls.map((call) => call.column);
  const fewer: Expression = {
    kind: "case",
    type: BIGINT,
    branches: [{ when: compare("<", left, right), result: left }],
    otherwise: right,
  };
  const [start, stop] = node.operator === "except" ? [right, left] : [constant(0, BIGINT), fewer];
  const column = newColumn(ids, "copy", BIGINT);
  return { kind: "series", origin, name: "range", input, column, start, stop, step: constant(1, BIGINT) };
}
