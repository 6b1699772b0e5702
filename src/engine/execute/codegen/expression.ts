import { unsupported } from "../../common/errors.ts";
import { conjuncts } from "../../logical/build.ts";
import type { Call, Case, Cast, Comparison, Connective, Expression, InList } from "../../logical/expression.ts";
import { BOOLEAN } from "../../types/sql-type.ts";
import { emitCall, emitCast } from "./calls.ts";
import { emitChoice } from "./choice.ts";
import { emitComparison, emitMembership } from "./comparisons.ts";
import type { Kernel } from "./kernel.ts";
import { emitMemoized } from "./memo.ts";
import { emitElementOfCall, storedField } from "./nested.ts";
import { constantOperand, isTrue, type Operand } from "./operand.ts";
import type { Binding, Row } from "./row.ts";
import { isStored } from "./row.ts";
import { emitNeedleTest } from "./search.ts";
import { emitTabulated } from "./tabulate.ts";
import { bindText, emitRewritten } from "./unwritten.ts";

/** Writes the code that computes an expression for the current row. */
export function emitExpression(row: Row, expression: Expression): Operand {
  // A long sum nests to the left, so first operands are followed in a loop.
  const chain: (Call | Cast)[] = [];
  let first = expression;
  let operand = emitShortcut(row, first);
  while (!operand && (first.kind === "cast" || (first.kind === "call" && first.args.length > 0))) {
    chain.push(first);
    first = first.kind === "cast" ? first.operand : first.args[0];
    operand = emitShortcut(row, first);
  }
  return chain.reduceRight(
    (value, step) =>
      step.kind === "cast"
        ? emitCast(row, step, value)
        : emitCall(row, step, [value, ...step.args.slice(1).map((arg) => emitExpression(row, arg))]),
    operand ?? emitComposite(row, first),
  );
}

/** Leaves a plain column unread, and a field of a stored struct too, and text unwritten. */
export function bindExpression(row: Row, expression: Expression): Binding {
  if (expression.kind === "column") return row.binding(expression);
  if (expression.kind !== "call" || typeof expression.overload.reads !== "number") return bindText(row, expression);
  const struct = bindExpression(row, expression.args[0]);
  const field = isStored(struct) ? storedField(struct, expression.overload.reads) : undefined;
  return field ?? emitCall(row, expression, [row.load(struct)]);
}

/** Goes on to the next round of the innermost loop unless the predicate is TRUE. */
export function emitRequirement(row: Row, predicate: Expression): void {
  for (const conjunct of conjuncts(predicate))
    row.kernel.line(`if (!${isTrue(emitExpression(row, conjunct))}) continue;`);
}

function emitShortcut(row: Row, expression: Expression): Operand | undefined {
  if (expression.kind === "column") return row.load(row.binding(expression));
  if (expression.kind === "constant") return constantOperand(row.kernel, expression.value, expression.type);
  return (
    row.common.get(expression) ||
    (expression.kind === "comparison" && emitTextMatch(row, expression)) ||
    (expression.kind === "in" && emitIn(row, expression)) ||
    emitTabulated(row, expression) ||
    (expression.kind === "call" && expression.overload.rewrites && emitRewritten(row, expression)) ||
    (expression.kind === "call" && (emitNeedleTest(row, expression) ?? emitElementOfCall(row, expression))) ||
    (expression.kind === "call" || expression.kind === "cast" ? emitMemoized(row, expression) : undefined)
  );
}

function emitComposite(row: Row, expression: Expression): Operand {
  const { kernel } = row;
  switch (expression.kind) {
    case "call":
      return emitCall(row, expression, []);
    case "comparison":
      return emitComparison(
        kernel,
        expression.operator,
        emitExpression(row, expression.left),
        emitExpression(row, expression.right),
      );
    case "and":
    case "or":
      return emitConnective(kernel, expression.kind, expression.operands, (operand) => emitExpression(row, operand));
    case "not":
      return negated(kernel, emitExpression(row, expression.operand));
    case "isNull":
    case "isNotNull": {
      const test = { type: BOOLEAN, value: emitExpression(row, expression.operand).isNull ?? "false" };
      return expression.kind === "isNull" ? test : negated(kernel, test);
    }
    case "case":
      return emitCase(row, expression);
    case "coalesce":
      return emitCoalesce(row, expression);
    case "in": {
      const operand = emitExpression(row, expression.operand);
      return emitConnective(kernel, "or", expression.items, (item) =>
        emitComparison(kernel, "=", operand, emitExpression(row, item)),
      );
    }
    case "opaque":
      throw unsupported(expression.name, expression.span);
    default:
      throw new Error(`An expression of the kind ${expression.kind} reached code generation`);
  }
}

function negated(kernel: Kernel, operand: Operand): Operand {
  return { type: BOOLEAN, isNull: operand.isNull, value: kernel.define(`!${operand.value}`) };
}

function emitIn(row: Row, { operand, items }: InList): Operand | undefined {
  const constants = items.filter((item) => item.kind === "constant").map((item) => item.value);
  return constants.length === items.length
    ? emitMembership(row.kernel, emitExpression(row, operand), constants)
    : undefined;
}

function emitTextMatch(row: Row, { operator, left, right }: Comparison): Operand | undefined {
  if (right.kind !== "constant" || left.type.kind !== "varchar" || (operator !== "=" && operator !== "<>"))
    return undefined;
  const match = emitMembership(row.kernel, emitExpression(row, left), [right.value]);
  return operator === "=" ? match : negated(row.kernel, match);
}

function emitConnective(
  kernel: Kernel,
  kind: "and" | "or",
  items: readonly Expression[],
  emit: (item: Expression) => Operand,
): Operand {
  const decisive = kind === "or";
  const value = kernel.variable(String(!decisive), kind);
  const isNull = kernel.variable("false", "isNull");
  const label = kernel.label("decided");
  let nullable = false;
  kernel.block(`${label}:`, () => {
    for (const item of items) {
      const operand = emit(item);
      nullable ||= operand.isNull !== undefined;
      const decide = `if (${decisive ? "" : "!"}${operand.value}) { ${value} = ${decisive}; ${nullable ? `${isNull} = false; ` : ""}break ${label}; }`;
      kernel.line(operand.isNull ? `if (${operand.isNull}) ${isNull} = true; else ${decide}` : decide);
    }
  });
  return { type: BOOLEAN, value, isNull: nullable ? isNull : undefined };
}

function emitCase(row: Row, { type, branches, otherwise }: Case): Operand {
  return emitChoice(row.kernel, type, (choose) => {
    for (const { when, result } of branches) {
      row.kernel.block(`if (${isTrue(emitExpression(row, when))})`, () => choose(emitExpression(row, result)));
    }
    choose(emitExpression(row, otherwise));
  });
}

function emitCoalesce(row: Row, { type, operands }: Connective): Operand {
  return emitChoice(row.kernel, type, (choose) => {
    for (const [position, expression] of operands.entries()) {
      const operand = emitExpression(row, expression);
      if (!operand.isNull || position === operands.length - 1) return choose(operand);
      row.kernel.block(`if (!${operand.isNull})`, () => choose({ ...operand, isNull: undefined }));
    }
  });
}
