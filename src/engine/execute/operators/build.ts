import { type Column, isNumberArray } from "../../catalog/column.ts";
import { boundsOf } from "../../catalog/column-builder.ts";
import { estimateRows } from "../../logical/estimates/index.ts";
import { denseKeyOf } from "../../logical/join-sides.ts";
import { outputIds, underlyingColumn } from "../../logical/properties.ts";
import { type BlockingJoin, keysOf, type StreamingJoin } from "../../physical/node.ts";
import type { Build } from "../codegen/probe.ts";
import type { Demand, KeyFilter } from "../demand.ts";
import { materializeWith, storedRows } from "../pipeline/drive.ts";
import type { Run } from "../run.ts";
import { RankedBitmap } from "../runtime/bitmap.ts";
import { denseIndex, indexRows } from "../runtime/join-index.ts";
import { type KeyDomain, keyDomain } from "../runtime/key-domain.ts";
import { type KeySet, keySetOf } from "../runtime/key-set.ts";
import type { Account } from "../runtime/memory.ts";
import { RangeIndex } from "../runtime/range-index.ts";
import { flatten, type Relation, take, type Vector } from "../runtime/relation.ts";
import { scratch } from "../runtime/scratch.ts";
import type { Task } from "../runtime/task.ts";

type Join = StreamingJoin | BlockingJoin;

/** Trying this many rows is as quick as searching them. */
const FEW_ROWS = 16;
/** Sieving this many rows takes about as long as one probe row does to get through its pipeline. */
const SCANNED_PER_PROBE = 16;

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
  const ready = withoutIndexing(run, join, filters);
  if (ready) return ready;
  const ofBuild = { columns: demand.columns, filters };
  const { relation, values } = await materializeWith(run, join.build, ofBuild, join, indexed);
  const index = keysOf(join).length > 0 ? indexKeys : indexRange;
  const timing = run.recorder.timing(join.build, [join.build, join]);
  const build = await run.complete(timing, index(join, relation, values, run.accountOf(join)));
  if (join.reusesBuild) run.reusedBuilds.set(join, build);
  return build;
}

/** A table that is its own index is neither scanned nor indexed. Filters are worth that unless few rows probe it. */
function withoutIndexing(run: Run, join: Join, filters: readonly KeyFilter[]): PreparedBuild | undefined {
  const { build, probe } = join;
  const hasOneKey = join.kind === "streamingJoin" && join.keys.length === 1 && join.markKeys.length === 0;
  if (build.kind !== "scan" || !hasOneKey) return undefined;
  const bounds = denseKeyOf(build.logical, join.logical);
  if (!bounds || (filters.length > 0 && SCANNED_PER_PROBE * estimateRows(probe.logical) > estimateRows(build.logical)))
    return undefined;
  run.recorder.addLookups(build, join, probe);
  const probeFilters = probeFiltersOf(join, () => bounds);
  return { relation: storedRows(build.logical), index: denseIndex(bounds), probeFilters, matchesNothing: false };
}

function probeFiltersOf(join: Join, setOf: (key: number) => KeySet | undefined): KeyFilter[] {
  return (dropsUnmatchedProbeRows(join) ? keysOf(join) : []).flatMap(({ probe }, key) => {
    const column = underlyingColumn(probe);
    const keys = column === undefined ? undefined : setOf(key);
    return column !== undefined && keys ? [{ column, keys, join }] : [];
  });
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
  const columns = values.map(flatten);
  const range = columns.length > 0 && rows.length > FEW_ROWS ? yield* RangeIndex.of(columns, account) : undefined;
  const probeFilters = dropsUnmatchedProbeRows(join) ? boundFilters(join, columns) : [];
  const matchesNothing = dropsUnmatchedProbeRows(join) && rows.length === 0;
  return { relation: range ? take(rows, range.order) : rows, range, probeFilters, matchesNothing };
}

/** No probe value can lie beyond all the build values that are to bound it. */
function boundFilters(join: Join, columns: readonly Column[]): KeyFilter[] {
  const sides = (["low", "high"] as const).filter((side) => join.range[side]);
  return sides.flatMap((side, i) => {
    const { values, nulls, length } = columns[i];
    const probe = join.range[side]?.probe;
    const column = probe && underlyingColumn(probe);
    if (column === undefined || !isNumberArray(values) || values.includes(Number.NaN)) return [];
    const { min, max } = boundsOf(values, nulls, 0, length);
    const keys = side === "low" ? { min, max: Number.POSITIVE_INFINITY } : { min: Number.NEGATIVE_INFINITY, max };
    return [{ column, keys, join }];
  });
}

function* indexKeys(join: Join, relation: Relation, values: readonly Vector[], account: Account): Task<PreparedBuild> {
  const keys = keysOf(join);
  const domains: KeyDomain[] = [];
  for (const [i, key] of keys.entries()) domains.push(yield* keyDomain(values[i], key.nullSafe, account));
  const index = indexRows(relation.length, domains, account);
  const bits = keys.length === 1 && index.slots instanceof RankedBitmap ? index.slots.bits : undefined;
  const probeFilters = probeFiltersOf(join, (key) => keySetOf(domains[key], bits));
  const candidates =
    keys.length > join.keys.length ? markCandidates(relation.length, domains, join.keys.length, account) : undefined;
  return {
    relation,
    index,
    candidates,
    probeFilters,
    matchesNothing: dropsUnmatchedProbeRows(join) && index.longestChain === 0,
  };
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
