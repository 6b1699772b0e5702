import { columnsRead } from "../../logical/expression-tree.ts";
import { expressionsOf } from "../../logical/node-expressions.ts";
import { outputOf } from "../../logical/node-tree.ts";
import type { PhysicalNode, StreamingJoin } from "../../physical/node.ts";
import { type Pipeline, pipelineEndingAt } from "../../physical/pipeline.ts";
import { matchCountsOf } from "../codegen/join-stages.ts";
import { type Demand, demanded } from "../demand.ts";
import { type PreparedBuild, prepareBuild } from "../operators/build.ts";
import { SharedResult } from "../operators/shared-result.ts";
import { COUNTED_MATCHES } from "../refinements.ts";
import type { Run } from "../run.ts";
import type { FilledFilter } from "./scanner.ts";

/** A pipeline whose joins have their build sides. */
export interface OpenPipeline extends Pipeline {
  readonly last: PhysicalNode;
  readonly builds: ReadonlyMap<StreamingJoin, PreparedBuild>;
  /** Those of the source's key filters that have a set. */
  readonly filters: readonly FilledFilter[];
  /** What is asked of the source. Absent when a join has shown that no row will get through. */
  readonly demand?: Demand;
}

/** Builds from the last join to the first, so that each build side's keys can narrow the ones before it. */
export async function openPipeline(run: Run, last: PhysicalNode, demand: Demand): Promise<OpenPipeline> {
  const { source, stages } = pipelineEndingAt(last);
  const builds = new Map<StreamingJoin, PreparedBuild>();
  // Without the columns of other operators, which would pile up down a long chain of joins.
  const columns = new Set(demanded(demand, outputOf(last.logical)).map(({ id }) => id));
  for (let position = stages.length - 1; position >= 0; position--) {
    const stage = stages[position];
    if (stage.kind === "sequence") {
      for (const producer of stage.producers) {
        // In a recursion, the last round's result may have had a reader that never ran.
        run.sharedResults.get(producer.logical.id)?.free();
        run.sharedResults.set(producer.logical.id, new SharedResult(run, producer));
      }
    }
    const isUnread =
      demand.takesWeights &&
      stage.kind === "streamingJoin" &&
      demanded({ columns }, outputOf(stage.build.logical)).length === 0;
    for (const expression of expressionsOf(stage.logical)) columnsRead(expression, columns);
    if (stage.kind !== "streamingJoin") continue;

    const build = await prepareBuild(run, stage, { columns });
    if (build.matchesNothing) {
      for (const node of stages.slice(position)) run.recorder.addRows(node, 0);
      return { source, stages: [], last, builds, filters: [] };
    }
    const matchCounts = isUnread ? matchCountsOf(stage, build) : undefined;
    if (matchCounts) run.recorder.refine(stage, COUNTED_MATCHES);
    builds.set(stage, matchCounts ? { ...build, matchCounts } : build);
  }
  const filters = source.keyFilters.flatMap((filter) => {
    const keys = filter.from && run.keySets.get(filter.from);
    return keys ? [{ filter, keys, isNeeded: source.kind === "scan" && filter.share < 1 }] : [];
  });
  return { source, stages, last, builds, filters, demand: { columns, testsKeys: true } };
}
