import { isInteger } from "../../types/sql-type.ts";
import type { NonNullValue } from "../../types/value.ts";
import type { ColumnId, Expression } from "../expression.ts";
import { operandsOf } from "../expression-tree.ts";
import { sampledResults } from "./samples.ts";

export interface ColumnEstimate {
  /** May exceed the rows of the plan: read it through `distinctOf`. */
  readonly distinct: number;
  /** How many values the table has that are not ruled out by a test of this column itself. */
  readonly domain?: number;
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
  if (expression.kind === "cast" && isInteger(expression.type) && isInteger(expression.operand.type))
    return columnEstimate(expression.operand, input);
  // A function of one column has at most as many values as that column.
  const [varying, ...others] = operandsOf(expression).filter((operand) => operand.kind !== "constant");
  const column = varying?.kind === "cast" ? varying.operand : varying;
  const known = others.length === 0 && column?.kind === "column" ? input.columns.get(column.id) : undefined;
  if (!known) return undefined;
  const distinct = Math.min(known.distinct, fewResults(expression, input));
  return { distinct, nullFraction: known.nullFraction, source: known.source };
}

/** The number of results of a function such as `year` or `% 7`, if a sample shows that they keep repeating. */
function fewResults(expression: Expression, input: Estimate): number {
  const mayMerge = expression.kind === "call" && (expression.overload.operator ?? "%") === "%";
  const results = (mayMerge && sampledResults(expression, input.columns)) || [];
  const { size } = new Set(results);
  return size > 0 && size <= results.length / 2 ? size : Number.POSITIVE_INFINITY;
}

export function distinctOf(expression: Expression, input: Estimate): number {
  return Math.max(1, Math.min(input.rows, columnEstimate(expression, input)?.distinct ?? input.rows));
}

/**
 * How many values equal columns draw from. Foreign keys that spread over a whole table miss most of
 * the rows that a filter leaves of it; those that cover a narrow range are taken to be what it is after.
 */
export function sharedDomain(columns: readonly (ColumnEstimate | undefined)[]): number {
  let [most, low, high] = [1, Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (const column of columns) {
    if (column?.domain === undefined || column.min === undefined || column.max === undefined) return 1;
    most = Math.max(most, column.domain);
    low = Math.max(low, column.min);
    high = Math.min(high, column.max);
  }
  return Math.max(1, Math.min(most, high - low + 1));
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
