import { columnOf, storeColumn } from "../../catalog/column-builder.ts";
import type { Dictionary } from "../../catalog/dictionary.ts";
import { evaluateConstant } from "../../logical/evaluate.ts";
import type { ColumnRef, Expression } from "../../logical/expression.ts";
import { operandsOf } from "../../logical/expression-tree.ts";
import { SqlError } from "../../types/errors.ts";
import type { Value } from "../../types/value.ts";
import type { Operand } from "./operand.ts";
import type { Row } from "./row.ts";

/** Evaluating while compiling is slower than in generated code, so there must be this many rows for each entry. */
const ROWS_PER_ENTRY = 8;
const DEEPEST_SEARCH = 6;

/** The one column that a stable expression reads; null if it reads none, undefined if it does not qualify. */
export function soleColumn(expression: Expression, depth = 0): ColumnRef | null | undefined {
  if (expression.kind === "column") return expression.type.kind === "varchar" ? expression : undefined;
  if (depth > DEEPEST_SEARCH || (expression.kind === "call" && expression.overload.volatile)) return undefined;
  let sole: ColumnRef | null = null;
  for (const operand of operandsOf(expression)) {
    const column = soleColumn(operand, depth + 1);
    if (column === undefined || (column && sole && column.id !== sole.id)) return undefined;
    sole ??= column;
  }
  return sole;
}

/** The expression's value for each entry of its column's dictionary, and then for NULL, if that saves work. */
export function tabulate(
  expression: Expression,
  { entries }: Dictionary,
  withNull: boolean,
  rows: number,
): Value[] | undefined {
  if (entries.length * ROWS_PER_ENTRY > rows) return undefined;
  try {
    return (withNull ? [...entries, null] : entries).map((input) => evaluateConstant(expression, () => input));
  } catch (error) {
    // The value that fails may be one that no row brings this far.
    if (error instanceof SqlError) return undefined;
    throw error;
  }
}

/** Works out an expression of one dictionary column once for each distinct value, and looks the results up. */
export function emitTabulated(row: Row, expression: Expression): Operand | undefined {
  const column = soleColumn(expression);
  if (!column) return undefined;
  const { coded, isNull } = row.load(row.binding(column));
  const results = coded && tabulate(expression, coded.dictionary, isNull !== undefined, row.likelyRows);
  if (!results) return undefined;
  const index = isNull
    ? row.kernel.define(`${isNull} ? ${row.kernel.literal(results.length - 1)} : ${coded.code}`)
    : coded.code;
  return row.load({ cursor: { index }, vector: { column: storeColumn(columnOf(expression.type, results)) } });
}
