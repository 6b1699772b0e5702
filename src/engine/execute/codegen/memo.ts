import type { Call, Cast } from "../../logical/expression.ts";
import { isExact, isFloating } from "../../types/sql-type.ts";
import { scratch } from "../runtime/scratch.ts";
import { emitChoice } from "./choice.ts";
import { emitExpression } from "./expression.ts";
import type { Operand } from "./operand.ts";
import type { Row } from "./row.ts";
import { soleColumn } from "./tabulate.ts";

const ROWS_PER_ENTRY = 1.5;
const FEWEST_ROWS = 1 << 12;

/**
 * For a dictionary too large to tabulate: keeps the number that an expression gives for an entry, from the first row
 * that has it. Later rows read one element, where the text itself would cost several cache misses.
 * NaN stands for no result yet, so NaN, NULL and bigints are worked out each time.
 */
export function emitMemoized(row: Row, expression: Call | Cast): Operand | undefined {
  const { kernel, likelyRows } = row;
  const { type } = expression;
  const isBoolean = type.kind === "boolean";
  const column =
    likelyRows >= FEWEST_ROWS && (isBoolean || isExact(type) || isFloating(type)) && soleColumn(expression);
  if (!column) return undefined;
  const binding = row.binding(column);
  const { coded, ...text } = row.load(binding);
  if (!coded || coded.dictionary.entries.length * ROWS_PER_ENTRY > likelyRows) return undefined;
  if (!row.affords(8 * coded.dictionary.entries.length)) return undefined;
  const memo = scratch(Float64Array, coded.dictionary.entries.length + 1).fill(Number.NaN);
  const place = text.isNull ? `${text.isNull} ? ${kernel.literal(memo.length - 1)} : ${coded.code}` : coded.code;
  const element = kernel.element(memo, place);
  const known = kernel.evaluate(element, "known");
  let computed: Operand | undefined;
  const result = emitChoice(kernel, type, (choose) => {
    kernel.block(`if (${known} === ${known})`, () => choose({ type, value: isBoolean ? `${known} === 1` : known }));
    // Without its codes, the column is not looked up again by the parts of the expression.
    row.bindings.set(column.id, text);
    computed = emitExpression(row, expression);
    row.bindings.set(column.id, binding);
    const value = kernel.define(computed.value);
    const isKept = `!(${computed.isNull ?? false}) && typeof ${value} !== "bigint"`;
    kernel.line(`if (${isKept}) ${element} = +${value};`);
    choose({ ...computed, value });
  });
  return { ...result, bounds: computed?.bounds, step: computed?.step };
}
