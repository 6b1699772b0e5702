/** Common subexpressions, such as the `month(day)` of a sum for each month. */

import { group } from "d3-array";
import type { Expression } from "../../logical/expression.ts";
import { operandsOf, walkExpression } from "../../logical/expression-tree.ts";
import { canFail, expressionKey, isVolatile } from "../../logical/properties.ts";
import { isNested, isText } from "../../types/sql-type.ts";
import { emitExpression } from "./expression.ts";
import type { Row } from "./row.ts";

/** With fewer, all may be in branches that are seldom taken. */
const FEWEST_USES = 3;
const FEWEST_ROWS = 1 << 12;

/** Work on a text or a list can be long, and a CASE may be there to keep it from some rows. */
function isQuickCall(expression: Expression): boolean {
  const isShort = ({ type }: Expression): boolean => !isText(type) && !isNested(type);
  if ((expression.kind !== "call" && expression.kind !== "cast") || !isShort(expression)) return false;
  return operandsOf(expression).every((each) => each.kind === "constant" || (each.kind === "column" && isShort(each)));
}

/**
 * Runs `emit`, for which the calls that these expressions repeat have been computed already. The kernel itself shares
 * work only within a block, and each CASE has its own.
 */
export function withCommonCalls<Result>(row: Row, expressions: readonly Expression[], emit: () => Result): Result {
  if (row.likelyRows < FEWEST_ROWS || expressions.length < FEWEST_USES) return emit();
  const calls: Expression[] = [];
  for (const root of expressions) walkExpression(root, (part) => void (isQuickCall(part) && calls.push(part)));
  for (const uses of group(calls, (call) => expressionKey(call)).values()) {
    if (uses.length < FEWEST_USES || canFail(uses[0]) || isVolatile(uses[0])) continue;
    const operand = emitExpression(row, uses[0]);
    for (const use of uses) row.common.set(use, operand);
  }
  const result = emit();
  row.common.clear();
  return result;
}
