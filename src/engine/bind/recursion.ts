import type { CteDefinition, LogicalNode } from "../logical/node.ts";
import type { CteSyntax, SetOperationSyntax } from "../sql/ast.ts";
import { stored, withCtes } from "./cte.ts";
import { bindKeyedRecursion } from "./keyed-recursion.ts";
import { tableColumnNames, textsOf } from "./namespace.ts";
import { conform, typesOf } from "./projection.ts";
import { bindQueryBody } from "./query.ts";
import type { CteBinding, Environment, Result } from "./scope.ts";
import { combine, fitWidth } from "./set-operation.ts";
import { binderError } from "./statement.ts";

/** A union under WITH RECURSIVE: its last branch is the step, and may read the CTE. Undefined for any other body. */
export function bindRecursion(syntax: CteSyntax, cte: CteDefinition, env: Environment): Result | undefined {
  const { query } = syntax;
  const { body } = query;
  if (body.kind !== "setOperation" || body.operator !== "union" || body.byName) return undefined;
  if (query.orderBy.length === 0 && !query.limit) {
    return withCtes(query.with, env, (within) => bindUnion(syntax, body, cte, within));
  }
  if (env.statement.forgiving) return undefined;
  const span = query.orderBySpan ?? query.limit?.span;
  throw binderError(
    "A recursive CTE cannot have ORDER BY, LIMIT or OFFSET. Put them on the query that reads it.",
    span,
  );
}

function bindUnion(syntax: CteSyntax, union: SetOperationSyntax, cte: CteDefinition, env: Environment): Result {
  const { statement } = env;
  const { operands, all, span } = union;
  const seeds = operands.slice(0, -1).map((operand) => bindQueryBody(operand, env));
  const first = seeds.length === 1 ? seeds[0] : combine(union, seeds, statement);
  const seed = stored(first, operands[0].span, statement);
  const names = tableColumnNames(first.names, textsOf(syntax.columns));
  const seedTypes = typesOf(seed.columns);

  const self: CteBinding = { kind: "workingScan", id: statement.ids.next(), cte, names, types: seedTypes };
  const last = operands[operands.length - 1];
  if (syntax.usingKey) return bindKeyedRecursion(syntax.usingKey, union, seed, self, env);
  const ctes = { bindings: new Map([[cte.name.toLowerCase(), self]]), outer: env.ctes };
  const written = bindQueryBody(last, { ...env, ctes });
  if (!self.isRead && statement.forgiving) return combine(union, [...seeds, written], statement);
  // The seed alone decides the types, as in DuckDB, even where the last branch does not read the CTE.
  const step = conform(fitWidth(written, names, last.span, statement), seedTypes, last.span, statement);
  if (!self.isRead)
    return combine(
      union,
      [seed, step].map((branch) => ({ ...branch, names })),
      statement,
    );
  const columns = names.map((name, position) => statement.column(name, seedTypes[position]));
  const origin = statement.origin(span);
  const plan: LogicalNode = { kind: "recursion", origin, id: self.id, cte, all, seed, step, columns };
  return { plan, columns, names };
}
