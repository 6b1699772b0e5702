import { speculate } from "../../common/work.ts";
import type { ColumnId, Expression } from "../../logical/expression.ts";
import type { Scan } from "../../logical/node.ts";
import { outputOf } from "../../logical/node-tree.ts";
import { isVolatilePlan } from "../../logical/properties.ts";
import type { PhysicalNode, Stage } from "../../physical/node.ts";
import { isText } from "../../types/sql-type.ts";
import { emitAppend } from "../codegen/collector.ts";
import { bindExpression } from "../codegen/expression.ts";
import type { Binding, Row } from "../codegen/row.ts";
import { type Demand, demanded, demandFor } from "../demand.ts";
import { Recorder, type Timing } from "../recorder.ts";
import { Run, type Stream } from "../run.ts";
import { beside, emptyRelation, type Relation, relationOf, type Vector, vectorOf } from "../runtime/relation.ts";
import { repeatedText } from "../runtime/repeated-texts.ts";
import { RowStore } from "../runtime/row-store.ts";
import { resultOf, type Task } from "../runtime/task.ts";
import { type Feed, feedOf } from "./feed.ts";
import { Loop } from "./loop.ts";
import { type OpenPipeline, openPipeline } from "./open.ts";

/** Emits the end of a pipeline, and returns a way to get its result once all rows have arrived. */
export type Sink = (row: Row, run: Run) => () => Relation | Task<Relation>;

/** Takes all the rows of `input` into a sink that belongs to `consumer`. Several each get them all, and give columns side by side. */
export async function runInto(
  run: Run,
  input: PhysicalNode,
  demand: Demand,
  consumer: PhysicalNode,
  ...[sink, ...others]: readonly Sink[]
): Promise<Relation> {
  const pipeline = await openPipeline(run, input, demand);
  const feed = await wholeFeed(run, pipeline);
  const result = await runLoop(run, pipeline, feed, consumer, sink);
  const more: Relation[] = [];
  // The rows have been counted once.
  for (const other of others) more.push(await runLoop(run, pipeline, feed, consumer, other, new Recorder()));
  return more.length > 0 ? beside(result, ...more) : result;
}

async function runLoop(
  run: Run,
  pipeline: OpenPipeline,
  feed: Feed,
  consumer: PhysicalNode,
  sink: Sink,
  recorder = run.recorder,
): Promise<Relation> {
  const timing = timingOf(run, pipeline, consumer);
  const loop = run.timed(timing, () => new Loop(pipeline, feed, run.accountOf(consumer)));
  const result = run.timed(timing, () => sink(loop.row, run));
  if (canRehearse(pipeline, consumer))
    run.timed(timing, () => loop.needsRehearsal && rehearse(run, pipeline, feed, consumer, sink));
  await run.complete(timing, loop.run(recorder, timing));
  return run.complete(timing, resultOf(run.timed(timing, result)));
}

/** Whether rows can go through out of order, and leave no trace outside their run. */
function canRehearse({ stages }: OpenPipeline, consumer: PhysicalNode): boolean {
  const isMerge = (stage: Stage): boolean => stage.kind === "streamingJoin" && stage.method === "merge";
  return consumer.kind === "aggregate" && !stages.some(isMerge) && !isVolatilePlan(consumer.logical);
}

/** A second loop with the same code shares the compiled kernel, and so what V8 has learnt of it. */
function rehearse(
  { operators, memory }: Run,
  pipeline: OpenPipeline,
  feed: Feed,
  consumer: PhysicalNode,
  sink: Sink,
): void {
  const run = new Run(operators, memory.limit - memory.scoped, {});
  speculate(() => {
    const loop = new Loop(pipeline, feed, run.accountOf(consumer));
    sink(loop.row, run);
    loop.rehearse();
  });
}

function timingOf(run: Run, { source, stages, last }: OpenPipeline, consumer: PhysicalNode): Timing {
  return run.recorder.timing(last, [source, ...stages, consumer]);
}

async function wholeFeed(run: Run, pipeline: OpenPipeline): Promise<Feed> {
  const rows = await sourceRows(run, pipeline);
  // Setting up SIMD filters is the pipeline's work; one without them may turn out to need no loop, and so no timing.
  const started = performance.now();
  const feed = feedOf(pipeline, rows);
  if (feed.scanner.selection) run.recorder.timing(pipeline.last, []).ms += performance.now() - started;
  return feed;
}

function sourceRows(run: Run, { source, last, demand }: OpenPipeline): Relation | Promise<Relation> {
  if (!demand) return emptyRelation(outputOf(last.logical));
  return source.kind === "scan" ? storedRows(source.logical) : run.materialize(source, demand);
}

