import { attempt, SqlError } from "../../types/errors.ts";
import type { NonNullValue, Value } from "../../types/value.ts";
import { evaluateConstant } from "../evaluate.ts";
import type { ColumnId, Expression } from "../expression.ts";
import { columnsRead } from "../expression-tree.ts";
import { isVolatile } from "../properties.ts";

const MOST_SAMPLED_VALUES = 48;

type Samples = ReadonlyMap<ColumnId, { readonly sample?: readonly NonNullValue[] }>;

const known = new WeakMap<Expression, readonly Value[]>();

/** What an expression of one column gives for a sample of its values. Undefined when it cannot be tried. */
export function sampledResults(expression: Expression, columns: Samples): readonly Value[] | undefined {
  if (known.has(expression)) return known.get(expression);
  const [id, ...others] = columnsRead(expression);
  const sample = others.length === 0 ? columns.get(id)?.sample : undefined;
  if (!sample?.length || isVolatile(expression)) return undefined;
  const values = sample.filter((_, i) => i % Math.ceil(sample.length / MOST_SAMPLED_VALUES) === 0);
  const results = attempt(() => values.map((value) => evaluateConstant(expression, () => value)));
  if (results instanceof SqlError) return undefined;
  known.set(expression, results);
  return results;
}
