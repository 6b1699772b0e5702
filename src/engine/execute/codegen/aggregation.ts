import type { Column } from "../../catalog/column.ts";
import type { Accumulator } from "../../functions/definition.ts";
import type { AggregateCall } from "../../logical/expression.ts";
import { effectiveOrder } from "../../logical/properties.ts";
import { INTEGER, isNested, isText } from "../../types/sql-type.ts";
import { bytesOfValue } from "../../types/value.ts";
import { collectLists } from "../runtime/collect-lists.ts";
import { ColumnWriter } from "../runtime/column-writer.ts";
import { aggregateHeld } from "../runtime/held-values.ts";
import { WORD_RANGE } from "../runtime/key-words.ts";
import { flatten, type Vector } from "../runtime/relation.ts";
import { RowStore } from "../runtime/row-store.ts";
import { scratch } from "../runtime/scratch.ts";
import { inChunks, type Task } from "../runtime/task.ts";
import { sortColumns } from "../runtime/top-candidates.ts";
import { emitAppend } from "./collector.ts";
import { DistinctValues } from "./distinct-values.ts";
import { bindExpression, emitExpression } from "./expression.ts";
import type { Groups } from "./grouping.ts";
import { emitJoinedExtreme } from "./joined-extreme.ts";
import type { Code, Kernel } from "./kernel.ts";
import { assembled } from "./metering.ts";
import { openIfNearBest } from "./near-best.ts";
import { anyNull, boxed, isTrue, type Operand } from "./operand.ts";
import { emitPick } from "./picks.ts";
import { isPrimitive, PrimitiveStates } from "./primitive-states.ts";
import { type Binding, isUnwritten, type Row, type Unwritten } from "./row.ts";

/** A call with its arguments computed. */
export interface PreparedCall {
  readonly call: AggregateCall;
  readonly args: readonly (Operand | Unwritten)[];
  /** The same arguments as bindings, in which stored columns are not yet read. */
  readonly bindings: readonly Binding[];
  readonly sortKeys: readonly Operand[];
  /** Holds for the rows that the call counts. */
  readonly guard?: Code;
}

/** Reads a call's results once all rows have arrived. */
type Results = () => Column | Task<Column>;

/**
 * Results are finished in this many chunks, with pauses between, since a few large groups take as long as many small
 * ones.
 */
const CHUNKS_OF_RESULTS = 64;
const MOST_CACHED_STATES = 1_000;
const BYTES_PER_STATE = 64;
const BYTES_PER_HELD_VALUE = 24;
const BYTES_PER_CHARGE = 1 << 14;

export function prepareCall(row: Row, call: AggregateCall): PreparedCall {
  const bindings = call.args.map((arg) => bindExpression(row, arg));
  const args = bindings.map((binding) => row.loadUnlessText(binding));
  const sortKeys = effectiveOrder(call).map((key) => emitExpression(row, key.expression));
  const isNull = call.overload.acceptsNull ? undefined : anyNull(row.kernel, args);
  const tests = [...(call.filter ? [isTrue(emitExpression(row, call.filter))] : []), ...(isNull ? [`!${isNull}`] : [])];
  return { call, args, bindings, sortKeys, guard: tests.join(" && ") || undefined };
}

/** Emits the update of every call's state, and returns for each a way to read its results. */
export function emitUpdates(row: Row, groups: Groups, calls: readonly PreparedCall[]): Results[] {
  const bySeenRows = new Map<string, PreparedCall[]>();
  for (const prepared of calls) {
    const key = `${prepared.guard};${prepared.call.distinct && prepared.args.map((arg) => (isUnwritten(arg) ? arg.write : arg.value))}`;
    const alike = bySeenRows.get(key) ?? [];
    bySeenRows.set(key, alike);
    alike.push(prepared);
  }
  const results = new Map<PreparedCall, Results>();
  for (const alike of bySeenRows.values()) {
    const [{ guard, call, bindings }] = alike;
    const emitAll = (): void => {
      const states = new PrimitiveStates(row, groups.store, groups.current, groups.mayBeEmpty || guard !== undefined);
      for (const each of alike) results.set(each, emitUpdate(row, groups, states, each));
      states.emitCount();
    };
    const distinctValues = (): DistinctValues | undefined =>
      call.distinct ? new DistinctValues(row, groups, bindings) : undefined;
    // Outside a block, values can be numbered a batch at a time.
    const unfiltered = call.filter ? undefined : distinctValues();
    row.kernel.enclose(() => {
      if (guard) row.kernel.open(`if (${guard})`);
      const distinct = unfiltered ?? distinctValues();
      const counts = alike.every((each) => each.call.overload.primitive === "count") && distinct?.emitCounting();
      if (counts) {
        for (const each of alike) results.set(each, counts);
        return;
      }
      distinct?.openIfNew();
      emitAll();
    });
  }
  return calls.flatMap((prepared) => results.get(prepared) ?? []);
}

