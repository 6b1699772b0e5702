import { aggregateCall } from "./calls.ts";
import { COMPARISONS, expression, leaf, predicate } from "./expressions.ts";
import { optional, type Sql, sql } from "./fragment.ts";
import { aliased, fromClause } from "./from.ts";
import { query, whereClause } from "./queries.ts";
import { correlated, localOnly, type Scope, someFamily, uncorrelated } from "./scope.ts";
import type { Family } from "./tables.ts";

function innerScope(scope: Scope): Scope {
  return scope.dice.chance(0.7) ? correlated(scope) : uncorrelated(scope);
}

/** FROM and WHERE of a subquery. A large table is affordable when it is looked up by its key. */
function body(scope: Scope): { sql: Sql; scope: Scope } {
  const { dice } = scope;
  const key = scope.terms.find((term) => term.key);
  const keyed = scope.tables.filter((table) => table.fields.some((field) => field.key));
  if (key && keyed.length > 0 && dice.chance(0.7)) {
    const source = aliased(scope, dice.pick(keyed));
    const inner = { ...correlated(scope), terms: source.terms, depth: 0 };
    const link = sql`${source.terms.find((term) => term.key)?.sql ?? ""} = ${key.sql}`;
    return {
      scope: inner,
      sql: sql`FROM ${source.sql} WHERE ${link}${dice.chance(0.6) ? optional(sql` AND ${predicate(inner, 1)}`) : ""}`,
    };
  }
  const outer = innerScope(scope);
  const from = fromClause(outer);
  const inner = { ...outer, terms: from.terms, rows: from.rows };
  return { scope: inner, sql: sql`FROM ${from.sql}${whereClause(inner)}` };
}

export function scalarSubquery(scope: Scope, family: Family): Sql {
  const { dice } = scope;
  if (dice.chance(0.25)) {
    const rows = query(innerScope(scope), [family]);
    return sql`(SELECT * FROM (${rows.sql}) ORDER BY 1${dice.pick(["", " DESC"])} LIMIT 1)`;
  }
  const from = body(scope);
  return sql`(SELECT ${aggregateCall(localOnly(from.scope), family)} ${from.sql})`;
}

export function subqueryPredicate(scope: Scope): Sql {
  const { dice } = scope;
  const family = someFamily(scope);
  const simple = (): Sql => {
    const from = body(scope);
    return sql`SELECT ${leaf(from.scope, family)} ${from.sql}`;
  };
  const rows = dice.chance(0.5) ? simple() : query(innerScope(scope), [family]).sql;
  const operand = expression({ ...scope, depth: 0 }, family, 1);
  return dice.weighted<Sql>(
    [3, () => sql`(${dice.pick(["", "NOT "])}EXISTS (${rows}))`],
    [3, () => sql`(${operand} ${dice.pick(["", "NOT "])}IN (${rows}))`],
    [2, () => sql`(${operand} ${dice.pick(COMPARISONS)} ${dice.pick(["ANY", "ALL"])} (${rows}))`],
    [2, () => sql`(${operand} ${dice.pick(COMPARISONS)} ${scalarSubquery(scope, family)})`],
  );
}
