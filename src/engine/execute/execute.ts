import { type Column, longsOf } from "../catalog/column.ts";
import { gather } from "../catalog/column-ops.ts";
import { limbsIn } from "../catalog/limbs.ts";
import { nestedColumn } from "../catalog/nested-column.ts";
import { packedColumn } from "../catalog/packed-texts.ts";
import { durationColumn, longColumn } from "../catalog/unboxed-column.ts";
import type { Profile } from "../common/views.ts";
import type { PhysicalPlan } from "../physical/node.ts";
import type { NestedType } from "../types/sql-type.ts";
import type { Controls } from "./clock.ts";
import { demandFor } from "./demand.ts";
import { operators } from "./operators/index.ts";
import { Run } from "./run.ts";
import { bytesToFlatten, vectorOf } from "./runtime/relation.ts";
import { lasting, withScratch } from "./runtime/scratch.ts";

export interface Executed {
  readonly columns: Column[];
  readonly rowCount: number;
  readonly profile: Profile;
  readonly rowsScanned: number;
  readonly peakBytes: number;
}

export interface ExecuteOptions extends Controls {
  readonly memoryLimit: number;
}

/** Runs a plan, giving way to the event loop now and then. */
export function execute(plan: PhysicalPlan, options: ExecuteOptions): Promise<Executed> {
  return withScratch(() => runPlan(plan, options));
}

async function runPlan({ root, columns: wanted }: PhysicalPlan, options: ExecuteOptions): Promise<Executed> {
  const run = new Run(operators, options.memoryLimit, options);
  const relation = await run.materialize(root, demandFor(wanted));
  const account = run.memory.accountFor("The result", undefined);
  const columns: Column[] = [];
  for (const column of wanted) {
    const vector = vectorOf(relation, column);
    if (vector.rows) account(bytesToFlatten(vector));
    const flat = vector.rows ? gather(vector.column, vector.rows) : vector.column;
    columns.push(lastingColumn(flat, column.type));
    if (vector.rows && run.clock.isPauseDue()) await run.clock.pause();
  }
  const { recorder, memory } = run;
  return {
    columns,
    rowCount: relation.length,
    profile: recorder.profileOf(root),
    rowsScanned: recorder.rowsScanned,
    peakBytes: memory.peak,
  };
}

/** The column, in arrays that outlive the query. */
function lastingColumn(column: Column, type = column.type): Column {
  const { nested, length, layout } = column;
  const nulls = lasting(column.nulls);
  if (column.packed) return packedColumn(type, length, column.packed, nulls);
  if (column.micros) return layout ? column : durationColumn(lastingColumn(column.micros));
  const longs = longsOf(column);
  if (longs) return longColumn(type, limbsIn(lasting(longs.words), 2, longs.top), nulls, layout);
  if (!nested) return { ...column, type, values: lasting(column.values), nulls };
  if (layout) return column;
  const children = nested.children.map((child) => lastingColumn(child));
  return nestedColumn(type as NestedType, length, { ...nested, children }, nulls);
}
