import { ZONE_ROWS } from "../../catalog/column.ts";
import { TRUE } from "../../logical/build.ts";
import { estimateRows } from "../../logical/estimates/index.ts";
import type { PhysicalNode, StreamingJoin } from "../../physical/node.ts";
import { located } from "../../types/errors.ts";
import { compileKernel } from "../codegen/compile.ts";
import { Kernel, PLACE_SLOT, ROUNDS_PER_PAUSE } from "../codegen/kernel.ts";
import type { Build } from "../codegen/probe.ts";
import { Row } from "../codegen/row.ts";
import { emitKeyTest, emitStage } from "../codegen/stages.ts";
import type { KeyFilter } from "../demand.ts";
import type { Recorder, Timing } from "../recorder.ts";
import type { Relation } from "../runtime/relation.ts";
import type { Task } from "../runtime/task.ts";
import type { Feed } from "./feed.ts";
import type { OpenPipeline } from "./open.ts";
import { zoneTest } from "./zones.ts";

/** From this size, a table's arrays are built into the kernel, which then serves only that table. */
const SPECIALIZED_ROWS = 1 << 16;
/** Below this size, or above this share of rows kept, a key test saves less than it costs. */
const FEWEST_TESTED_ROWS = 512;
const LARGEST_TESTED_SHARE = 0.7;

interface KeyTest extends KeyFilter {
  readonly share: number;
}

/** One pipeline as one generated loop over one feed. Its sink is emitted into `row` before it runs. */
export class Loop {
  readonly row: Row;
  readonly #keyTests: KeyTest[];
  /** For each stage, the state slot that counts its rows; undefined when that is all the rows read. */
  readonly #counters = new Map<PhysicalNode, number | undefined>();

  constructor(
    readonly pipeline: OpenPipeline,
    readonly feed: Feed,
  ) {
    const fixed = storedArrays(feed.relation);
    const kernel = new Kernel((value) => fixed.has(value));
    this.row = new Row(kernel, feed.relation.length);
    this.#keyTests = worthwhileTests(feed.relation, pipeline.demand?.filters ?? []);
    kernel.open("for (let i = from; i < to; i++)");
    feed.bind(this.row, "i");
    this.#emitStages();
  }

  /** Yields after each zone, and within one when a row has many matches. */
  *run(recorder: Recorder, timing: Timing): Task {
    const { row, feed } = this;
    const { kernel } = row;
    const { length } = feed.relation;
    const state = new Float64Array(kernel.stateSlots);
    this.#record(recorder, 0, state);
    if (this.#keyTests.length > 0) for (const node of [feed.node, ...feed.stages]) recorder.narrowed.add(node.id);
    if (length === 0) return;

    timing.code = kernel.source();
    const compiled = compileKernel(timing.code, kernel.fixed);
    const [first] = feed.stages;
    const isWorthReading = zoneTest(
      feed.relation,
      first?.kind === "filter" ? first.logical.predicate : TRUE,
      this.#keyTests,
    );
    try {
      for (let from = 0; from < length; from += ZONE_ROWS) {
        if (!isWorthReading(from)) continue;
        const rows = Math.min(ZONE_ROWS, length - from);
        const room = Math.min(rows * row.fanOut, kernel.resumable ? rows + ROUNDS_PER_PAUSE : Number.POSITIVE_INFINITY);
        for (const store of kernel.stores) store.makeRoom(room);
        const task = compiled(kernel.args, state, from, from + rows);
        let unrecorded = rows;
        while (task && !task.next().done) {
          this.#record(recorder, unrecorded, state);
          unrecorded = 0;
          yield;
          for (const store of kernel.stores) store.makeRoom(room);
        }
        this.#record(recorder, unrecorded, state);
        yield;
      }
    } catch (error) {
      throw located(error, kernel.places[state[PLACE_SLOT]]);
    }
  }

  /** Key tests go before the source's own filter if they drop more rows than it does. */
  #emitStages(): void {
    const { row, feed } = this;
    const [first] = feed.stages;
    const ownShare =
      first?.kind === "filter" && this.#keyTests.length > 0 ? estimateRows(first.logical) / feed.relation.length : 1;
    let counter: number | undefined;
    const emitTests = (tests: readonly KeyTest[]): boolean => {
      for (const { column, keys } of tests) {
        const binding = row.bindings.get(column);
        if (binding) emitKeyTest(row, row.load(binding), keys);
      }
      return tests.length > 0;
    };
    let hasDropped = emitTests(this.#keyTests.filter(({ share }) => share < ownShare));
    for (const stage of feed.stages) {
      hasDropped = emitStage(row, stage, (join) => this.#buildOf(join)) || hasDropped;
      if (hasDropped) counter = row.kernel.countRows();
      this.#counters.set(stage, counter);
      hasDropped = stage === first && emitTests(this.#keyTests.filter(({ share }) => share >= ownShare));
    }
  }

  #buildOf(join: StreamingJoin): Build {
    const build = this.pipeline.builds.get(join);
    if (!build) throw new Error("A join was compiled before its build side");
    return build;
  }

  /** A consumer may stop at any yield, so the counts are handed over before each. */
  #record(recorder: Recorder, rowsRead: number, state: Float64Array): void {
    const { node } = this.feed;
    if (node.kind === "scan") recorder.rowsScanned += rowsRead;
    if (node.kind === "scan" || node.kind === "series") recorder.addRows(node, rowsRead);
    for (const [stage, slot] of this.#counters) recorder.addRows(stage, slot === undefined ? rowsRead : state[slot]);
    for (const slot of this.#counters.values()) if (slot !== undefined) state[slot] = 0;
  }
}

function storedArrays({ vectors, length }: Relation): ReadonlySet<unknown> {
  const arrays = new Set<unknown>();
  for (const { column, rows } of length >= SPECIALIZED_ROWS ? vectors.values() : []) {
    if (column.layout && !rows) arrays.add(column.values).add(column.nulls);
  }
  return arrays;
}

export function worthwhileTests(relation: Relation, filters: readonly KeyFilter[]): KeyTest[] {
  if (relation.length < FEWEST_TESTED_ROWS) return [];
  const tests = filters.map((filter) => {
    const vector = relation.vectors.get(filter.column);
    return { ...filter, share: vector ? filter.keys.shareOf(vector, relation.length) : 1 };
  });
  return tests.filter(({ share }) => share <= LARGEST_TESTED_SHARE).sort((a, b) => a.share - b.share);
}
