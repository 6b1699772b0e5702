import { type Column, isNumberArray, storageOf } from "../../catalog/column.ts";
import { boundsOf } from "../../catalog/column-builder.ts";
import { conjuncts } from "../../logical/build.ts";
import { estimateRows } from "../../logical/estimates/index.ts";
import type { Expression } from "../../logical/expression.ts";
import { denseRange } from "../../physical/choose/lookup-join.ts";
import {
  dropsUnmatchedProbeRows,
  type Join,
  type JoinBound,
  type JoinKey,
  keysOf,
  type RangeBound,
  type RowLookup,
} from "../../physical/node.ts";
import type { Build, KeyIndex } from "../codegen/probe.ts";
import type { Demand } from "../demand.ts";
import { materializeWith, storedRows } from "../pipeline/drive.ts";
import { indexRefinement, NOTHING_TO_MATCH } from "../refinements.ts";
import type { Run } from "../run.ts";
import { RankedBitmap } from "../runtime/bitmap.ts";
import { clustered, withTextsCoded } from "../runtime/build-layout.ts";
import { denseIndex, indexRows } from "../runtime/join-index.ts";
import { type KeyDomain, keyDomain } from "../runtime/key-domain.ts";
import { type KeySet, keySetOf } from "../runtime/key-set.ts";
import type { Account } from "../runtime/memory.ts";
import { mergeIndex } from "../runtime/merge-index.ts";
import { type BoundValues, RangeIndex } from "../runtime/range-index.ts";
import { flatten, type Relation, take, type Vector } from "../runtime/relation.ts";
import { scratch } from "../runtime/scratch.ts";
import type { Task } from "../runtime/task.ts";

export interface PreparedBuild extends Build {
  /** No probe row can affect the result, so the probe side need not run. */
  readonly matchesNothing: boolean;
}

/** Runs and indexes the build side, and passes its keys. `demand` has the columns that the join reads itself too. */
export async function prepareBuild(run: Run, join: Join, { columns }: Demand): Promise<PreparedBuild> {
  if (join.build.kind === "rowLookup") return lookedUp(run, join, join.build);
  const reused = run.reusedBuilds.get(join);
  if (reused) return reused;
  const { low, high } = join.range;
  const indexed = [
    ...new Set([...keysOf(join), ...join.alternatives.flat(), low, high].flatMap((key) => key?.build ?? [])),
  ];
  const { relation, values } = await materializeWith(run, join.build, { columns }, join, indexed);
  const indexer = new Indexer(run, join, relation, new Map(indexed.map((expression, i) => [expression, values[i]])));
  const build = await run.complete(run.recorder.timing(join.build, [join.build, join]), indexer.prepare());
  if (join.reusesBuild) run.reusedBuilds.set(join, build);
  return build;
}

/** The build side of a lookup join, where the table is its own index. */
function lookedUp(run: Run, join: Join, table: RowLookup): PreparedBuild {
  const bounds = denseRange(table.logical, join.keys[0].build);
  if (!bounds) throw new Error("A lookup join was planned on a key that does not count up");
  for (const passed of join.passedKeys) run.keySets.set(passed, bounds);
  return { relation: storedRows(table.logical), index: denseIndex(bounds), matchesNothing: false };
}

/** Builds the index that the join's method searches. */
class Indexer {
  readonly #account: Account;
  readonly #domains = new Map<JoinBound, KeyDomain>();

  constructor(
    private readonly run: Run,
    private readonly join: Join,
    private readonly relation: Relation,
    private readonly values: ReadonlyMap<Expression, Vector>,
  ) {
    this.#account = run.accountOf(join);
  }

