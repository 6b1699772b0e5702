import { isUnionAll } from "../../../logical/build.ts";
import { someExpression } from "../../../logical/expression-tree.ts";
import type { Join, LogicalNode } from "../../../logical/node.ts";
import { expressionsOf } from "../../../logical/node-expressions.ts";
import { mergeObstacle, queryBlock } from "../query-block.ts";

/** SQLite's conditions for flattening one subquery of a FROM clause into the SELECT around it. */

/** What a SELECT does, worded to follow "its body" or "a reader". */
const CLAUSES = {
  limit: "has a LIMIT",
  sort: "sorts",
  distinct: "has DISTINCT",
  aggregate: "aggregates",
  filter: "has a WHERE clause",
  join: "has a join",
  calls: "selects a function or a subquery",
  setOperation: "is a branch of a set operation",
  recursion: "is recursive",
  outerJoin: "has it in an outer join",
  rightJoin: "has it on the right of a RIGHT or FULL JOIN",
  later: "joins it to an earlier table",
} as const;

export type Clause = keyof typeof CLAUSES;

/** The SELECT around a subquery, with all that has been flattened into it, and the subquery's place there. */
export type Place = ReadonlySet<Clause>;

/** The joins of a FROM clause from left to right, and the source before the first. */
export function fromClause(block: readonly LogicalNode[]): { first?: LogicalNode; joins: Join[] } {
  const last = block[block.length - 1];
  const joins: Join[] = [];
  let first = "input" in last ? last.input : undefined;
  // A join in parentheses is a subquery without a select list.
  if (last.kind === "join" || last.kind === "cteScan") first = last;
  for (; first?.kind === "join"; first = first.left) joins.push(first);
  return { first, joins: joins.reverse() };
}

export function isRightJoin({ type }: Join): boolean {
  return type === "right" || type === "full";
}

/** Adds a block's clauses to those around it. What is below a window becomes a sorted subquery of its own. */
export function clausesOf(block: readonly LogicalNode[], around: Place): Place {
  let clauses = new Set(around);
  for (const node of block) {
    if (node.kind === "window") clauses = new Set(node.partitionBy.length + node.orderBy.length > 0 ? ["sort"] : []);
    else if (node.kind === "project" && selectsCall(node)) clauses.add("calls");
    else if (isClause(node.kind)) clauses.add(node.kind);
  }
  return clauses;
}

function isClause(kind: string): kind is Clause {
  return kind in CLAUSES;
}

/** Operators are calls too in our plan, but have no letters in their names. */
function selectsCall(node: LogicalNode): boolean {
  return expressionsOf(node).some((item) =>
    someExpression(item, (part) => part.kind === "subquery" || (part.kind === "call" && /\w/.test(part.name))),
  );
}

/** Why the subquery cannot be flattened at this place, as a clause of a sentence. */
export function flatteningObstacle(written: readonly LogicalNode[], place: Place): string | undefined {
  const dropsOrder = (place.has("sort") || place.has("join")) && !written.some(({ kind }) => kind === "limit");
  const block = dropsOrder ? written.filter(({ kind }) => kind !== "sort") : written;
  const own = ownObstacle(block);
  if (own) return `its body ${own}`;
  if (place.has("rightJoin")) return `a reader ${CLAUSES.rightJoin}`;
  if (place.has("outerJoin") && place.has("distinct")) return `a reader with DISTINCT ${CLAUSES.outerJoin}`;
  for (const [trait, clauses] of conflicts(block)) {
    const clause = clauses.find((clause) => place.has(clause));
    if (clause) return `its body ${trait} while a reader ${CLAUSES[clause]}`;
  }
  return undefined;
}

function ownObstacle(block: readonly LogicalNode[]): string | undefined {
  if (block.some(isUnionAll) && block.some(({ kind }) => kind === "sort" || kind === "limit")) {
    return "sorts or limits a UNION ALL";
  }
  if (block.some((node) => node.kind === "limit" && node.offset > 0)) return "has an OFFSET";
  const selects = [block, ...branchesOf(block)].flat();
  return mergeObstacle(selects.filter((node) => node.kind !== "limit" && node.kind !== "join" && !isUnionAll(node)));
}

/** Each trait of the body, with what a reader must not do if the body is to be flattened. */
function* conflicts(block: readonly LogicalNode[]): Generator<[string, Clause[]]> {
  const has = (kind: LogicalNode["kind"]): boolean => block.some((node) => node.kind === kind);
  if (has("limit")) yield [CLAUSES.limit, ["join", "aggregate", "limit", "setOperation", "filter", "distinct"]];
  if (has("sort")) yield [CLAUSES.sort, ["sort", "aggregate", "calls"]];
  if (has("setOperation")) yield ["has UNION ALL", ["aggregate", "distinct", "outerJoin", "recursion"]];
  const joins = [block, ...branchesOf(block)].flatMap((select) => fromClause(select).joins);
  if (joins.length > 0) yield [CLAUSES.join, ["outerJoin"]];
  if (joins.some(isRightJoin)) yield ["has a RIGHT or FULL JOIN", ["later"]];
}

function branchesOf(block: readonly LogicalNode[]): LogicalNode[][] {
  const last = block[block.length - 1];
  return last.kind === "setOperation" ? last.branches.map(({ plan }) => queryBlock(plan)) : [];
}
