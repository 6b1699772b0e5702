import { and } from "../logical/build.ts";
import type { Expression, SortKey } from "../logical/expression.ts";
import type { LogicalNode } from "../logical/node.ts";
import type { ExpressionSyntax, QuerySyntax, Select } from "../sql/ast.ts";
import { type Span, SqlError } from "../types/errors.ts";
import { BOOLEAN } from "../types/sql-type.ts";
import { Aggregation } from "./aggregation.ts";
import { rowItems } from "./comparison.ts";
import { attempt, castTo } from "./convert.ts";
import { bindCondition, bindExpression, sortKey, spreadRows } from "./expression.ts";
import { bindFrom } from "./from.ts";
import { bindGroupBy, Groups } from "./groups.ts";
import { filter, project } from "./projection.ts";
import { type Aliases, type Environment, type Item, Level, type Result, type Scope } from "./scope.ts";
import { SelectList } from "./select-list.ts";
import { bindForEachColumn, expandItems } from "./star.ts";
import { binderError, type StatementState } from "./statement.ts";
import { windowNodes, withBase } from "./window-call.ts";

type Ordering = Pick<QuerySyntax, "orderBy" | "orderBySpan">;

/** Gives, from the bottom: FROM, WHERE, aggregate, HAVING, windows, QUALIFY, projection, DISTINCT, sort. */
export function bindSelect(select: Select, env: Environment, ordering: Ordering = { orderBy: [] }): Result {
  const { statement } = env;
  const { clauses } = select;
  const source = bindFrom(select.from, env, select.ordered, clauses.from ?? select.span);
  const level = new Level(source.namespace);
  for (const { name, window } of select.windows) {
    if (level.namedWindows.has(name.text.toLowerCase()))
      throw binderError(`Window "${name.text}" is defined twice`, name.span);
    level.namedWindows.set(name.text.toLowerCase(), withBase(window, level));
  }
  const aliases = aliasesOf(expandItems(select.items, { env, level, clause: "SELECT" }));
  const early = (clause: string): Scope => ({ env, level, clause, aliases });
  const late = (clause: string): Scope => ({ ...early(clause), allowsAggregates: true, allowsWindows: true });

  let { plan } = source;
  if (select.where)
    plan = filter(plan, bindWhere(select.where, early("WHERE")), clauses.where ?? select.span, statement);
  if (select.groupBy && select.groupBy !== "all") {
    const scope = { ...early("GROUP BY"), aliases: statement.forgiving ? aliases : undefined };
    level.groups = bindGroupBy(select.groupBy, aliases, scope);
  }
  const list = new SelectList(aliases, late("SELECT"), select.groupBy === "all");
  let having = select.having && bindCondition(select.having, { ...late("HAVING"), allowsWindows: false });
  let qualify = select.qualify && bindCondition(select.qualify, late("QUALIFY"));
  const distinctOn = select.distinctOn
    ?.flatMap(rowItems)
    .flatMap((term) => list.positionsFor(term, late("DISTINCT ON")));
  const order = spreadRows(ordering.orderBy, late("ORDER BY")).flatMap((item) =>
    list.positionsFor(item.expression, late("ORDER BY")).map((position) => ({ position, item })),
  );

  let { expressions } = list;
  let windows = [...level.windows.values()];
  if (qualify && windows.length === 0)
    statement.mismatch(binderError("QUALIFY needs a window function", clauses.qualify));
  if (level.groups || level.aggregates.size > 0 || having) {
    const aggregation = new Aggregation(level, level.groups ?? new Groups(statement), select.span, statement);
    if (having && select.groupBy === "all") aggregation.groupByColumnsOf(having);
    expressions = expressions.map((expression) => aggregation.rewriteColumn(expression));
    having &&= aggregation.rewrite(having);
    qualify &&= aggregation.rewrite(qualify);
    windows = windows.map((window) => aggregation.rewriteWindow(window));
    plan = aggregation.node(plan, clauses.groupBy);
  }
  if (having) plan = filter(plan, having, clauses.having ?? select.span, statement);
  plan = windowNodes(plan, windows, statement);
  if (qualify) plan = filter(plan, qualify, clauses.qualify ?? select.span, statement);

  const span = clauses.select ?? select.span;
  const projected = project(plan, expressions, list.names, span, statement);
  const columns = projected.columns.slice(0, aliases.items.length);
  const keys = order.map(({ position, item }) => sortKey(projected.columns[position], item));
  plan = projected.plan;
  if (select.distinct) {
    const input = distinctOn ? sorted(plan, keys, ordering.orderBySpan, statement) : plan;
    const on = distinctOn?.map((position) => projected.columns[position]) ?? columns;
    plan = { kind: "distinct", origin: statement.origin(span), input, keys: on };
  }
  return {
    plan: sorted(plan, keys, ordering.orderBySpan, statement),
    columns,
    names: list.names.slice(0, columns.length),
    positionOf(syntax) {
      const bound = attempt(() => bindExpression(syntax, { ...late("ORDER BY"), aliases: undefined }));
      return bound instanceof SqlError ? undefined : list.visiblePosition(bound);
    },
  };
}

export function sorted(
  input: LogicalNode,
  keys: readonly SortKey[],
  span: Span | undefined,
  statement: StatementState,
): LogicalNode {
  return keys.length === 0 ? input : { kind: "sort", origin: statement.origin(span), input, keys };
}

function aliasesOf(items: readonly Item[]): Aliases {
  const positions = new Map<string, number[]>();
  for (const [position, { name, aliased }] of items.entries()) {
    if (aliased) positions.set(name.toLowerCase(), [...(positions.get(name.toLowerCase()) ?? []), position]);
  }
  return { items, positions, visible: items.length, depth: 0 };
}

/** With COLUMNS(...), the condition must hold for each of the columns. */
export function bindWhere(syntax: ExpressionSyntax, scope: Scope): Expression {
  const conditions = bindForEachColumn(syntax, scope);
  return and(conditions.map((condition) => castTo(condition, BOOLEAN, syntax.span, scope.env.statement)));
}