  *prepare(): Task<PreparedBuild> {
    const { run, join } = this;
    const build = yield* this.#index();
    const { index, relation } = build;
    // A hash index on one key may have the bitmap of its values already.
    const bitmap = index && "slots" in index && keysOf(join).length === 1 ? index.slots : undefined;
    const bits = bitmap instanceof RankedBitmap ? bitmap.bits : undefined;
    for (const passed of join.passedKeys) {
      const key = join.keys.find((each) => each === passed.key);
      run.keySets.set(passed, key ? keySetOf(yield* this.#domainOf(key), bits) : this.#boundOf(passed.key));
    }
    const matchesNothing = dropsUnmatchedProbeRows(join) && (index?.longestChain ?? relation.length) === 0;
    const refinement = matchesNothing ? NOTHING_TO_MATCH : index && "domains" in index && indexRefinement(index);
    if (refinement) run.recorder.refine(join, refinement);
    return Object.assign(build, { matchesNothing });
  }

  *#index(): Task<Build> {
    const { join, relation } = this;
    if (join.method === "nested loop") return { relation: withTextsCoded(relation) };
    if (join.method === "range") {
      const index = join.keys.length > 0 ? yield* this.#indexOn(join.keys) : undefined;
      const bounds = [this.#valuesOf(join.range.low, -1), this.#valuesOf(join.range.high, 1)].flat();
      const range = yield* RangeIndex.of(bounds, index, this.#account);
      return { relation: take(relation, range.order), index, range };
    }
    const alternatives: KeyIndex[] = [];
    for (const keys of join.alternatives) alternatives.push(yield* this.#indexOn(keys));
    if (alternatives.length > 0) return { relation, alternatives };
    const index = yield* this.#indexOn(keysOf(join));
    if (join.markKeys.length === 0) {
      // A condition is tested on every pair, where the rest of the pipeline may only count them, or stop at the first.
      const testsPairs = join.kind === "streamingJoin" && conjuncts(join.residual).length > 0;
      if (!testsPairs || !("domains" in index)) return { relation, index };
      return clustered(relation, index, estimateRows(join.probe.logical) * join.probe.kept, this.#account);
    }

    const hasNull = scratch(Uint8Array, relation.length);
    for (const key of join.markKeys) {
      const { nulls } = this.#columnOf(key);
      if (nulls) for (let row = 0; row < nulls.length; row++) hasNull[row] |= nulls[row];
    }
    return { relation, index, candidates: { hasNull, index: yield* this.#indexOn(join.keys, hasNull) } };
  }

  *#indexOn(keys: readonly JoinKey[], early?: Uint8Array): Task<KeyIndex> {
    const { length } = this.relation;
    if (this.join.method === "merge") {
      const columns = keys.map((key) => this.#columnOf(key));
      return yield* mergeIndex(length, columns, this.#account, early);
    }
    const domains: KeyDomain[] = [];
    for (const key of keys) domains.push(yield* this.#domainOf(key));
    return indexRows(length, domains, this.#account, early);
  }

  #vectorOf({ build }: JoinBound): Vector {
    return this.values.get(build) as Vector;
  }

  #columnOf(key: JoinBound): Column {
    return flatten(this.#vectorOf(key));
  }

  /** `outward` is the sign of the infinity that stands for a missing bound. */
  #valuesOf(bound: RangeBound | undefined, outward: 1 | -1): BoundValues[] {
    const sign = bound?.openOn === "build" ? outward : -outward;
    return bound ? [{ column: this.#columnOf(bound), nullAs: sign * Number.POSITIVE_INFINITY }] : [];
  }

  *#domainOf(key: JoinKey): Task<KeyDomain> {
    const domain = this.#domains.get(key) ?? (yield* keyDomain(this.#vectorOf(key), key.nullSafe, this.#account));
    this.#domains.set(key, domain);
    return domain;
  }

  /** The range to pass to the probe side: no probe value beyond the build side's extreme can match. */
  #boundOf(bound: JoinBound): KeySet | undefined {
    const { low, high } = this.join.range;
    if (bound !== low && bound !== high) return undefined;
    const column = this.#columnOf(bound);
    const values = storageOf(column);
    if (!isNumberArray(values) || values.includes(Number.NaN)) return undefined;
    const { min, max } = boundsOf(values, column.nulls, 0, column.length);
    return bound === low ? { min, max: Number.POSITIVE_INFINITY } : { min: Number.NEGATIVE_INFINITY, max };
  }
}
