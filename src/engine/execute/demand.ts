import type { ColumnId, ColumnRef, Expression } from "../logical/expression.ts";
import { columnsRead } from "../logical/expression-tree.ts";
import type { PhysicalNode } from "../physical/node.ts";

/** What a consumer asks of an operator. It may give more columns. */
export interface Demand {
  readonly columns: ReadonlySet<ColumnId>;
  /** The operator for whose sake the rows are stored, and which answers for their memory. */
  readonly holder?: PhysicalNode;
  /** The consumer is a pipeline, which tests the operator's key filters itself. */
  readonly testsKeys?: boolean;
  /** The consumer can take a row once, with the number of times that it occurs. */
  readonly takesWeights?: boolean;
}

export function demandFor(expressions: readonly Expression[], also?: Demand): Demand {
  const columns = new Set(also?.columns);
  for (const expression of expressions) columnsRead(expression, columns);
  return { columns };
}

export function demanded({ columns }: Demand, offered: readonly ColumnRef[]): ColumnRef[] {
  return offered.filter(({ id }) => columns.has(id));
}
