import { and, conjuncts } from "../logical/build.ts";
import { estimateRows } from "../logical/estimates/index.ts";
import type { Expression } from "../logical/expression.ts";
import type { Join, LogicalNode } from "../logical/node.ts";
import { isVolatile, outputIds, readsAny } from "../logical/properties.ts";
import type { BlockingJoin, JoinKey, PhysicalNode, StreamingJoin } from "./node.ts";

/** Whether a plan gives other rows in each round of a recursion. */
export type Varies = (plan: LogicalNode) => boolean;

/** An index this small is built at once, so the inputs keep their sides and the rows their order. */
const TRIVIAL_BUILD_ROWS = 64;

export function planJoin(
  id: number,
  logical: Join,
  [left, right]: readonly PhysicalNode[],
  varies: Varies,
): StreamingJoin | BlockingJoin {
  const buildsLeft = prefersBuildingLeft(logical, varies);
  const [probe, build] = buildsLeft ? [right, left] : [left, right];
  const { keys, rest } = splitKeys(logical.condition, probe.logical, build.logical);
  const reusesBuild = varies(probe.logical) && !varies(build.logical);
  const join = { id, logical, probe, build, keys, residual: and(rest), reusesBuild };

  const mode = logical.type === "right" ? "left" : logical.type;
  const keepsBuildRows = buildsLeft !== (logical.type === "right");
  if (mode === "full" || (keepsBuildRows && mode !== "inner" && mode !== "mark")) {
    return { ...join, kind: "blockingJoin", mode };
  }
  const test = logical.mark && splitKeys(logical.mark.test, probe.logical, build.logical);
  const isAllEqualities = test?.rest.length === 0 && test.keys.every((key) => !key.nullSafe);
  return { ...join, kind: "streamingJoin", mode, markKeys: isAllEqualities ? test.keys : [] };
}

function prefersBuildingLeft({ type, left, right, ordered }: Join, varies: Varies): boolean {
  if (type === "mark" || ordered) return false;
  if (varies(left) !== varies(right)) return varies(right);
  const [leftRows, rightRows] = [estimateRows(left), estimateRows(right)];
  if (type === "right") return leftRows <= Math.max(TRIVIAL_BUILD_ROWS, rightRows);
  return rightRows > Math.max(TRIVIAL_BUILD_ROWS, leftRows);
}

function splitKeys(
  condition: Expression,
  probe: LogicalNode,
  build: LogicalNode,
): { keys: JoinKey[]; rest: Expression[] } {
  const keys: JoinKey[] = [];
  const rest: Expression[] = [];
  const isOf = (expression: Expression, side: LogicalNode, other: LogicalNode): boolean =>
    readsAny(expression, outputIds(side)) && !readsAny(expression, outputIds(other));
  for (const conjunct of conjuncts(condition)) {
    if (conjunct.kind === "comparison" && !isVolatile(conjunct)) {
      const { operator, left, right } = conjunct;
      const nullSafe = operator === "is not distinct from";
      const [ofProbe, ofBuild] = isOf(left, probe, build) ? [left, right] : [right, left];
      if ((operator === "=" || nullSafe) && isOf(ofProbe, probe, build) && isOf(ofBuild, build, probe)) {
        keys.push({ probe: ofProbe, build: ofBuild, nullSafe });
        continue;
      }
    }
    rest.push(conjunct);
  }
  return { keys, rest };
}
