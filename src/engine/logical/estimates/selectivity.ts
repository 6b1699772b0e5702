import { isInteger } from "../../types/sql-type.ts";
import { conjuncts, isEquality } from "../build.ts";
import type { ColumnId, Comparison, Expression } from "../expression.ts";
import { columnsRead } from "../expression-tree.ts";
import { type ColumnEstimate, columnEstimate, distinctOf, type Estimate } from "./estimate.ts";
import { sampledResults } from "./samples.ts";

const UNKNOWN_SHARE = 0.3;
const FEWEST_TELLING_VALUES = 32;
const LEAST_SHARE = 0.0005;

/** The estimate after a filter. Its tests are taken to be independent, except for ranges of one column. */
export function filtered(input: Estimate, predicate: Expression): Estimate {
  const { share, narrowed } = applyTests(conjuncts(predicate), input);
  const columns = narrowed.size > 0 ? new Map([...input.columns, ...narrowed]) : input.columns;
  return { rows: Math.max(Math.min(1, input.rows), input.rows * share), columns };
}

function applyTests(
  tests: readonly Expression[],
  input: Estimate,
): { share: number; narrowed: Map<ColumnId, ColumnEstimate> } {
  const narrowed = new Map<ColumnId, ColumnEstimate>();
  let share = 1;
  for (const test of tests) {
    const [id, ...others] = columnsRead(test);
    const column = others.length === 0 ? (narrowed.get(id) ?? input.columns.get(id)) : undefined;
    const range = column && withinRange(test, column);
    const kept = range ? range.kept : shareOfOne(test, input);
    share *= kept * (range ? 1 - column.nullFraction : 1);
    if (!column) continue;
    const distinct = Math.max(1, column.distinct * kept);
    const domain = column.domain && column.domain * kept;
    narrowed.set(id, { ...column, ...range?.bounds, distinct, domain, nullFraction: test.kind === "isNull" ? 1 : 0 });
  }
  return { share, narrowed };
}

/** The share of the rows that meet a predicate. */
export function selectivity(predicate: Expression, input: Estimate): number {
  return applyTests(conjuncts(predicate), input).share;
}

function withinRange(
  test: Expression,
  { min, max, distinct, sample }: ColumnEstimate,
): { kept: number; bounds: { min: number; max: number } } | undefined {
  if (test.kind !== "comparison" || test.right.kind !== "constant" || !isOrdering(test)) return undefined;
  const { left, operator } = test;
  const { value } = test.right;
  const isColumn =
    left.kind === "column" ||
    (left.kind === "cast" && left.operand.kind === "column" && isInteger(left.type) && isInteger(left.operand.type));
  if (!isColumn || typeof value !== "number" || !Number.isFinite(value) || min === undefined || max === undefined)
    return undefined;
  const gap = (max - min) / Math.max(1, distinct - 1) || 1;
  const excluded = operator.endsWith("=") ? 0 : gap;
  const bounds = operator.startsWith("<")
    ? { min, max: Math.min(max, value - excluded) }
    : { min: Math.max(min, value + excluded), max };
  const even = (bounds.max - bounds.min + gap) / (max - min + gap);
  // Values may crowd into a part of their range, which only the sample shows.
  const within = (range: { min: number; max: number }): number =>
    sample?.filter((each) => (each as number) >= range.min && (each as number) <= range.max).length ?? 0;
  const sampled = within(bounds);
  const kept = sampled >= FEWEST_TELLING_VALUES ? sampled / within({ min, max }) : even;
  return { kept: Math.min(1, Math.max(LEAST_SHARE, kept || 0)), bounds };
}

function isOrdering({ operator }: Comparison): boolean {
  return operator !== "<>" && (operator.startsWith("<") || operator.startsWith(">"));
}

function shareOfOne(test: Expression, input: Estimate): number {
  switch (test.kind) {
    case "constant":
      return test.value === true ? 1 : 0;
    case "or":
      return 1 - test.operands.reduce((none, operand) => none * (1 - selectivity(operand, input)), 1);
    case "not":
      return Math.max(LEAST_SHARE, 1 - selectivity(test.operand, input));
    case "isNull":
      return columnEstimate(test.operand, input)?.nullFraction ?? UNKNOWN_SHARE;
    case "isNotNull":
      return 1 - (columnEstimate(test.operand, input)?.nullFraction ?? 0);
    case "in":
      return test.operand.kind === "call"
        ? sampledShare(test, input)
        : Math.min(1, test.items.length / distinctOf(test.operand, input));
    case "comparison": {
      if (isOrdering(test) || (test.left.kind === "call" && test.right.kind === "constant"))
        return sampledShare(test, input);
      const equal = 1 / Math.max(distinctOf(test.left, input), distinctOf(test.right, input));
      return isEquality(test.operator) ? equal : Math.max(0.5, 1 - equal);
    }
    default:
      return sampledShare(test, input);
  }
}

/** A sample proves neither that no row passes nor that all do. */
function sampledShare(test: Expression, input: Estimate): number {
  const results = sampledResults(test, input.columns);
  if (!results) return UNKNOWN_SHARE;
  const passing = results.filter((result) => result === true).length;
  return Math.min(Math.max(0.5, passing), results.length - 0.5) / results.length;
}