export function storedRows({ table, columns, positions }: Scan): Relation {
  return relationOf(
    table.data.rowCount,
    columns,
    positions.map((position) => table.data.column(position)),
  );
}

/** The demanded columns of the current row of `node`. */
export function demandedBindings(row: Row, node: PhysicalNode, demand: Demand): [ColumnId, Binding][] {
  return demanded(demand, outputOf(node.logical)).map((column) => [column.id, row.binding(column)]);
}

/** All the rows of a scan or of a stage. */
export async function collect(run: Run, node: PhysicalNode, demand: Demand): Promise<Relation> {
  const pipeline = await openPipeline(run, node, demand);
  const feed = await wholeFeed(run, pipeline);
  const renamed = withoutLoop(run, pipeline, feed);
  const sink: Sink = (row) =>
    emitAppend(
      row.kernel,
      new RowStore(run.accountOf(demand.holder ?? node), row.mostRows),
      demandedBindings(row, node, demand),
    );
  return renamed ?? runLoop(run, pipeline, feed, node, sink);
}

/** Stages that only rename columns or add labels need no code, and copy nothing. */
function withoutLoop(
  run: Run,
  { source, stages, demand }: OpenPipeline,
  { relation: rows, scanner }: Feed,
): Relation | undefined {
  if (scanner.filters.length > 0) return undefined;
  let relation = rows;
  for (const stage of stages) {
    if (stage.kind === "sequence") continue;
    if (stage.kind !== "project") return undefined;
    const vectors = new Map<ColumnId, Vector>();
    for (const { column, expression } of stage.logical.items) {
      if (expression.kind === "column") vectors.set(column.id, vectorOf(relation, expression));
      else if (expression.kind !== "constant" || !isText(expression.type)) return undefined;
      else
        vectors.set(column.id, {
          column: repeatedText(expression.type, expression.value as string | null, rows.length),
        });
    }
    relation = { length: rows.length, vectors };
  }
  const isScan = source.kind === "scan" && demand !== undefined;
  for (const node of isScan ? [source, ...stages] : stages) run.recorder.addRows(node, rows.length);
  return relation;
}

/** The rows of a scan or of a stage, a zone at a time. */
export async function* collectPiecewise(run: Run, node: PhysicalNode, demand: Demand): Stream {
  const pipeline = await openPipeline(run, node, demand);
  const { source } = pipeline;
  if (!pipeline.demand) return;
  const timing = timingOf(run, pipeline, node);
  const end = run.recorder.begin(source.kind === "scan" ? [source, ...pipeline.stages] : pipeline.stages);
  for await (const rows of source.kind === "scan"
    ? [storedRows(source.logical)]
    : run.stream(source, pipeline.demand)) {
    const loop = new Loop(pipeline, feedOf(pipeline, rows), run.accountOf(node));
    const store = new RowStore(run.accountOf(node));
    const collected = emitAppend(loop.row.kernel, store, demandedBindings(loop.row, node, demand));
    const task = loop.run(run.recorder, timing);
    while (!(await run.advance(timing, task, () => store.count > 0)).done) {
      const piece = collected();
      store.reset();
      yield piece;
    }
    store.reset();
  }
  end();
}

/** All the rows of `input`, and the values of some expressions for each. `screen` may emit code that drops a row. */
export async function materializeWith(
  run: Run,
  input: PhysicalNode,
  given: Demand,
  consumer: PhysicalNode,
  expressions: readonly Expression[],
  screen?: (row: Row, values: readonly Binding[]) => void,
): Promise<{ relation: Relation; values: Vector[] }> {
  const demand = demandFor(expressions, given);
  if (!screen && expressions.every((expression) => expression.kind === "column")) {
    const relation = await run.materialize(input, { ...demand, holder: consumer });
    return { relation, values: expressions.map((column) => vectorOf(relation, column)) };
  }
  // Negative ids cannot collide with the plan's columns.
  const sink: Sink = (row) => {
    const values = expressions.map((expression) => bindExpression(row, expression));
    screen?.(row, values);
    const extras = values.map((value, i): [ColumnId, Binding] => [~i, value]);
    return emitAppend(row.kernel, new RowStore(run.accountOf(consumer), row.mostRows), [
      ...demandedBindings(row, input, given),
      ...extras,
    ]);
  };
  const { length, vectors } = await run.scoped(() => runInto(run, input, demand, consumer, sink));
  const values = expressions.flatMap((_, i) => vectors.get(~i) ?? []);
  return { relation: { length, vectors: new Map([...vectors].filter(([id]) => id >= 0)) }, values };
}
