import type { Expression } from "./expression.ts";
import { someExpression } from "./expression-tree.ts";
import { canFailItself } from "./properties.ts";

/** These fail only by overflowing, or on a constant argument. */
const SELDOM_FAILING = new Set(["+", "-", "*", "/", "abs", "round", "like", "ilike", "substring", "||"]);

/**
 * Whether the expression fails on ordinary values, as a cast from text or a logarithm does. People
 * rely on a filter or a join to keep such values away, so it never moves ahead of one.
 */
export function needsGuard(expression: Expression): boolean {
  return someExpression(expression, (part) => {
    if (!canFailItself(part)) return false;
    return part.kind === "cast"
      ? !part.implicit || part.operand.type.kind === "varchar"
      : !(part.kind === "call" && SELDOM_FAILING.has(part.name));
  });
}
