import { intervalMicros } from "../../types/interval.ts";
import type { Interval } from "../../types/value.ts";
import type { Assignment, ColumnId, ColumnRef } from "../expression.ts";
import type { Aggregate, CteId, CteScan, LogicalNode, Series, SetOperation, Window, With } from "../node.ts";
import { nestedPlansOf, withNestedPlans } from "../node-expressions.ts";
import { inputsOf, planProperty, withInputs } from "../node-tree.ts";
import { foldTree } from "../tree.ts";
import { columnEstimate } from "./columns.ts";
import type { BodyEstimate, ColumnEstimate, Estimate } from "./estimate.ts";
import { combinationsOf } from "./groups.ts";
import { joinEstimate, MOST_ESTIMATED_ROWS } from "./joins.ts";
import { unnestEstimate } from "./lists.ts";
import { scanEstimate } from "./scans.ts";
import { filtered } from "./selectivity.ts";

const UNKNOWN_ROWS = 100;
export const ASSUMED_ROUNDS = 10;
const RANKINGS = new Set(["row_number", "rank", "dense_rank"]);
const NOTHING_KNOWN = new Map<ColumnId, ColumnEstimate>();

function known(
  columns: readonly ColumnRef[],
  estimateAt: (i: number) => ColumnEstimate | undefined,
): Map<ColumnId, ColumnEstimate> {
  const estimates = new Map<ColumnId, ColumnEstimate>();
  for (let i = 0; i < columns.length; i++) {
    const estimate = estimateAt(i);
    if (estimate) estimates.set(columns[i].id, estimate);
  }
  return estimates;
}

function assigned(items: readonly Assignment[], input: Estimate): Map<ColumnId, ColumnEstimate> {
  return known(
    items.map((item) => item.column),
    (i) => columnEstimate(items[i].expression, input),
  );
}

/** The columns after grouping, where each value of a key occurs once, however frequent it was. */
function regrouped(columns: Estimate["columns"]): Estimate["columns"] {
  return new Map([...columns].map(([id, column]) => [id, { ...column, reshaped: true }]));
}

function seriesLength(series: Series): number {
  if (!series.stop) return MOST_ESTIMATED_ROWS;
  const [start, stop, step] = [series.start, series.stop, series.step].map((end) => {
    if (end.kind !== "constant") return Number.NaN;
    return Number(end.value && end.type.kind === "interval" ? intervalMicros(end.value as Interval) : end.value);
  });
  const steps = (stop - start) / step;
  return Number.isFinite(steps)
    ? Math.max(0, series.name === "generate_series" ? Math.floor(steps) + 1 : Math.ceil(steps))
    : UNKNOWN_ROWS;
}

function ofSeries(series: Series, input: Estimate): Estimate {
  const length = seriesLength(series);
  const ends = [series.start, series.stop].map((end) => (end?.kind === "constant" ? Number(end.value) : Number.NaN));
  const range = ends.every(Number.isFinite) ? { min: Math.min(...ends), max: Math.max(...ends) } : undefined;
  const columns = new Map(input.columns).set(series.column.id, {
    distinct: Math.max(1, length),
    nullFraction: 0,
    ...range,
  });
  return { ...input, rows: Math.min(MOST_ESTIMATED_ROWS, input.rows * length), columns };
}

/** A ranking counts from 1 up to the rows of a partition. */
function ofWindow({ calls, partitionBy }: Window, input: Estimate): Estimate {
  const rankings = calls.filter(({ name }) => RANKINGS.has(name));
  if (rankings.length === 0) return input;
  const max = Math.max(1, input.rows / combinationsOf(partitionBy, input));
  const columns = new Map(input.columns);
  for (const { column } of rankings) columns.set(column.id, { distinct: max, nullFraction: 0, min: 1, max });
  return { ...input, columns };
}

function ofAggregate({ groups, groupingSets, calls }: Aggregate, input: Estimate): Estimate {
  const keys = groups.map((group) => group.expression);
  const sets = groupingSets?.sets.map((set) => set.map((position) => keys[position])) ?? [keys];
  const rows = sets.reduce((sum, set) => sum + combinationsOf(set, input), 0);
  const columns = new Map(regrouped(assigned(groups, input)));
  const lists = { distinct: rows, nullFraction: 0, listLength: (input.rows * sets.length) / Math.max(1, rows) };
  for (const { column, overload } of calls) if (overload.collects) columns.set(column.id, lists);
  return { rows, columns };
}

