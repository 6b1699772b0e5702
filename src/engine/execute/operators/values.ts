import { columnOf } from "../../catalog/column-builder.ts";
import { evaluateConstant } from "../../logical/evaluate.ts";
import type { Values } from "../../physical/node.ts";
import { type Relation, relationOf } from "../runtime/relation.ts";

export function values({ logical: { columns, rows } }: Values): Relation {
  const computed = columns.map(({ type }, i) =>
    columnOf(
      type,
      rows.map((row) => evaluateConstant(row[i])),
    ),
  );
  return relationOf(rows.length, columns, computed);
}
