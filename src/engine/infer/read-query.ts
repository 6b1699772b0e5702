import { rowItems } from "../bind/comparison.ts";
import { foreignName } from "../bind/namespace.ts";
import { syntaxText } from "../bind/syntax-text.ts";
import { bareName, syntaxOperands, windowOperands, writtenPosition } from "../bind/syntax-tree.ts";
import { SERIES_FUNCTIONS, seriesColumnName } from "../bind/table-function.ts";
import type {
  CteSyntax,
  ExpressionSyntax,
  FromItem,
  GroupingElement,
  Identifier,
  JoinSyntax,
  OrderItem,
  QueryBody,
  Select,
  SelectItem,
  Star,
  TableFunction,
  WithClause,
} from "../sql/ast.ts";
import { CALENDAR, WHOLE } from "./kinds.ts";
import {
  type Alias,
  isComputedLate,
  type Place,
  readCondition,
  readExpression,
  type Visible,
} from "./read-expression.ts";
import { Derived, type NamedTerm, orderedColumns, type Passage, type Source } from "./sources.ts";
import type { Definition, Survey } from "./survey.ts";
import { Term } from "./type-solver.ts";

/** What a query sees of its surroundings. */
export interface Surroundings {
  readonly survey: Survey;
  readonly ctes?: { readonly entries: Map<string, Definition>; readonly outer: Surroundings["ctes"] };
  /** The tables of the enclosing FROM clauses, innermost first. */
  readonly outer: readonly (readonly Visible[])[];
  /** The query is an expression of the one around it, and so likely to be correlated. */
  readonly isSubquery?: boolean;
}

/** The columns that Snowflake's FLATTEN always has. */
const FLATTEN_COLUMNS = ["seq", "key", "path", "index", "value", "this"];

const NOTHING: ReadonlySet<string> = new Set();

export function readQuery(syntax: QueryBody, around: Surroundings): Source {
  const { survey } = around;
  switch (syntax.kind) {
    case "select":
      return readSelect(syntax, around, []);
    case "values": {
      const columns = syntax.rows[0].map((_, i) => ({ name: `col${i}`, term: new Term() }));
      const place = { around, tables: [] };
      // Later rows rarely tell more, and there may be very many.
      for (const [i, value] of syntax.rows[0].entries())
        survey.solver.alike(columns[i].term, readExpression(value, place));
      return new Derived(columns);
    }
    case "setOperation": {
      const branches = syntax.operands.map((operand) => readQuery(operand, around));
      if (syntax.byName) return new Derived(branches.map((source) => ({ source, hidden: NOTHING })));
      survey.unite(branches);
      return branches[0];
    }
    case "query": {
      const within = readCtes(syntax.with, around);
      if (syntax.body.kind === "select") return readSelect(syntax.body, within, syntax.orderBy);
      const source = readQuery(syntax.body, within);
      const place = { around: within, tables: [{ name: "", source }] };
      for (const { expression } of syntax.orderBy) readExpression(expression, place);
      return source;
    }
  }
}

export function readCtes(clause: WithClause | undefined, around: Surroundings): Surroundings {
  if (!clause) return around;
  const entries = new Map<string, Definition>();
  const within = { ...around, ctes: { entries, outer: around.ctes } };
  for (const cte of clause.ctes) {
    const define = (source: Source): void =>
      void entries.set(cte.name.text.toLowerCase(), { name: cte.name.text, source });
    if (clause.recursive && cte.query.body.kind === "setOperation")
      readRecursion(cte, cte.query.body.operands, within, define);
    else define(renamed(readQuery(cte.query, within), cte.columns, around));
  }
  return within;
}

function readRecursion(
  cte: CteSyntax,
  operands: readonly QueryBody[],
  around: Surroundings,
  define: (source: Source) => void,
): void {
  const within = readCtes(cte.query.with, around);
  const seed = readQuery(operands[0], within);
  define(renamed(seed, cte.columns, around));
  around.survey.unite([seed, ...operands.slice(1).map((operand) => readQuery(operand, within))]);
}

/** The source with its first columns renamed. Behind a star, those are columns that we have yet to invent. */
export function renamed(source: Source, aliases: readonly Identifier[], { survey }: Surroundings): Source {
  if (aliases.length === 0) return source;
  if (source.drafts().length === 0) {
    return new Derived(orderedColumns(source).map(({ name, term }, i) => ({ name: aliases[i]?.text ?? name, term })));
  }
  const named = aliases.map(({ text }) => ({
    name: text,
    term: survey.attribution.mention({ name: text, levels: [[source]] }),
  }));
  return new Derived([...named, { source, hidden: NOTHING }]);
}

