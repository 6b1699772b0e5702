import { newColumn, singleRow } from "../../logical/build.ts";
import type { Branch, IdSource, LogicalNode, Values } from "../../logical/node.ts";

/** A VALUES list as a union of projections, which unlike it have an input to join to. */
export function asProjections({ origin, columns, rows }: Values, ids: IdSource): LogicalNode {
  const branches = rows.map((row): Branch => {
    const items = columns.map(({ name, type }, i) => ({ column: newColumn(ids, name, type), expression: row[i] }));
    return {
      plan: { kind: "project", origin, input: singleRow(origin), items },
      columns: items.map((item) => item.column),
    };
  });
  return { kind: "setOperation", origin, operator: "union", all: true, branches, columns };
}
