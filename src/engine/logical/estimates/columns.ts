import { speculate } from "../../common/work.ts";
import type { Operator } from "../../functions/definition.ts";
import { MICROS_PER_DAY } from "../../types/calendar.ts";
import { isInteger } from "../../types/sql-type.ts";
import { evaluateConstant } from "../evaluate.ts";
import type { ColumnRef, Expression } from "../expression.ts";
import { operandsOf } from "../expression-tree.ts";
import { isVolatile } from "../properties.ts";
import type { ColumnEstimate, Estimate } from "./estimate.ts";
import { partEstimate, storedColumn } from "./lists.ts";

const MOST_VALUES_TRIED = 48;

export function columnEstimate(expression: Expression, input: Estimate): ColumnEstimate | undefined {
  if (expression.kind === "column") return input.columns.get(expression.id);
  if (expression.kind === "constant") return { distinct: 1, nullFraction: expression.value === null ? 1 : 0 };
  const field = storedColumn(expression, input);
  if (field) return partEstimate(field);
  if (expression.type.kind === "boolean") return { distinct: 2, nullFraction: 0 };
  if (expression.kind === "case") return { distinct: expression.branches.length + 1, nullFraction: 0 };
  if (expression.kind === "cast" && isInteger(expression.type) && isInteger(expression.operand.type))
    return columnEstimate(expression.operand, input);
  // A function of one column has at most as many values as that column.
  const chain = chainToColumn(expression);
  const known = chain && input.columns.get(chain.column.id);
  if (!known) return undefined;
  const bounds = chain.steps.map((step, i) => mostResults(step, i === 0 ? known : {}));
  const distinct = bounds.reduce((a, b) => Math.min(a, b), Math.min(known.distinct, fewResults(expression, known)));
  return { distinct, nullFraction: known.nullFraction, source: known.source };
}

/** The column at the bottom of nested calls whose other arguments are all constants, and those calls, the innermost first. */
function chainToColumn(expression: Expression): { column: ColumnRef; steps: Expression[] } | undefined {
  const steps: Expression[] = [];
  let inner = expression;
  while (inner.kind !== "column") {
    const varying = operandsOf(inner).filter((operand) => operand.kind !== "constant");
    if (varying.length !== 1) return undefined;
    steps.push(inner);
    [inner] = varying;
  }
  return { column: inner, steps: steps.reverse() };
}

/** A limit on the results of a remainder, or of what puts its argument's range into buckets, as `date_trunc` does. */
function mostResults(step: Expression, { min = -Infinity, max = Infinity }: Partial<ColumnEstimate>): number {
  const buckets = (width: number): number => Math.floor(max / width) - Math.floor(min / width) + 1;
  const ofTimestamp = operandsOf(step).some(({ kind, type }) => kind !== "constant" && type.kind === "timestamp");
  if (step.kind === "cast" && ofTimestamp && step.type.kind === "date") return buckets(MICROS_PER_DAY);
  if (step.kind !== "call") return Infinity;
  const { grain, cycle = Infinity, keepsRest, operator } = step.overload;
  if (ofTimestamp && grain && !keepsRest) return Math.min(buckets(grain), cycle / grain);
  const divisor = isInteger(step.type) && step.args[1]?.kind === "constant" ? Number(step.args[1].value) : 0;
  if (divisor > 0 && operator === "%") return divisor;
  return divisor > 0 && operator === "//" ? buckets(divisor) : Infinity;
}

const ONE_TO_ONE = new Set<Operator | undefined>(["+", "-", "*", "/"]);
const resultCounts = new WeakMap<Expression, number>();

/** The number of results of a function such as `year` or `% 7`, if a sample shows that they keep repeating. */
function fewResults(expression: Expression, { source, position }: ColumnEstimate): number {
  const mayMerge = expression.kind === "call" && !ONE_TO_ONE.has(expression.overload.operator);
  if (!mayMerge || !source || position === undefined || isVolatile(expression)) return Number.POSITIVE_INFINITY;
  let count = resultCounts.get(expression);
  if (count === undefined) {
    const { sample } = source.table.data.statistics(position);
    const values = sample.filter((_, i) => i % Math.ceil(sample.length / MOST_VALUES_TRIED) === 0);
    const results = speculate(() => new Set(values.map((value) => evaluateConstant(expression, () => value))));
    const size = results?.size ?? 0;
    count = size > 0 && size <= values.length / 2 ? size : Number.POSITIVE_INFINITY;
    resultCounts.set(expression, count);
  }
  return count;
}

/** An upper bound on the expression's distinct values. */
export function distinctOf(expression: Expression, input: Estimate): number {
  return Math.max(1, Math.min(input.rows, columnEstimate(expression, input)?.distinct ?? input.rows));
}

/** How many values are likely to be left: a value goes when all of its rows do (Yao's formula). */
export function survivingValues(expression: Expression, input: Estimate): number {
  const column = columnEstimate(expression, input);
  if (!column?.source || column.position === undefined || column.reshaped) return distinctOf(expression, input);
  const { data } = column.source.table;
  const rowsPerValue = column.source.rows / Math.max(1, data.statistics(column.position).distinct);
  const kept = Math.min(1, input.rows / (column.distinct * rowsPerValue));
  return Math.max(1, Math.min(input.rows, column.distinct * (1 - (1 - kept) ** rowsPerValue) || 1));
}