function readSelect(select: Select, around: Surroundings, orderBy: readonly OrderItem[]): Source {
  const aliases = new Map<string, Alias>();
  const place: Place = { around, tables: select.from ? readFrom(select.from, around, []) : [], aliases };
  const parts = select.items.flatMap((item) => {
    const read = readItem(item, place);
    const [column] = read;
    if (item.alias && column && "term" in column)
      aliases.set(item.alias.text.toLowerCase(), { term: column.term, syntax: item.expression });
    return read;
  });
  const beforeGrouping = { ...place, beforeGrouping: true };
  if (select.where) readCondition(select.where, { ...beforeGrouping, isCondition: true });
  const groups = select.groupBy === "all" ? [] : (select.groupBy ?? []).flatMap(groupTerms);
  const called = select.items.map(({ alias, expression }) => !alias && expression.kind === "call" && expression.name);
  for (const term of groups) if (!called.includes(bareName(term) ?? "")) readExpression(term, beforeGrouping);
  for (const condition of [select.having, select.qualify]) if (condition) readCondition(condition, place);
  const windows = select.windows.flatMap(({ window }) => windowOperands(window));

  const isListed = (name = ""): boolean => aliases.has(name) || called.includes(name);
  const sortTerms = [...(select.distinctOn ?? []), ...orderBy.map((item) => item.expression)];
  for (const term of windows.concat(sortTerms.filter((each) => !isListed(bareName(each))))) readExpression(term, place);
  const result = new Derived(parts);
  // Positions in GROUP BY must not land on the aggregates, which are likely to come after the stars.
  const aggregates = select.items.filter(({ expression }) => isComputedLate(expression)).length;
  const last = (terms: readonly ExpressionSyntax[]): number =>
    terms.reduce((most, term) => Math.max(most, writtenPosition(term) ?? 0), 0);
  around.survey.widen(result, Math.max(last(sortTerms), last(groups) && last(groups) + aggregates));
  return result;
}

function groupTerms(element: GroupingElement): ExpressionSyntax[] {
  if (element.kind === "groupingSets") return element.sets.flatMap(groupTerms);
  return "items" in element ? element.items.flatMap(rowItems) : [element];
}

function readItem({ expression, alias }: SelectItem, place: Place): (NamedTerm | Passage)[] {
  if (expression.kind === "star") return readStar(expression, place);
  if (expression.kind === "columns" && expression.selector.kind === "star") return readStar(expression.selector, place);
  // `max(COLUMNS(*))` keeps the names of the columns.
  const spread = alias ? undefined : syntaxOperands(expression).find((operand) => operand.kind === "columns");
  if (spread?.selector.kind === "star") {
    readExpression(expression, place);
    return readStar(spread.selector, place);
  }
  if (!alias && expression.kind === "opaque" && expression.form === "macro") return opening(expression, place);
  const name =
    alias?.text ??
    (expression.kind === "column" ? expression.parts.at(-1)?.text : foreignName(syntaxText(expression))) ??
    "";
  return [{ name, term: readExpression(expression, place) }];
}

/** A macro, or the star of a struct, may stand for any columns. */
function opening(syntax: ExpressionSyntax, { around }: Place): Passage[] {
  return [{ source: around.survey.draftFor(syntax, ""), hidden: NOTHING }];
}

function readStar(star: Star, place: Place): (NamedTerm | Passage)[] {
  const { qualifier, span } = star;
  const read = (parts: readonly Identifier[]): Term =>
    readExpression(
      { kind: "column", parts: parts.length > 1 ? parts : [...qualifier, ...parts], span },
      { ...place, aliases: undefined },
    );
  const gone = [...star.exclude.map(({ parts }) => parts), ...star.replace.map(({ name }) => [name])];
  for (const parts of gone) read(parts);
  const changed = [
    ...star.replace.map(({ name, expression }) => ({ name: name.text, term: readExpression(expression, place) })),
    ...star.rename.map(({ from, to }) => ({ name: to.text, term: read(from.parts) })),
  ];
  const hidden = new Set(
    [...gone, ...star.rename.map(({ from }) => from.parts)].map((parts) => parts[parts.length - 1].text.toLowerCase()),
  );
  const name = qualifier.at(-1)?.text.toLowerCase();
  const tables = place.tables.filter((table) => name === undefined || table.name === name);
  if (tables.length === 0 && name !== undefined) {
    read([]);
    return opening(star, place);
  }
  return [...tables.map(({ source }) => ({ source, hidden })), ...changed];
}

