import { and, conjuncts } from "../logical/build.ts";
import type { Comparison, Expression } from "../logical/expression.ts";
import { buildsLeft } from "../logical/join-sides.ts";
import type { Join, LogicalNode } from "../logical/node.ts";
import { isVolatile, outputIds, readsAny } from "../logical/properties.ts";
import { isExact, isFloating } from "../types/sql-type.ts";
import type { BlockingJoin, JoinBound, JoinKey, PhysicalNode, StreamingJoin } from "./node.ts";

/** Whether a plan gives other rows in each round of a recursion. */
export type Varies = (plan: LogicalNode) => boolean;

export function planJoin(
  id: number,
  logical: Join,
  [left, right]: readonly PhysicalNode[],
  varies: Varies,
): StreamingJoin | BlockingJoin {
  const isLeftBuilt = prefersBuildingLeft(logical, varies);
  const [probe, build] = isLeftBuilt ? [right, left] : [left, right];
  const sides: Sides = [probe.logical, build.logical];
  const { keys, rest } = splitKeys(logical.condition, sides);
  const test = logical.mark && splitKeys(logical.mark.test, sides);
  const markKeys = test?.rest.length === 0 && test.keys.every((key) => !key.nullSafe) ? test.keys : [];
  const range = keys.length + markKeys.length === 0 ? rangeOf(rest, sides) : {};
  const reusesBuild = varies(probe.logical) && !varies(build.logical);
  const join = { id, logical, probe, build, keys, range, residual: and(rest), reusesBuild };

  const mode = logical.type === "right" ? "left" : logical.type;
  const keepsBuildRows = isLeftBuilt !== (logical.type === "right");
  if (mode === "full" || (keepsBuildRows && mode !== "inner" && mode !== "mark")) {
    return { ...join, kind: "blockingJoin", mode };
  }
  return { ...join, kind: "streamingJoin", mode, markKeys };
}

/** In a recursion, the side that stays the same is indexed, once. */
function prefersBuildingLeft(join: Join, varies: Varies): boolean {
  const isFree = join.type !== "mark" && !join.ordered;
  return isFree && varies(join.left) !== varies(join.right) ? varies(join.right) : buildsLeft(join);
}

type Sides = readonly [probe: LogicalNode, build: LogicalNode];

/** A comparison of a value of the probe side with one of the build side. */
function acrossSides(test: Expression, [probe, build]: Sides): (JoinBound & { comparison: Comparison }) | undefined {
  if (test.kind !== "comparison" || isVolatile(test)) return undefined;
  const isOf = (expression: Expression, side: LogicalNode, other: LogicalNode): boolean =>
    readsAny(expression, outputIds(side)) && !readsAny(expression, outputIds(other));
  const [ofProbe, ofBuild] = isOf(test.left, probe, build) ? [test.left, test.right] : [test.right, test.left];
  return isOf(ofProbe, probe, build) && isOf(ofBuild, build, probe)
    ? { probe: ofProbe, build: ofBuild, comparison: test }
    : undefined;
}

function splitKeys(condition: Expression, sides: Sides): { keys: JoinKey[]; rest: Expression[] } {
  const keys: JoinKey[] = [];
  const rest: Expression[] = [];
  for (const conjunct of conjuncts(condition)) {
    const across = acrossSides(conjunct, sides);
    const nullSafe = across?.comparison.operator === "is not distinct from";
    if (nullSafe || across?.comparison.operator === "=")
      keys.push({ probe: across.probe, build: across.build, nullSafe });
    else rest.push(conjunct);
  }
  return { keys, rest };
}

/** Looks only at the leading tests, since any other may rely on those before it as its guard. */
function rangeOf(tests: readonly Expression[], sides: Sides): StreamingJoin["range"] {
  const range: { low?: JoinBound; high?: JoinBound } = {};
  for (const test of tests) {
    const across = acrossSides(test, sides);
    if (!across || !/^[<>]=?$/.test(across.comparison.operator)) break;
    const { comparison, build } = across;
    if (!isExact(build.type) && !isFloating(build.type)) break;
    range[comparison.operator.startsWith("<") === (comparison.left === build) ? "low" : "high"] ??= across;
  }
  return range;
}
