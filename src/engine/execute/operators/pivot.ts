import { valueAt } from "../../catalog/column.ts";
import { conjuncts } from "../../logical/build.ts";
import type { AggregateCall, ColumnId, Expression } from "../../logical/expression.ts";
import type { Aggregate } from "../../logical/node.ts";
import { expressionKey, isVolatilePlan } from "../../logical/properties.ts";
import { identityKey } from "../../types/compare.ts";
import { INTEGER, isFloating, isNested } from "../../types/sql-type.ts";
import type { Value } from "../../types/value.ts";
import { currentGroup, emitUpdates, prepareCall } from "../codegen/aggregation.ts";
import { emitExpression } from "../codegen/expression.ts";
import { emitGroups, type Groups, groupingBy } from "../codegen/grouping.ts";
import type { Row } from "../codegen/row.ts";
import { flatten, type Relation, type Vector } from "../runtime/relation.ts";
import { scratch } from "../runtime/scratch.ts";
import { resultOf, type Task } from "../runtime/task.ts";

/** Up to this many cells, testing each call's filter is faster than looking up a row's cell. */
const MOST_TESTED_CELLS = 12;

/** A pivot's calls, as a few aggregates that are each computed for many values of the same keys. */
export interface Cells {
  readonly count: number;
  /** A row's cell, or `count` if it is in none. */
  readonly number: Expression;
  /** Without their filters. */
  readonly aggregates: readonly AggregateCall[];
  readonly outputs: readonly { readonly id: ColumnId; readonly cell: number; readonly aggregate: number }[];
}

/** The key and the value of `key = value` or `key IS NULL`. */
function equation(test: Expression): { key: Expression; value: Value } | undefined {
  if (test.kind === "isNull") return { key: test.operand, value: null };
  if (test.kind !== "comparison" || test.operator !== "=" || test.right.kind !== "constant") return undefined;
  const { left, right } = test;
  return right.value === null || isFloating(left.type) || isNested(left.type)
    ? undefined
    : { key: left, value: right.value };
}

function numberOf<Key>(numbers: Map<Key, number>, key: Key): number {
  if (!numbers.has(key)) numbers.set(key, numbers.size);
  return numbers.get(key) ?? 0;
}

function cellKey(...values: Value[]): unknown {
  return identityKey(values.length === 1 ? values[0] : values);
}

/** Undefined unless the aggregate is a wide pivot whose filters all equate the same keys to constants. */
export function cellsOf(node: Aggregate): Cells | undefined {
  if (!node.pivotsOn || node.calls.length <= MOST_TESTED_CELLS || isVolatilePlan(node)) return undefined;
  const cells = new Map<unknown, number>();
  const signatures = new Map<string, number>();
  const aggregates: AggregateCall[] = [];
  const outputs: Cells["outputs"][number][] = [];
  let keys: Expression[] | undefined;
  const textOf = (list: readonly Expression[]): string => JSON.stringify(list.map((each) => expressionKey(each)));
  for (const { filter, ...call } of node.calls) {
    const tests = filter ? conjuncts(filter) : [];
    const equations = tests.flatMap((test) => equation(test) ?? []);
    const own = equations.map(({ key }) => key);
    keys ??= own;
    if (tests.length === 0 || equations.length < tests.length || textOf(own) !== textOf(keys)) return undefined;
    const order = call.orderBy.map((key) => [expressionKey(key.expression), key.descending, key.nullsFirst]);
    const aggregate = numberOf(signatures, JSON.stringify([call.name, call.distinct, textOf(call.args), order]));
    aggregates[aggregate] ??= call;
    outputs.push({
      id: call.column.id,
      cell: numberOf(cells, cellKey(...equations.map(({ value }) => value))),
      aggregate,
    });
  }
  const count = cells.size;
  if (!keys || count <= MOST_TESTED_CELLS) return undefined;
  const overload = {
    parameters: keys.map(({ type }) => type),
    returns: INTEGER,
    evaluate: (...values: Value[]): number => cells.get(cellKey(...values)) ?? count,
    acceptsNull: true,
    total: true,
    bounds: { min: 0, max: count },
  };
  return { count, number: { kind: "call", type: INTEGER, name: "cell", overload, args: keys }, aggregates, outputs };
}

const [GROUP, CELL] = [-1, -2];

/** Aggregates each pair of a group and a cell as a group of its own. A cell's column is then a list of such pairs. */
export function emitCells(row: Row, cells: Cells, groups: Groups): () => Task<Relation> {
  const { kernel } = row;
  const { account } = groups.store;
  const [group, cell] = [currentGroup(groups), emitExpression(row, cells.number)];
  kernel.open(`if (${cell.value} < ${kernel.literal(cells.count)})`);
  const estimate = Math.min(row.likelyRows, groups.estimate * cells.count);
  const pairs = emitGroups(
    row,
    groupingBy(row, [group, cell], account, estimate),
    [
      [GROUP, group],
      [CELL, cell],
    ],
    account,
  );
  const prepared = cells.aggregates.map((call) => prepareCall(row, call));
  const results = emitUpdates(
    row,
    { store: pairs.store, current: pairs.current, mayBeEmpty: true, estimate },
    prepared,
  );

  return function* spreadCells(): Task<Relation> {
    const length = groups.store.count;
    const found = pairs.store.count;
    account(cells.count * length * Int32Array.BYTES_PER_ELEMENT);
    // One extra, empty pair stands for every combination of group and cell that has no row.
    const lists = Array.from({ length: cells.count }, () => scratch(Int32Array, length).fill(found));
    if (found > 0) {
      const { vectors } = pairs.firstRows();
      const [groupOf, cellOf] = [GROUP, CELL].map((id) => flatten(vectors.get(id) as Vector));
      for (let pair = 0; pair < found; pair++)
        lists[valueAt(cellOf, pair) as number][valueAt(groupOf, pair) as number] = pair;
    }
    pairs.store.extendTo(found + 1);
    const columns: Vector["column"][] = [];
    for (const result of results) columns.push(yield* resultOf(result()));
    const vectors = cells.outputs.map(
      ({ id, cell, aggregate }) => [id, { column: columns[aggregate], rows: lists[cell] }] as const,
    );
    return { length, vectors: new Map(vectors) };
  };
}