/** `beside` are the tables to the left, which a subquery or a table function may read. */
export function readFrom(root: FromItem, around: Surroundings, beside: readonly Visible[]): Visible[] {
  const joins: JoinSyntax[] = [];
  let first = root;
  for (; first.kind === "join"; first = first.left) joins.push(first);
  const lateral = { ...around, outer: [beside, ...around.outer], isSubquery: false };
  const source = readLeaf(first, lateral);
  const written = first.kind === "table" ? first.name.parts.at(-1)?.text : first.kind === "function" && first.name;
  const name = (first.alias?.name.text ?? (written || "")).toLowerCase();
  return joins.reduceRight<Visible[]>(
    (left, join) => readJoin(left, join, around, beside),
    [{ name, source, isFunction: first.kind === "function" }],
  );
}

function readJoin(left: Visible[], join: JoinSyntax, around: Surroundings, beside: readonly Visible[]): Visible[] {
  const { attribution, solver } = around.survey;
  const right = readFrom(join.right, around, [...beside, ...left]);
  const tables = [...left, ...right];
  const hasDraft = (side: readonly Visible[]): boolean => side.some(({ source }) => source.drafts().length > 0);
  const natural = join.method === "natural" && hasDraft(left) && hasDraft(right) ? ["id"] : [];
  for (const name of join.using?.map(({ text }) => text) ?? natural) {
    const [a, b] = [left, right].map((side) =>
      attribution.mention({ name, levels: [side.map(({ source }) => source)] }),
    );
    solver.same(a, b);
  }
  if (join.on)
    readCondition(join.on, { around: { ...around, outer: [beside, ...around.outer] }, tables, isCondition: true });
  if (!join.alias) return join.type === "semi" || join.type === "anti" ? left : tables;
  const whole = new Derived(tables.map(({ source }) => ({ source, hidden: NOTHING })));
  return [{ name: join.alias.name.text.toLowerCase(), source: renamed(whole, join.alias.columns, around) }];
}

function readLeaf(item: Exclude<FromItem, JoinSyntax>, around: Surroundings): Source {
  if (item.kind === "function") return readFunction(item, around);
  const aliases = item.alias?.columns ?? [];
  if (item.kind === "derived") return renamed(readQuery(item.query, around), aliases, around);
  const key = item.name.parts.map(({ text }) => text.toLowerCase()).join(".");
  const scopes: Map<string, Definition>[] = [];
  for (let scope = around.ctes; scope; scope = scope.outer) scopes.push(scope.entries);
  const cte = scopes.find((entries) => entries.has(key))?.get(key);
  if (cte) cte.isRead = true;
  const visible = (): Definition[] => scopes.flatMap((entries) => [...entries.values()]);
  return renamed(cte?.source ?? around.survey.table(item.name, visible), aliases, around);
}

function readFunction(syntax: TableFunction, around: Surroundings): Source {
  const { name, alias, ordinality } = syntax;
  const args = syntax.args.map((arg) => readExpression(arg, { around, tables: [] }));
  const aliases = alias?.columns.map(({ text }) => text) ?? [];
  if (SERIES_FUNCTIONS.some((each) => each === name)) {
    const term = new Term(args.length === 3 ? WHOLE | CALENDAR : WHOLE);
    for (const arg of args.slice(0, 2)) {
      around.survey.solver.alike(term, arg);
      around.survey.solver.prefer(arg, WHOLE | CALENDAR, "written");
    }
    const columns = [seriesColumnName(syntax), alias?.name.text ?? name].map((each) => ({ name: each, term }));
    return new Derived(ordinality ? [columns[0], { name: aliases[1] ?? ordinality, term: new Term(WHOLE) }] : columns);
  }
  const draft = around.survey.draftFor(syntax, name);
  const usual = name === "flatten" ? FLATTEN_COLUMNS : name === "unnest" ? [alias?.name.text ?? name] : [];
  for (const column of aliases.length > 0 ? aliases : usual.concat(ordinality ?? [])) draft.provide(column);
  return aliases.length > 0 ? new Derived(draft.columns()) : draft;
}
