import { evaluateConstant } from "../logical/evaluate.ts";
import type { ColumnId, Expression } from "../logical/expression.ts";
import { operandsOf, someExpression, withOperands } from "../logical/expression-tree.ts";
import { foldTree } from "../logical/tree.ts";
import type { Span } from "../types/errors.ts";
import type { Value } from "../types/value.ts";
import type { StatementState } from "./statement.ts";

/** Nested BETWEENs or simple CASEs would otherwise double in size at each level. */
const LARGEST_REPEATED = 200;

function mayRepeat(expression: Expression): boolean {
  let size = 0;
  return !someExpression(expression, (part) => ++size > LARGEST_REPEATED || part.kind === "subquery" || isDraw(part));
}

function isDraw(expression: Expression): boolean {
  return expression.kind === "call" && expression.overload.volatile === true;
}

/**
 * Builds an expression that uses its operands several times, as BETWEEN does. Operands that must not be
 * copied (volatile ones, subqueries) become the arguments of one call, whose body is that expression.
 */
export function evaluateOnce(
  operands: readonly Expression[],
  build: (operands: readonly Expression[]) => Expression,
  describe: () => string,
  span: Span,
  statement: StatementState,
): Expression {
  if (operands.every(mayRepeat)) return build(operands);
  const args: Expression[] = [];
  const positions = new Map<ColumnId, number>();
  const pass = (expression: Expression): Expression => {
    const parameter = statement.column("argument", expression.type);
    positions.set(parameter.id, args.push(expression) - 1);
    return parameter;
  };
  const isInput = (part: Expression): boolean =>
    part.kind === "subquery" || part.kind === "opaque" || (part.kind === "column" && !positions.has(part.id));
  const body = foldTree<Expression, Expression>(
    build(operands.map((operand) => (operand.kind === "constant" ? operand : pass(operand)))),
    (part) => (isInput(part) ? [] : operandsOf(part)),
    (part, inner) => (isInput(part) ? pass(part) : withOperands(part, inner)),
  );
  const overload = {
    parameters: args.map((arg) => arg.type),
    returns: body.type,
    evaluate: (...values: Value[]): Value => evaluateConstant(body, (id) => values[positions.get(id) ?? 0]),
    acceptsNull: true,
    givesNull: true,
    volatile: someExpression(body, isDraw),
  };
  return { kind: "call", type: body.type, name: describe(), overload, args, span: statement.at(span) };
}