function emitUpdate(row: Row, groups: Groups, states: PrimitiveStates, prepared: PreparedCall): Results {
  const { call, args, bindings, sortKeys } = prepared;
  const { overload } = call;
  if (sortKeys.length === 0 && isPrimitive(overload, args)) return states.emit(overload, args as Operand[]);
  // A state would keep each duration as an object, where a held row keeps its microseconds.
  const isCheaperHeld = groups.estimate > MOST_CACHED_STATES || args.some((arg) => "isDuration" in arg);
  const isHeld = sortKeys.length > 0 || overload.collects || (overload.holdsValues && isCheaperHeld);
  return (
    emitJoinedExtreme(row, groups, overload, bindings) ??
    emitPick(row, groups, prepared) ??
    (isHeld ? emitHolding : emitObjectState)(row, groups, prepared)
  );
}

export function currentGroup({ store, current }: Groups): Operand {
  return {
    type: INTEGER,
    value: current,
    bounds: { min: 0, max: Math.max(0, Math.min(store.mostRows, WORD_RANGE) - 1) },
  };
}

function emitHolding(row: Row, groups: Groups, { call, args, sortKeys }: PreparedCall): Results {
  const { store } = groups;
  const lastVarying = call.args.findLastIndex(({ kind }) => kind !== "constant");
  const varying = args.slice(0, Math.max(1, lastVarying + 1));
  const operands = [currentGroup(groups), ...varying.map((arg) => row.load(arg)), ...sortKeys];
  const held = emitAppend(row.kernel, new RowStore(store.account, row.mostRows), operands.entries());
  return () => {
    const { vectors } = held();
    const [group, ...others] = operands.map((_, i) => vectors.get(i) as Vector);
    const rows = {
      groups: flatten(group).values as Int32Array,
      groupCount: store.count,
      keys: sortColumns(effectiveOrder(call), others.slice(varying.length)),
    };
    return call.overload.collects
      ? collectLists(call, rows, others[0], store.account)
      : aggregateHeld(call, rows, others.slice(0, varying.length).map(flatten), store.account);
  };
}

/** A state that does not hold every value may still keep one, so its group is charged for the largest. */
function emitCharge(
  kernel: Kernel,
  { store, current }: Pick<Groups, "store" | "current">,
  { overload }: AggregateCall,
  given: readonly Operand[],
): void {
  // A later constant, such as a quantile's fractions, is a setting and is not held. A separator is.
  const args = given.filter(({ constant, type }, i) => i === 0 || !constant || isText(type));
  const sizes = args
    .filter(({ type, coded }) => isNested(type) || (isText(type) && (overload.holdsValues || !coded)))
    .map((arg) => `${kernel.argument(bytesOfValue, "bytesOf")}(${boxed(arg)})`);
  if (sizes.length === 0 && !overload.holdsValues) return;
  const charge = kernel.argument(store.account, "charge");
  if (overload.holdsValues) {
    const owed = kernel.persistent("owed");
    kernel.line(`${owed} += ${[BYTES_PER_HELD_VALUE * args.length, ...sizes].join(" + ")};`);
    kernel.line(`if (${owed} > ${BYTES_PER_CHARGE}) { ${charge}(${owed}); ${owed} = 0; }`);
    return;
  }
  const bytes = kernel.define(sizes.join(" + "), "bytes");
  const largest = kernel.addCell(store, Float64Array, current).code;
  kernel.line(`if (${bytes} > ${largest}) { ${charge}(${bytes} - ${largest}); ${largest} = ${bytes}; }`);
}

function emitObjectState(row: Row, { store, current }: Groups, { call, args: given }: PreparedCall): Results {
  const { kernel } = row;
  const states: Accumulator[] = [];
  const create = (): Accumulator => call.overload.create((length) => scratch(Float64Array, length));
  const createCharged = (): Accumulator => {
    store.account(BYTES_PER_STATE);
    return create();
  };
  const state = `${kernel.argument(states, call.name)}[${current}]`;
  kernel.enclose(() => {
    const { primitive, acceptsNull } = call.overload;
    if (primitive === "min" || primitive === "max") openIfNearBest(row, { store, current }, primitive, given[0], state);
    const args = given.map((arg) => assembled(kernel, row.load(arg)));
    emitCharge(kernel, { store, current }, call, args);
    const values = args.map((arg) => (acceptsNull ? boxed(arg) : arg.value));
    kernel.line(`(${state} ??= ${kernel.argument(createCharged, "create")}()).add(${values.join(", ")});`);
  });
  return function* results(): Task<Column> {
    const computed = new ColumnWriter(call.column.type, store.count, store.account);
    const finishGroups = (from: number, to: number): void => {
      for (let group = from; group < to; group++) computed.set(group, (states[group] ?? create()).result());
    };
    yield* inChunks(store.count, finishGroups, Math.ceil(store.count / CHUNKS_OF_RESULTS));
    return computed.column();
  };
}
