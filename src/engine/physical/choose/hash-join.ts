import { columnEstimate, distinctOf } from "../../logical/estimates/columns.ts";
import { combinationsOf } from "../../logical/estimates/groups.ts";
import { estimateOf } from "../../logical/estimates/index.ts";
import type { Expression } from "../../logical/expression.ts";
import type { LogicalNode } from "../../logical/node.ts";
import { isBoxed, isExact, isFloating } from "../../types/sql-type.ts";
import type { Sides } from "../join-condition.ts";
import { type JoinKey, keysOf } from "../node.ts";
import { costOfWork, RATES, type Work } from "../rates.ts";
import { type JoinOffer, type JoinProblem, type JoinSizes, pairWork, scanWork, withoutAlternatives } from "./method.ts";

/** Whether a bit for each possible key takes little enough room. Keys that pass this need no hashing. */
export function isWorthABitmap(keySpace: number, rows: number): boolean {
  return keySpace <= Math.max(1 << 23, 64 * rows);
}

/** About how many codes an index needs for the values of a key. */
export function keyRange(key: Expression, input: LogicalNode): number {
  const estimate = estimateOf(input);
  const { min, max } = columnEstimate(key, estimate) ?? {};
  if (isFloating(key.type) || isBoxed(key.type)) return Number.POSITIVE_INFINITY;
  return isExact(key.type) && min !== undefined && max !== undefined ? max - min + 1 : distinctOf(key, estimate);
}

/** Timestamps are far apart, however few they are. */
export function keySpaceOf(keys: readonly JoinKey[], build: LogicalNode): number {
  const isComputedTimestamp = (key: Expression): boolean => key.kind !== "column" && key.type.kind === "timestamp";
  if (keys.some((key) => isComputedTimestamp(key.build))) return Number.POSITIVE_INFINITY;
  return keys.reduce((space, key) => space * keyRange(key.build, build), 1);
}

export function hashWork(sizes: JoinSizes, keySpace: number, indexes = 1): Work {
  const [build, probe] = [indexes * sizes.build, indexes * sizes.passing];
  const hashed = isWorthABitmap(keySpace, sizes.build) ? 0 : build + probe;
  return [[RATES.index, build], [RATES.probe, probe], [RATES.hash, hashed], ...pairWork(sizes)];
}

/** Indexes the build side on the keys, or once for each branch of an OR. */
export function hashJoin({ probe, build, condition, sizes }: JoinProblem): JoinOffer | string {
  const spaceOf = (keys: readonly JoinKey[]): number => keySpaceOf(keys, build);
  const onKeys = keysOf(condition).length > 0 && {
    matching: withoutAlternatives(condition),
    work: hashWork(sizes, spaceOf(keysOf(condition))),
    inputWork: scanWork(sizes),
    how: "Indexes the build side on its keys, and probes the index for each row of the other.",
  };
  if (condition.alternatives.length === 0) return onKeys || "The condition has no equality between the two sides.";

  const alternatives = condition.alternatives.map((keys) => [...condition.keys, ...keys]);
  const pairs = alternatives.reduce(
    (sum, keys) => sum + matchingShare(keys, [probe, build]) * sizes.probe * sizes.build,
    0,
  );
  const work = hashWork(
    { ...sizes, passing: sizes.probe, pairs },
    Math.max(...alternatives.map(spaceOf)),
    alternatives.length,
  );
  if (onKeys && costOfWork(onKeys.work) <= costOfWork(work)) return onKeys;
  return {
    matching: { ...condition, keys: [], alternatives, range: {} },
    work,
    how: "Indexes the build side once for each branch of the OR, and tests the rows that any of the indexes finds.",
  };
}

/**
 * The share of all pairs of rows whose keys are equal. The side with fewer values is assumed to have only values of the
 * other.
 */
export function matchingShare(keys: readonly JoinKey[], [probe, build]: Sides): number {
  const ofProbe = combinationsOf(
    keys.map((key) => key.probe),
    estimateOf(probe),
  );
  return (
    1 /
    Math.max(
      ofProbe,
      combinationsOf(
        keys.map((key) => key.build),
        estimateOf(build),
      ),
    )
  );
}
