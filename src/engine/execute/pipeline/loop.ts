import { type Column, storageOf } from "../../catalog/column.ts";
import { scattered } from "../../catalog/statistics.ts";
import { located } from "../../common/errors.ts";
import { MAX_ROW_WORK } from "../../common/limits.ts";
import { allowing } from "../../common/work.ts";
import type { PhysicalNode, StreamingJoin } from "../../physical/node.ts";
import { type CompiledKernel, compileKernel } from "../codegen/compile.ts";
import { emitRequirement } from "../codegen/expression.ts";
import { Kernel, PLACE_SLOT, ROUNDS_PER_PAUSE } from "../codegen/kernel.ts";
import type { Build } from "../codegen/probe.ts";
import { Row } from "../codegen/row.ts";
import { emitStage } from "../codegen/stages.ts";
import type { Recorder, Timing } from "../recorder.ts";
import { CallMeter } from "../runtime/call-meter.ts";
import { keyCodesOf } from "../runtime/key-codes.ts";
import type { Account } from "../runtime/memory.ts";
import type { Relation } from "../runtime/relation.ts";
import { scratch } from "../runtime/scratch.ts";
import type { Task } from "../runtime/task.ts";
import type { Feed } from "./feed.ts";
import type { OpenPipeline } from "./open.ts";

/** From this many rows, a table's arrays are built into the kernel, which then serves only that table. */
const SPECIALIZED_ROWS = 1 << 16;
const MOST_COPIED_BYTES = 1 << 20;
const EARLY_CALLS = 128;
const ROWS_PER_EARLY_CALL = 64;
const FEWEST_REHEARSED_ROWS = 1 << 15;
const FEWEST_REHEARSED_BRANCHES = 12;
const ROWS_OF_REHEARSAL = 512;

/** One pipeline as one generated loop over one feed. Its sink is emitted into `row` before it runs. */
export class Loop {
  readonly row: Row;
  /** The stages that give all the rows that are read, and so need no counter. */
  readonly #uncounted: PhysicalNode[] = [];
  /** The kernel's counters, listed once the sink has added its own. */
  #counters: { node: PhysicalNode; slot: number }[] = [];
  #finished: { code: string; compiled: CompiledKernel } | undefined;

  constructor(
    readonly pipeline: OpenPipeline,
    readonly feed: Feed,
    account: Account,
  ) {
    const { selection, likelyRows } = feed.scanner;
    const fixed = likelyRows >= SPECIALIZED_ROWS ? storedArrays(feed.relation) : undefined;
    const kernel = new Kernel(new CallMeter(account), Math.min(2 * likelyRows, MOST_COPIED_BYTES), fixed);
    this.row = new Row(kernel, feed.relation.length, likelyRows);
    feed.bind(this.row, selection ? kernel.define(kernel.element(selection, "i"), "row") : "i");
    this.#emitStages();
  }

  /**
   * V8 throws optimized code away whenever it takes a branch for the first time. In rows that are in order of time, a
   * branch for each month would have it start again for each.
   */
  get needsRehearsal(): boolean {
    const { kernel, likelyRows } = this.row;
    const isLong = likelyRows >= FEWEST_REHEARSED_ROWS && kernel.branches >= FEWEST_REHEARSED_BRANCHES;
    return isLong && !kernel.resumable && this.#compile().compiled.calls === 0;
  }

  /** Takes rows from all over the source, whether or not they pass its filter. The loop is of no use afterwards. */
  rehearse(): void {
    const { kernel, fanOut, sourceRows } = this.row;
    const { selection } = this.feed.scanner;
    const { run } = this.#compile().compiled;
    const state = scratch(Float64Array, kernel.stateSlots);
    for (const store of kernel.stores) store.makeRoom(ROWS_OF_REHEARSAL * fanOut, 1);
    for (let i = 0; i < ROWS_OF_REHEARSAL; i++) {
      const row = scattered(i, sourceRows);
      if (selection) selection[0] = row;
      const from = selection ? 0 : row;
      if (run(kernel.args, state, from, from + 1) !== undefined) return;
    }
  }

