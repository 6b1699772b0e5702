import type { Assignment, ColumnId, ColumnRef, Expression } from "../logical/expression.ts";
import { columnsRead } from "../logical/expression-tree.ts";
import { underlyingColumn } from "../logical/properties.ts";
import type { PhysicalNode } from "../physical/node.ts";
import type { KeySet } from "./runtime/key-set.ts";

/** A join further on drops every row whose value in the column is not one of the keys. */
export interface KeyFilter {
  readonly column: ColumnId;
  readonly keys: KeySet;
  readonly join: PhysicalNode;
}

/** What a consumer asks of an operator. It may give more columns, and may ignore the filters. */
export interface Demand {
  readonly columns: ReadonlySet<ColumnId>;
  readonly filters: readonly KeyFilter[];
  /** The operator for whose sake the rows are stored, and which answers for their memory. */
  readonly holder?: PhysicalNode;
}

export function demandFor(
  expressions: readonly Expression[],
  filters: readonly KeyFilter[] = [],
  also?: Demand,
): Demand {
  const columns = new Set(also?.columns);
  for (const expression of expressions) columnsRead(expression, columns);
  return { columns, filters };
}

export function demanded({ columns }: Demand, offered: readonly ColumnRef[]): ColumnRef[] {
  return offered.filter(({ id }) => columns.has(id));
}

/** The filters on assigned columns, in terms of the columns that those are copies of. */
export function filtersThrough(filters: readonly KeyFilter[], assignments: readonly Assignment[]): KeyFilter[] {
  return filters.flatMap((filter) => {
    const assignment = assignments.find((each) => each.column.id === filter.column);
    const source = assignment && underlyingColumn(assignment.expression);
    return source === undefined ? [] : [{ ...filter, column: source }];
  });
}

/** The filters that keep or drop all rows with the same values of these keys. */
export function filtersOn(filters: readonly KeyFilter[], keys: readonly Expression[]): KeyFilter[] {
  return filters.filter(({ column }) => keys.some((key) => underlyingColumn(key) === column));
}
