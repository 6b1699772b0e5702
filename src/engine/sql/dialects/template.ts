import { MAX_PLAN_NODES, overLimit } from "../../types/limits.ts";
import type { ExpressionSyntax } from "../ast.ts";
import { Cursor, type Piece } from "../cursor.ts";
import { parseExpression } from "../expressions.ts";

const HOLE = /\$(\d+)/;

/**
 * Reads the text from `start` to the cursor as `template`, in which `$1`, `$2`, ... stand for `pieces`. The one
 * template gives both our syntax tree and DuckDB's text.
 */
export function expandTemplate(
  cursor: Cursor,
  start: number,
  template: string,
  pieces: readonly Piece[],
): ExpressionSyntax {
  const span = cursor.spanFrom(start);
  const parts = template.split(HOLE).map((part, i) => (i % 2 === 0 ? part : pieces[Number(part) - 1]));
  const used = parts.filter((part) => typeof part !== "string");
  countCopies(cursor, start, used.length / Math.max(1, new Set(used).size));
  const isAtom = ({ kind }: ExpressionSyntax): boolean => ["column", "literal", "call", "cast"].includes(kind);
  cursor.replaceFrom(
    start,
    ...parts.flatMap((part) => (typeof part === "string" || isAtom(part.syntax) ? [part] : ["(", part, ")"])),
  );
  const holes = pieces.map((piece) => piece.syntax);
  return parseExpression(new Cursor({ text: template, locate: () => span }, false, holes));
}

/** Templates that repeat a piece multiply when they are nested in one another. */
function countCopies(cursor: Cursor, start: number, copies: number): void {
  if (copies <= 1) return;
  let inner = 1;
  while ((cursor.repeats.at(-1)?.start ?? -1) >= start) inner = Math.max(inner, cursor.repeats.pop()?.copies ?? 1);
  cursor.repeats.push({ start, copies: inner * copies * 2 });
  if (inner * copies > MAX_PLAN_NODES)
    throw overLimit("The size of this expression", MAX_PLAN_NODES, cursor.spanFrom(start));
}