function ofSetOperation({ operator, all, columns, branches }: SetOperation, inputs: readonly Estimate[]): Estimate {
  const rows = operator === "union" ? inputs.reduce((sum, input) => sum + input.rows, 0) : inputs[0].rows;
  const estimateAt = (i: number): ColumnEstimate | undefined => {
    const parts = branches.flatMap((branch, at) => inputs[at].columns.get(branch.columns[i].id) ?? []);
    if (parts.length < branches.length) return undefined;
    return { distinct: parts.reduce((most, part) => Math.max(most, part.distinct), parts.length), nullFraction: 0 };
  };
  const estimate = { rows, columns: known(columns, estimateAt) };
  return all ? estimate : { ...estimate, rows: Math.min(rows, combinationsOf(columns, estimate)) };
}

export const estimateOf = planProperty<Estimate>((node, inputs) => {
  const [input] = inputs;
  switch (node.kind) {
    case "scan":
      return scanEstimate(node);
    case "values":
      return { rows: node.rows.length, columns: NOTHING_KNOWN };
    case "series":
      return ofSeries(node, input);
    case "unnest":
      return unnestEstimate(node, input);
    case "opaqueTable":
      return { ...input, rows: input.rows * ASSUMED_ROUNDS };
    case "filter":
      return filtered(input, node.predicate);
    case "project":
      return { ...input, columns: assigned(node.items, input) };
    case "join":
      return joinEstimate(node, input, inputs[1]);
    case "aggregate":
      return ofAggregate(node, input);
    case "distinct":
      return { rows: combinationsOf(node.keys, input), columns: regrouped(input.columns) };
    case "limit":
    case "topK":
      return {
        columns: input.columns,
        rows: Math.min(Math.max(0, input.rows - node.offset), node.count ?? input.rows),
      };
    case "setOperation":
      return ofSetOperation(node, inputs);
    case "with":
      return inputs[1];
    case "cteScan":
      return {
        rows: node.bodyEstimate?.rows ?? UNKNOWN_ROWS,
        columns: known(node.columns, (i) => node.bodyEstimate?.columns[node.positions[i]]),
      };
    case "workingScan":
      return { rows: ASSUMED_ROUNDS, columns: NOTHING_KNOWN };
    case "recursion":
      return { rows: input.rows + ASSUMED_ROUNDS * inputs[1].rows, columns: NOTHING_KNOWN };
    case "window":
      return ofWindow(node, input);
    case "sort":
      return input;
  }
});

export function estimateRows(node: LogicalNode): number {
  return estimateOf(node).rows;
}

/**
 * Gives each reader of a CTE the estimate of its body, which a reader cannot find by itself.
 * `hasSubqueries` may be false, which is quicker, once they have been unnested.
 */
export function linkEstimates(plan: LogicalNode, hasSubqueries = true): LogicalNode {
  const [childrenOf, rebuild] = hasSubqueries ? [nestedPlansOf, withNestedPlans] : [inputsOf, withInputs];
  const producers = new Map<LogicalNode, With>();
  const bodies = new Map<CteId, BodyEstimate>();
  const enter = (node: LogicalNode): readonly LogicalNode[] => {
    if (node.kind === "with") producers.set(node.body.plan, node);
    return childrenOf(node);
  };
  return foldTree<LogicalNode, LogicalNode>(plan, enter, (original, children) => {
    const node = original.kind === "cteScan" ? linked(original, bodies.get(original.id)) : rebuild(original, children);
    const producer = producers.get(original);
    if (producer) {
      const { rows, columns } = estimateOf(node);
      bodies.set(producer.id, {
        rows: producer.measuredRows ?? rows,
        columns: producer.body.columns.map(({ id }) => columns.get(id)),
      });
    }
    return node;
  });
}

function linked(scan: CteScan, bodyEstimate: BodyEstimate | undefined): CteScan {
  return !bodyEstimate || bodyEstimate.rows === scan.bodyEstimate?.rows ? scan : { ...scan, bodyEstimate };
}
