import type { ColumnId, Expression } from "./expression.ts";
import { foldTree, sameItems, walkTree } from "./tree.ts";

const NONE: readonly Expression[] = [];

/** A subquery's only operand is its `value`: these traversals do not enter its plan. */
export function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "column":
    case "constant":
      return NONE;
    case "call":
    case "opaque":
      return expression.args;
    case "cast":
    case "not":
    case "isNull":
    case "isNotNull":
      return [expression.operand];
    case "comparison":
      return [expression.left, expression.right];
    case "and":
    case "or":
    case "coalesce":
      return expression.operands;
    case "case":
      return [...expression.branches.flatMap(({ when, result }) => [when, result]), expression.otherwise];
    case "in":
      return [expression.operand, ...expression.items];
    case "subquery":
      return [expression.value];
  }
}

/** The same object when no operand changed. */
export function withOperands(expression: Expression, operands: readonly Expression[]): Expression {
  if (sameItems(operandsOf(expression), operands)) return expression;
  switch (expression.kind) {
    case "column":
    case "constant":
      return expression;
    case "call":
    case "opaque":
      return { ...expression, args: operands };
    case "cast":
    case "not":
    case "isNull":
    case "isNotNull":
      return { ...expression, operand: operands[0] };
    case "comparison":
      return { ...expression, left: operands[0], right: operands[1] };
    case "and":
    case "or":
    case "coalesce":
      return { ...expression, operands };
    case "case": {
      const branches = expression.branches.map((_, i) => ({ when: operands[2 * i], result: operands[2 * i + 1] }));
      return { ...expression, branches, otherwise: operands[operands.length - 1] };
    }
    case "in":
      return { ...expression, operand: operands[0], items: operands.slice(1) };
    case "subquery":
      return { ...expression, value: operands[0] };
  }
}

export function walkExpression(root: Expression, visit: (expression: Expression) => unknown): void {
  walkTree(root, operandsOf, visit);
}

/** Rewrites operands first. Whatever does not change stays the same object. */
export function mapExpression(root: Expression, rewrite: (expression: Expression) => Expression): Expression {
  return foldTree<Expression, Expression>(root, operandsOf, (node, operands) => rewrite(withOperands(node, operands)));
}

export function someExpression(root: Expression, test: (expression: Expression) => boolean): boolean {
  let found = false;
  walkExpression(root, (expression) => {
    found ||= test(expression);
    return !found;
  });
  return found;
}

/** Adds the columns that the expression reads to `into`. */
export function columnsRead(root: Expression, into = new Set<ColumnId>()): Set<ColumnId> {
  walkExpression(root, (expression) => expression.kind !== "column" || into.add(expression.id));
  return into;
}

export function substitute(root: Expression, replacements: ReadonlyMap<ColumnId, Expression>): Expression {
  return mapExpression(root, (node) => (node.kind === "column" ? (replacements.get(node.id) ?? node) : node));
}
