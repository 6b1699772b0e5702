import type { Bounds } from "../types/value.ts";
import { conjuncts } from "./build.ts";
import { estimateRows } from "./estimates/index.ts";
import type { Join, LogicalNode } from "./node.ts";
import { outputIds, readsAny, underlyingColumn } from "./properties.ts";

/** An index this small is built at once, so the inputs keep their sides and the rows their order. */
const TRIVIAL_BUILD_ROWS = 64;

/** Which input of a join is indexed: the smaller, unless the other needs no index. */
export function buildsLeft(join: Join): boolean {
  const { type, left, right, ordered } = join;
  if (type === "mark" || ordered) return false;
  const [leftRows, rightRows] = [estimateRows(left), estimateRows(right)];
  if (type === "right") return leftRows <= Math.max(TRIVIAL_BUILD_ROWS, rightRows);
  if (rightRows <= TRIVIAL_BUILD_ROWS || (type !== "full" && denseKeyOf(right, join))) return false;
  return rightRows > leftRows || (type === "inner" && denseKeyOf(left, join) !== undefined);
}

/** The range of the key, if a whole table is joined on one that counts up one by one, and so says where its row is. */
export function denseKeyOf(side: LogicalNode, { condition }: Join): Bounds | undefined {
  if (side.kind !== "scan" || side.table.assumed) return undefined;
  const [test, ...others] = conjuncts(condition);
  if (others.length > 0 || test?.kind !== "comparison" || test.operator !== "=") return undefined;
  const [key, other] = readsAny(test.left, outputIds(side)) ? [test.left, test.right] : [test.right, test.left];
  const at = side.columns.findIndex(({ id }) => id === underlyingColumn(key));
  if (at < 0 || readsAny(other, outputIds(side))) return undefined;
  const { layout, bounds, length } = side.table.data.column(side.positions[at]);
  return layout?.sorted && layout.unique && bounds && bounds.max - bounds.min === length - 1 ? bounds : undefined;
}
