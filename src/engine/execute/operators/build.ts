import { outputIds } from "../../logical/properties.ts";
import { type BlockingJoin, keysOf, type StreamingJoin } from "../../physical/node.ts";
import type { Build } from "../codegen/probe.ts";
import { type Demand, type KeyFilter, underlyingColumn } from "../demand.ts";
import { materializeWith } from "../pipeline/drive.ts";
import type { Run } from "../run.ts";
import { indexRows } from "../runtime/join-index.ts";
import { type KeyDomain, keyDomain } from "../runtime/key-domain.ts";
import { keySetOf } from "../runtime/key-set.ts";
import type { Account } from "../runtime/memory.ts";
import { RangeIndex } from "../runtime/range-index.ts";
import { flatten, type Relation, take, type Vector } from "../runtime/relation.ts";
import { scratch } from "../runtime/scratch.ts";
import type { Task } from "../runtime/task.ts";

type Join = StreamingJoin | BlockingJoin;

/** Trying this many rows is as quick as searching them. */
const FEW_ROWS = 16;

export interface PreparedBuild extends Build {
  /** Filters that the probe side may apply. */
  readonly probeFilters: readonly KeyFilter[];
  /** No probe row can affect the result, so the probe side need not run. */
  readonly matchesNothing: boolean;
}

/** Runs and indexes the build side. `demand` is what is asked of the join, with the columns that it reads itself. */
export async function prepareBuild(run: Run, join: Join, demand: Demand): Promise<PreparedBuild> {
  const reused = run.reusedBuilds.get(join);
  if (reused) return reused;
  const indexed = [...keysOf(join), join.range.low, join.range.high].flatMap((key) => key?.build ?? []);
  const filters = join.reusesBuild ? [] : buildFilters(join, demand.filters);
  const ofBuild = { columns: demand.columns, filters };
  const { relation, values } = await materializeWith(run, join.build, ofBuild, join, indexed);
  const index = keysOf(join).length > 0 ? indexKeys : indexRange;
  const timing = run.recorder.timing(join.build, [join.build, join]);
  const build = await run.complete(timing, index(join, relation, values, run.accountOf(join)));
  if (join.reusesBuild) run.reusedBuilds.set(join, build);
  return build;
}

function dropsUnmatchedProbeRows({ kind, mode }: Join): boolean {
  return kind === "blockingJoin" ? mode !== "full" : mode === "inner" || mode === "semi";
}

/** A filter applies to the build side if it is on a column of that side, or on a probe key that equals one. */
function buildFilters(join: Join, filters: readonly KeyFilter[]): KeyFilter[] {
  if (join.mode === "full" || (join.kind === "streamingJoin" && (join.mode === "anti" || join.mode === "mark")))
    return [];
  const givesOwnRows = join.kind === "blockingJoin" || join.mode === "inner";
  return filters.flatMap((filter) => {
    if (outputIds(join.build.logical).has(filter.column)) return givesOwnRows ? [filter] : [];
    const key =
      join.kind === "streamingJoin" && join.keys.find(({ probe }) => underlyingColumn(probe) === filter.column);
    const column = key ? underlyingColumn(key.build) : undefined;
    return column === undefined ? [] : [{ ...filter, column }];
  });
}

function* indexRange(join: Join, rows: Relation, values: readonly Vector[], account: Account): Task<PreparedBuild> {
  const range =
    values.length > 0 && rows.length > FEW_ROWS ? yield* RangeIndex.of(values.map(flatten), account) : undefined;
  const matchesNothing = dropsUnmatchedProbeRows(join) && rows.length === 0;
  return { relation: range ? take(rows, range.order) : rows, range, probeFilters: [], matchesNothing };
}

function* indexKeys(join: Join, relation: Relation, values: readonly Vector[], account: Account): Task<PreparedBuild> {
  const keys = keysOf(join);
  const domains: KeyDomain[] = [];
  for (const [i, key] of keys.entries()) domains.push(yield* keyDomain(values[i], key.nullSafe, account));
  const index = indexRows(relation.length, domains, account);
  const drops = dropsUnmatchedProbeRows(join);
  const probeFilters = (drops ? keys : []).flatMap(({ probe }, i) => {
    const column = underlyingColumn(probe);
    const set = column === undefined ? undefined : keySetOf(domains[i]);
    return column !== undefined && set ? [{ column, keys: set, join }] : [];
  });
  const candidates =
    keys.length > join.keys.length ? markCandidates(relation.length, domains, join.keys.length, account) : undefined;
  return { relation, index, candidates, probeFilters, matchesNothing: drops && index.longestChain === 0 };
}

function markCandidates(
  rows: number,
  domains: readonly KeyDomain[],
  ownKeys: number,
  account: Account,
): Build["candidates"] {
  const hasNull = scratch(Uint8Array, rows);
  for (const { codes } of domains.slice(ownKeys)) {
    for (let row = 0; row < rows; row++) if (codes[row] < 0) hasNull[row] = 1;
  }
  return { hasNull, index: indexRows(rows, domains.slice(0, ownKeys), account, hasNull) };
}