  /** Yields after each batch, and within one when a row has many matches or long values. */
  *run(recorder: Recorder, timing: Timing): Task {
    const { row, feed } = this;
    const { kernel } = row;
    const state = scratch(Float64Array, kernel.stateSlots);
    this.#counters = Array.from(kernel.counters, ([node, slot]) => ({ node, slot }));
    this.#record(recorder, 0, state);
    const { scanner } = feed;
    const keyTests = recorder.keyTests(feed.node, scanner.filters, scanner.hasTests);
    if (feed.relation.length === 0) return;

    const { code, compiled } = this.#compile();
    timing.code = code;
    try {
      for (const { from, to, rowsRead, progress } of scanner.batches()) {
        keyTests.read += rowsRead;
        keyTests.kept += to - from;
        const most = (to - from) * row.fanOut;
        const room = kernel.resumable ? Math.min(most, to - from + ROUNDS_PER_PAUSE + kernel.mostWaitingRows) : most;
        const task = this.#call(compiled, state, from, to);
        for (let unrecorded = rowsRead, isDone = false; !isDone; unrecorded = 0) {
          for (const store of kernel.stores) store.makeRoom(room, progress);
          isDone = allowing(MAX_ROW_WORK, () => task.next().done === true);
          kernel.meter.release();
          this.#record(recorder, unrecorded, state);
          yield;
        }
      }
      this.#record(recorder, 0, state);
    } catch (error) {
      throw located(error, kernel.places[state[PLACE_SLOT]]);
    }
  }

  #compile(): { code: string; compiled: CompiledKernel } {
    if (this.#finished) return this.#finished;
    const { kernel } = this.row;
    const code = kernel.finish();
    this.#finished = { code, compiled: compileKernel(code, kernel.fixed) };
    return this.#finished;
  }

  /** V8 moves on to optimized code soonest between calls, so a new kernel gets its first rows a few at a time. */
  *#call(compiled: CompiledKernel, state: Float64Array, from: number, to: number): Task {
    const { kernel } = this.row;
    for (let start = from; start < to; ) {
      const isEarly = compiled.calls++ < EARLY_CALLS && !kernel.resumable;
      const end = isEarly ? Math.min(start + ROWS_PER_EARLY_CALL, to) : to;
      let rest = compiled.run(kernel.args, state, start, end);
      for (; typeof rest === "number"; rest = compiled.run(kernel.args, state, rest, end)) yield;
      if (rest) yield* rest;
      start = end;
    }
  }

  #emitStages(): void {
    const { row, feed } = this;
    const { kernel } = row;
    let counter: number | undefined;
    let hasDropped = feed.scanner.selection !== undefined;
    for (const [position, stage] of feed.stages.entries()) {
      if (position === 0 && stage.kind === "filter") emitRequirement(row, feed.scanner.predicate);
      else emitStage(row, stage, (join) => this.#buildOf(join));
      const keepsAll = stage.kind === "project" || stage.kind === "sequence";
      if (hasDropped || !keepsAll) kernel.countRows(stage);
      counter = kernel.counters.get(stage) ?? counter;
      if (counter === undefined) this.#uncounted.push(stage);
      else kernel.counters.set(stage, counter);
      hasDropped = false;
    }
  }

  #buildOf(join: StreamingJoin): Build {
    const build = this.pipeline.builds.get(join);
    if (!build) throw new Error("A join was compiled before its build side");
    return build;
  }

  /** A consumer may stop at any yield, so the counts are handed over before each. */
  #record(recorder: Recorder, rowsRead: number, state: Float64Array): void {
    const { node, scanner } = this.feed;
    if (node.kind === "scan") recorder.addSkipped(node, scanner.takeSkipped());
    if (node.kind === "scan" || node.kind === "series") recorder.addRows(node, rowsRead);
    for (const stage of this.#uncounted) recorder.addRows(stage, rowsRead);
    for (const { node: counted, slot } of this.#counters) recorder.addRows(counted, state[slot]);
    for (const { slot } of this.#counters) state[slot] = 0;
  }
}

function storedArrays({ vectors }: Relation): ReadonlySet<unknown> {
  const stored = [...vectors.values()].filter(({ column, rows }) => column.layout && !rows);
  return new Set(stored.flatMap(({ column }) => arraysOf(column)));
}

function arraysOf(column: Column): unknown[] {
  const { nested, micros, nulls, limbs } = column;
  if (nested) return [nulls, nested.spans?.starts, nested.spans?.ends, ...nested.children.flatMap(arraysOf)];
  return micros ? arraysOf(micros) : [storageOf(column), nulls, limbs?.words, keyCodesOf(column)?.codes.values];
}
