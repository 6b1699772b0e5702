import { passOn } from "../../logical/build.ts";
import { renameReads } from "../../logical/copy.ts";
import type { Assignment, ColumnId, ColumnRef } from "../../logical/expression.ts";
import type { Branch, LogicalNode, Project, SetOperation } from "../../logical/node.ts";
import { mapPlan } from "../../logical/node-tree.ts";
import { mergeOrigins } from "../../logical/origin.ts";
import { defineRule } from "../rule.ts";

/**
 * Removes projections that only rename, so that the operators on both sides of one can meet: joins
 * to be reordered together, unions to become one.
 *
 *   Join x = y                Join a = y
 *     Project a AS x    ->      Scan t
 *       Scan t
 */
export const projectionMerging = defineRule({
  name: "projection_merging",
  summary: "Remove the mere renaming of columns, and merge nested unions",
  apply(plan, { query }) {
    const wanted = new Set(query.columns.map(({ id }) => id));
    const originals = new Map<ColumnId, ColumnRef>();
    const originalOf = (column: ColumnRef): ColumnRef => originals.get(column.id) ?? column;
    const isRenaming = ({ column, expression }: Assignment): boolean =>
      expression.kind === "column" && (expression.id === column.id || !wanted.has(column.id));
    return mapPlan(plan, (written) => {
      const node = originals.size > 0 ? renameReads(written, originalOf) : written;
      // What passed a renamed column on now defines it.
      for (const { column } of node.kind === "project" ? node.items : node.kind === "aggregate" ? node.groups : [])
        originals.delete(column.id);
      if (node.kind === "setOperation") return flattened(node);
      if (node.kind !== "project") return node;
      const computed = node.items.filter((item) => !isRenaming(item));
      const passed = new Map<ColumnId, ColumnRef>();
      let renames = false;
      for (const item of node.items) {
        const { column, expression } = item;
        if (expression.kind !== "column" || !isRenaming(item)) continue;
        passed.set(expression.id, expression);
        if (expression.id === column.id) continue;
        originals.set(column.id, expression);
        renames = true;
      }
      if (computed.length === 0) return withCopiesOf(node);
      return renames ? { ...node, items: [...[...passed.values()].map(passOn), ...computed] } : node;
    });
  },
});

/** The input stands in for the projection, and so for any CTE body that was nothing more. */
function withCopiesOf({ input, origin }: Project): LogicalNode {
  const merged = mergeOrigins(input.origin, { spans: [], copies: origin.copies });
  return merged === input.origin ? input : { ...input, origin: merged };
}

function flattened(union: SetOperation): SetOperation {
  const isNested = ({ plan }: Branch): boolean => plan.kind === "setOperation" && plan.operator === "union" && plan.all;
  if (union.operator !== "union" || !union.branches.some(isNested)) return union;
  const branches = union.branches.flatMap((branch): readonly Branch[] => {
    const { plan: nested, columns } = branch;
    if (nested.kind !== "setOperation" || !isNested(branch)) return [branch];
    const positions = columns.map(({ id }) => nested.columns.findIndex((column) => column.id === id));
    return nested.branches.map((inner) => ({
      plan: inner.plan,
      columns: positions.map((position) => inner.columns[position]),
    }));
  });
  return { ...union, branches };
}
