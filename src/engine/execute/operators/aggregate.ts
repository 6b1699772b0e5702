import { columnOf } from "../../catalog/column-builder.ts";
import { estimateRows } from "../../logical/estimates/index.ts";
import type { AggregateCall, ColumnId } from "../../logical/expression.ts";
import type { Aggregate as LogicalAggregate } from "../../logical/node.ts";
import { expressionsOf } from "../../logical/node-expressions.ts";
import { isVolatilePlan } from "../../logical/properties.ts";
import type { Aggregate } from "../../physical/node.ts";
import { emitUpdates, prepareCall } from "../codegen/aggregation.ts";
import { withCommonCalls } from "../codegen/common.ts";
import { bindExpression } from "../codegen/expression.ts";
import { ONLY_GROUP } from "../codegen/kernel.ts";
import { withNullFlag } from "../codegen/operand.ts";
import type { Binding, Row } from "../codegen/row.ts";
import { demandFor } from "../demand.ts";
import { runInto, type Sink } from "../pipeline/drive.ts";
import type { Run } from "../run.ts";
import { beside, type Relation, relationOf } from "../runtime/relation.ts";
import { RowStore } from "../runtime/row-store.ts";
import { resultOf, type Task } from "../runtime/task.ts";
import { emitPlannedGroups, lookedUpKeys } from "./groups.ts";
import { type Cells, cellsOf, emitCells } from "./pivot.ts";
import { encodeStoredKeys } from "./stored-keys.ts";

type Key = readonly [ColumnId, Binding];

const MOST_CALLS_AT_ONCE = 300;
const CALLS_PER_PASS = 64;

export async function aggregate(run: Run, node: Aggregate): Promise<Relation> {
  const { input } = node;
  const logical = { ...node.logical, calls: node.logical.calls.map(asDistinct) };
  const keys = logical.groups.map((group) => group.expression);
  const counted = logical.calls.flatMap((call) => (call.distinct ? call.args : []));
  await encodeStoredKeys(run, node, [...(logical.groupingSets ? [] : lookedUpKeys(node.grouping, keys)), ...counted]);
  const cells = cellsOf(logical);
  const sinks = (cells ? [logical] : inParts(logical)).map(
    (part): Sink =>
      (row, own) =>
        emitAggregate(own, node, row, part, cells),
  );
  const takesWeights = logical.calls.every(onlyCountsRepeats) && !isVolatilePlan(logical);
  return runInto(run, input, { ...demandFor(expressionsOf(logical)), takesWeights }, node, ...sinks);
}

function asDistinct(call: AggregateCall): AggregateCall {
  const overload = call.overload.ofDistinct;
  return overload ? { ...call, overload, distinct: true } : call;
}

/** A repeated row adds to the call's count, and does nothing else. */
function onlyCountsRepeats({ overload: { primitive }, distinct }: AggregateCall): boolean {
  return (primitive === "count" && !distinct) || primitive === "min" || primitive === "max";
}

/**
 * Splits an aggregate with hundreds of calls into several passes over the same groups, since V8 never optimizes a very
 * long function.
 */
function inParts(aggregate: LogicalAggregate): LogicalAggregate[] {
  const { calls } = aggregate;
  if (calls.length <= MOST_CALLS_AT_ONCE || isVolatilePlan(aggregate)) return [aggregate];
  return Array.from({ length: Math.ceil(calls.length / CALLS_PER_PASS) }, (_, pass) => ({
    ...aggregate,
    calls: calls.slice(pass * CALLS_PER_PASS, (pass + 1) * CALLS_PER_PASS),
  }));
}

function emitAggregate(
  run: Run,
  node: Aggregate,
  row: Row,
  aggregate: LogicalAggregate,
  cells?: Cells,
): ReturnType<Sink> {
  const { groups, calls, groupingSets } = aggregate;
  const plainKeys = groups.map(({ column, expression }): Key => [column.id, bindExpression(row, expression)]);
  const prepared = cells
    ? []
    : withCommonCalls(row, expressionsOf(aggregate), () => calls.map((call) => prepareCall(row, call)));
  const keys = groupingSets ? emitEachSet(row, plainKeys, groupingSets) : plainKeys;
  const bindings = keys.map(([, key]) => key);
  const estimate = estimateRows(node.logical);
  const grouped = node.grouping && emitPlannedGroups(run, node, node.grouping, row, bindings, keys);
  const store = grouped?.store ?? new RowStore(run.accountOf(node), 1);
  if (!grouped) row.kernel.attach(store);
  const mayBeEmpty = !grouped || groupingSets !== undefined;
  const target = { store, current: grouped?.current ?? ONLY_GROUP, mayBeEmpty, estimate };
  const results = emitUpdates(row, target, prepared);
  const spreadCells = cells && emitCells(row, cells, target);

  if (!grouped) store.extendTo(1);
  return function* finishGroups(): Task<Relation> {
    const rows = grouped && store.count > 0 ? grouped.firstRows() : grandTotalKeys(aggregate);
    store.extendTo(rows.length);
    if (spreadCells) return beside(rows, yield* spreadCells());
    const columns = [];
    for (const result of results) columns.push(yield* resultOf(result()));
    const names = calls.map((call) => call.column);
    return beside(rows, relationOf(rows.length, names, columns));
  };
}

/** Repeats the row for each grouping set, with NULL for the keys that the set leaves out. */
function emitEachSet(
  row: Row,
  keys: readonly Key[],
  { sets, column }: NonNullable<LogicalAggregate["groupingSets"]>,
): Key[] {
  const { kernel } = row;
  const operands = keys.map(([, key]) => row.load(key));
  const set = kernel.fresh("set");
  row.multiply(`for (let ${set} = 0; ${set} < ${sets.length}; ${set}++)`, sets.length);
  const masked = operands.map((operand, position): Key => {
    const omitted = Uint8Array.from(sets, (members) => (members.includes(position) ? 0 : 1));
    const isNull = kernel.define(`${kernel.argument(omitted)}[${set}] === 1 || ${operand.isNull ?? false}`, "isNull");
    return [keys[position][0], withNullFlag(operand, isNull)];
  });
  return [...masked, [column.id, { type: column.type, value: set, bounds: { min: 0, max: sets.length - 1 } }]];
}

/** A set without keys has its row even when there is no input. */
function grandTotalKeys({ groups, groupingSets }: LogicalAggregate): Relation {
  const sets = groupingSets?.sets ?? [groups];
  const keyless = sets.flatMap((members, position) => (members.length === 0 ? [position] : []));
  const names = groups.map((group) => group.column);
  const nulls = relationOf(
    keyless.length,
    names,
    names.map(({ type }) =>
      columnOf(
        type,
        keyless.map(() => null),
      ),
    ),
  );
  if (!groupingSets) return nulls;
  return beside(
    nulls,
    relationOf(keyless.length, [groupingSets.column], [columnOf(groupingSets.column.type, keyless)]),
  );
}
