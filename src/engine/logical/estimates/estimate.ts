import type { NonNullValue } from "../../types/value.ts";
import type { ColumnId, Expression } from "../expression.ts";
import { operandsOf } from "../expression-tree.ts";

export interface ColumnEstimate {
  /** May exceed the rows of the plan: read it through `distinctOf`. */
  readonly distinct: number;
  readonly nullFraction: number;
  readonly min?: number;
  readonly max?: number;
  readonly sample?: readonly NonNullValue[];
  /** The scan that the values came from. Its columns together have no more values than it has rows. */
  readonly source?: { readonly rows: number };
}

export interface Estimate {
  readonly rows: number;
  /** A column about which nothing is known is left out. */
  readonly columns: ReadonlyMap<ColumnId, ColumnEstimate>;
}

export function columnEstimate(expression: Expression, input: Estimate): ColumnEstimate | undefined {
  if (expression.kind === "column") return input.columns.get(expression.id);
  if (expression.kind === "constant") return { distinct: 1, nullFraction: expression.value === null ? 1 : 0 };
  if (expression.type.kind === "boolean") return { distinct: 2, nullFraction: 0 };
  if (expression.kind === "case") return { distinct: expression.branches.length + 1, nullFraction: 0 };
  // A function of one column has at most as many values as that column.
  const [varying, ...others] = operandsOf(expression).filter((operand) => operand.kind !== "constant");
  const column = varying?.kind === "cast" ? varying.operand : varying;
  const known = others.length === 0 && column?.kind === "column" ? input.columns.get(column.id) : undefined;
  return known && { distinct: known.distinct, nullFraction: known.nullFraction, source: known.source };
}

export function distinctOf(expression: Expression, input: Estimate): number {
  return Math.max(1, Math.min(input.rows, columnEstimate(expression, input)?.distinct ?? input.rows));
}

/** How many combinations of values the keys have. */
export function combinationsOf(keys: readonly Expression[], input: Estimate): number {
  const bySource = new Map<ColumnEstimate["source"], number>();
  for (const key of keys) {
    const source = columnEstimate(key, input)?.source;
    bySource.set(source, Math.min(source?.rows ?? input.rows, (bySource.get(source) ?? 1) * distinctOf(key, input)));
  }
  return Math.max(
    1,
    Math.min(
      input.rows,
      [...bySource.values()].reduce((product, count) => product * count, 1),
    ),
  );
}
