import { plannedRows, plannedStatistics } from "../../catalog/table.ts";
import type { Assignment, ColumnId, ColumnRef } from "../expression.ts";
import type { Aggregate, CteId, CteScan, LogicalNode, Scan, Series, SetOperation, With } from "../node.ts";
import { nestedPlansOf, withNestedPlans } from "../node-expressions.ts";
import { inputsOf, planProperty, withInputs } from "../node-tree.ts";
import { foldTree } from "../tree.ts";
import { type ColumnEstimate, columnEstimate, combinationsOf, type Estimate } from "./estimate.ts";
import { joinEstimate, MOST_ESTIMATED_ROWS } from "./joins.ts";
import { filtered } from "./selectivity.ts";

/** What the readers of a CTE know about its body, by column position. */
interface Summary {
  readonly rows: number;
  readonly columns: readonly (ColumnEstimate | undefined)[];
}

const UNKNOWN_ROWS = 100;
const ASSUMED_ROUNDS = 10;
const NOTHING_KNOWN = new Map<ColumnId, ColumnEstimate>();

const summaries = new WeakMap<CteScan, Summary>();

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

function ofScan({ table, columns, positions }: Scan): Estimate {
  const source = { rows: plannedRows(table) };
  const estimateAt = (i: number): ColumnEstimate => {
    const { distinct, nullCount, min, max, sample } = plannedStatistics(table, positions[i]);
    return {
      distinct,
      domain: distinct,
      nullFraction: nullCount / Math.max(1, table.data.rowCount),
      min,
      max,
      sample,
      source,
    };
  };
  return { rows: source.rows, columns: known(columns, estimateAt) };
}

function seriesLength(series: Series): number {
  if (!series.stop) return MOST_ESTIMATED_ROWS;
  const [start, stop, step] = [series.start, series.stop, series.step].map((end) =>
    end.kind === "constant" ? Number(end.value) : Number.NaN,
  );
  const steps = (stop - start) / step;
  return Number.isFinite(steps)
    ? Math.max(0, Math.ceil(steps) + (series.name === "generate_series" ? 1 : 0))
    : UNKNOWN_ROWS;
}

function ofAggregate({ groups, groupingSets }: Aggregate, input: Estimate): Estimate {
  const keys = groups.map((group) => group.expression);
  const sets = groupingSets?.sets.map((set) => set.map((position) => keys[position])) ?? [keys];
  return { rows: sets.reduce((rows, set) => rows + combinationsOf(set, input), 0), columns: assigned(groups, input) };
}

function ofSetOperation({ operator, columns, branches }: SetOperation, inputs: readonly Estimate[]): Estimate {
  const rows = operator === "union" ? inputs.reduce((sum, input) => sum + input.rows, 0) : inputs[0].rows;
  const estimateAt = (i: number): ColumnEstimate | undefined => {
    const parts = branches.flatMap((branch, at) => inputs[at].columns.get(branch.columns[i].id) ?? []);
    if (parts.length < branches.length) return undefined;
    return { distinct: parts.reduce((most, part) => Math.max(most, part.distinct), parts.length), nullFraction: 0 };
  };
  return { rows, columns: known(columns, estimateAt) };
}

export const estimateOf = planProperty<Estimate>((node, inputs) => {
  const [input] = inputs;
  switch (node.kind) {
    case "scan":
      return ofScan(node);
    case "values":
      return { rows: node.rows.length, columns: NOTHING_KNOWN };
    case "series":
      return { ...input, rows: Math.min(MOST_ESTIMATED_ROWS, input.rows * seriesLength(node)) };
    case "opaqueTable":
      return { ...input, rows: input.rows * ASSUMED_ROUNDS };
    case "filter":
      return filtered(input, node.predicate);
    case "project":
      return { rows: input.rows, columns: assigned(node.items, input) };
    case "join":
      return joinEstimate(node, input, inputs[1]);
    case "aggregate":
      return ofAggregate(node, input);
    case "distinct":
      return { ...input, rows: combinationsOf(node.keys, input) };
    case "limit":
    case "topK":
      return { ...input, rows: Math.min(Math.max(0, input.rows - node.offset), node.count ?? input.rows) };
    case "setOperation":
      return ofSetOperation(node, inputs);
    case "with":
      return inputs[1];
    case "cteScan": {
      const summary = summaries.get(node);
      return {
        rows: summary?.rows ?? UNKNOWN_ROWS,
        columns: known(node.columns, (i) => summary?.columns[node.positions[i]]),
      };
    }
    case "workingScan":
      return { rows: ASSUMED_ROUNDS, columns: NOTHING_KNOWN };
    case "recursion":
      return { rows: input.rows + ASSUMED_ROUNDS * inputs[1].rows, columns: NOTHING_KNOWN };
    case "window":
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
  const bodies = new Map<CteId, Summary>();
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

/** Estimates are cached by node, so a new summary takes a new node. */
function linked(scan: CteScan, summary: Summary | undefined): CteScan {
  if (!summary || summary.rows === summaries.get(scan)?.rows) return scan;
  const copy = { ...scan };
  summaries.set(copy, summary);
  return copy;
}
