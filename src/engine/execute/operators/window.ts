import { holdsNumbers, storedBounds } from "../../catalog/column.ts";
import { located } from "../../common/errors.ts";
import type { ColumnId, Expression } from "../../logical/expression.ts";
import { columnsRead } from "../../logical/expression-tree.ts";
import { expressionsOf } from "../../logical/node-expressions.ts";
import type { Window } from "../../physical/node.ts";
import { INTEGER } from "../../types/sql-type.ts";
import type { Demand } from "../demand.ts";
import { materializeWith } from "../pipeline/drive.ts";
import type { Run } from "../run.ts";
import { asCodes } from "../runtime/key-codes.ts";
import type { Account } from "../runtime/memory.ts";
import {
  beside,
  bytesOfRelation,
  compose,
  flatten,
  type Relation,
  relationOf,
  take,
  takeEach,
  type Vector,
} from "../runtime/relation.ts";
import { sortRows } from "../runtime/sort.ts";
import type { Task } from "../runtime/task.ts";
import { sortColumns } from "../runtime/top-candidates.ts";
import { evaluateWindowCall, movedValues } from "../window/evaluate.ts";
import { type Reader, readerFor, SortedRows } from "../window/sorted-rows.ts";
import { encodeStoredKeys } from "./stored-keys.ts";

/** The results of one node's calls, and the order that it has put its input in, unless it has no keys. */
interface Evaluated {
  readonly results: Relation;
  readonly order?: Int32Array;
}

/**
 * The most windows that run together. Their operands are all computed at once, so this bounds their memory and the
 * kernel's length.
 */
const MOST_STACKED = 64;
const MOST_ORDERED_PARTITIONS = 1 << 10;

/**
 * Gives its rows a partition at a time, each in the order of the sort keys. It runs the windows directly below it too,
 * so that the rows and the earlier results are reordered once, and not by each.
 */
export async function window(run: Run, top: Window, demand: Demand): Promise<Relation> {
  const stack = stackUnder(top);
  const operands = stack.map(operandsOfWindow);
  for (const node of stack) await encodeStoredKeys(run, node, node.logical.partitionBy);
  const { relation, values } = await materializeWith(run, stack[0].input, demand, stack[0], operands.flat());
  const evaluated: Evaluated[] = [];
  let soFar: Int32Array | undefined;
  for (const [i, node] of stack.entries()) {
    const own = values.splice(0, operands[i].length);
    const before = run.memory.scoped;
    const task = evaluate(node, operands[i], soFar ? takeEach(own, soFar) : own, relation.length, run.accountOf(node));
    const step = await run
      .complete(run.recorder.timing(node), task)
      .catch((error) => Promise.reject(located(error, node.logical.origin.spans[0])));
    // Only the results and the order stay charged. The sort's working memory is released.
    const kept = bytesOfRelation(step.results) + (step.order?.byteLength ?? 0);
    run.memory.scoped = Math.min(run.memory.scoped, before + kept);
    evaluated.push(step);
    soFar = inTurn(soFar, step.order);
    if (node !== top) run.recorder.addRows(node, relation.length);
  }
  return beside(soFar ? take(relation, soFar) : relation, ...inLastOrder(evaluated));
}

/** The node, and the windows below it whose results none above reads. The lowest comes first. */
function stackUnder(top: Window): Window[] {
  const stack = [top];
  const read = new Set<ColumnId>();
  for (let upper = top; upper.input.kind === "window" && stack.length < MOST_STACKED; upper = upper.input) {
    for (const expression of expressionsOf(upper.logical)) columnsRead(expression, read);
    const { keyFilters, logical } = upper.input;
    if (keyFilters.length > 0 || logical.calls.some(({ column }) => read.has(column.id))) break;
    stack.push(upper.input);
  }
  return stack.reverse();
}

function operandsOfWindow({ logical }: Window): Expression[] {
  const others = expressionsOf(logical).filter((expression) => expression.kind !== "constant");
  return [...new Set([...logical.partitionBy, ...logical.orderBy.map((key) => key.expression), ...others])];
}

/** `values` are those of the operands, for each of `length` rows. */
function* evaluate(
  { logical: { partitionBy, orderBy, calls } }: Window,
  operands: readonly Expression[],
  values: readonly Vector[],
  length: number,
  account: Account,
): Task<Evaluated> {
  const keys = [...partitionBy.map((expression) => ({ expression, descending: false, nullsFirst: false })), ...orderBy];
  // Partitions need only be kept apart, so any codes will do for their values.
  const keyValues = keys
    .map((key) => values[operands.indexOf(key.expression)])
    .map((vector, i) => (i < partitionBy.length ? asAnyCodes(vector) : vector));
  const { order, ties } = yield* sortRows(sortColumns(keys, keyValues), length, account);
  const sorted = keys.length > 0 ? takeEach(values, order) : values;
  const readers: Reader[] = [];
  const readerOf = (expression: Expression): Reader => {
    const position = operands.indexOf(expression);
    const vector = sorted[position];
    if (!vector) return () => (expression.kind === "constant" ? expression.value : null);
    readers[position] ??= readerFor(flatten(vector));
    return readers[position];
  };
  const rows = new SortedRows(order.length, ties, partitionBy.length, orderBy, readerOf);
  const columns = [];
  for (const call of calls) {
    const value = sorted[operands.indexOf(call.args[0])];
    const moves = value && "navigates" in call.overload && call.args.length < 3 && !holdsNumbers(value.column);
    columns.push(yield* moves ? movedValues(rows, call, value, account) : evaluateWindowCall(rows, call, account));
  }
  const names = calls.map((call) => call.column);
  return { results: relationOf(length, names, columns), order: keys.length > 0 ? order : undefined };
}

/** The partitions of a few texts stay in the order of those, which is what a reader expects. */
function asAnyCodes(vector: Vector): Vector {
  const { dictionary, length, nulls } = vector.column;
  if (!dictionary || dictionary.entries.length <= MOST_ORDERED_PARTITIONS) return asCodes(vector);
  const bounds = storedBounds(vector.column);
  return { ...vector, column: { type: INTEGER, length, nulls, bounds, values: vector.column.values } };
}

/** The composition of two permutations. */
function inTurn(first?: Int32Array, second?: Int32Array): Int32Array | undefined {
  return first && second ? compose(first, second) : (first ?? second);
}

/** The results of each node, as the nodes after it have reordered the rows. */
function inLastOrder(evaluated: readonly Evaluated[]): Relation[] {
  const parts: Relation[] = [];
  let later: Int32Array | undefined;
  for (const [i, { results, order }] of [...evaluated.entries()].reverse()) {
    parts.push(later ? take(results, later) : results);
    if (i > 0) later = inTurn(order, later);
  }
  return parts;
}
