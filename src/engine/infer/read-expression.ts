import { isAggregateCall, ORDERED_SET_AGGREGATES } from "../bind/aggregate-call.ts";
import { CLOCKS, FUNCTION_SCHEMAS } from "../bind/call.ts";
import { SESSION_VALUES } from "../bind/column.ts";
import { rowItems } from "../bind/comparison.ts";
import { argumentOf, bindLiteral, bindType } from "../bind/convert.ts";
import { bareName, foldChain, syntaxOperands } from "../bind/syntax-tree.ts";
import { findAggregate, findScalar, findWindow } from "../functions/table.ts";
import { walkTree } from "../logical/tree.ts";
import type {
  CallSyntax,
  CaseSyntax,
  CastSyntax,
  ColumnName,
  ExpressionSyntax,
  Literal,
  QuerySyntax,
} from "../sql/ast.ts";
import { attempt, SqlError } from "../types/errors.ts";
import {
  ANY_KIND,
  CALENDAR,
  CLOCK_TIME,
  DAY,
  DURATION,
  FAMILIES,
  kindsOf,
  NUMBER,
  TEXT,
  TRUTH,
  WHOLE,
} from "./kinds.ts";
import { readQuery, type Surroundings } from "./read-query.ts";
import { orderedColumns, type Source } from "./sources.ts";
import { Term } from "./type-solver.ts";

/** A table of a FROM clause, under its lower-case name. */
export interface Visible {
  readonly name: string;
  readonly source: Source;
  /** The alias of a table function may also name its column. */
  readonly isFunction?: boolean;
}

export interface Alias {
  readonly term: Term;
  readonly syntax: ExpressionSyntax;
}

/** Where an expression stands. */
export interface Place {
  readonly around: Surroundings;
  readonly tables: readonly Visible[];
  readonly aliases?: ReadonlyMap<string, Alias>;
  /** In WHERE, GROUP BY or an aggregate, where a name cannot be the alias of an aggregate or a window. */
  readonly beforeGrouping?: boolean;
  readonly isCondition?: boolean;
}

/** Words that other dialects' functions take bare. */
const DATE_PART = /^((micro|milli)?second|minute|hour|day(ofweek|ofyear)?|(iso)?(week|year)|month|quarter)s?$/;

/** What else a string may be read as, and whether that is more likely than text. */
const STRING_FORMS = [
  { pattern: /^\d{4}-\d\d?-\d\d?\b/, kinds: CALENDAR, isLikely: true },
  { pattern: /^\d\d:\d\d(:\d\d)?$/, kinds: CLOCK_TIME, isLikely: false },
  { pattern: /^-?\d+(\.\d+)?$/, kinds: NUMBER, isLikely: false },
  { pattern: /^(true|false|t|f)$/i, kinds: TRUTH, isLikely: false },
  { pattern: /^-?\d+ ?[a-z]+$/i, kinds: DURATION, isLikely: false },
];

export function readCondition(syntax: ExpressionSyntax, place: Place): Term {
  const term = readExpression(syntax, place);
  place.around.survey.solver.prefer(term, TRUTH, "written");
  return new Term(TRUTH);
}

/** Notes the columns that the expression mentions and what it tells of their types. */
export function readExpression(syntax: ExpressionSyntax, place: Place): Term {
  const { solver, attribution } = place.around.survey;
  const read = (operand: ExpressionSyntax): Term => readExpression(operand, place);
  switch (syntax.kind) {
    case "literal":
      return readLiteral(syntax, place);
    case "column":
      return readColumn(syntax, place);
    case "operator":
      return foldChain(syntax, read, ({ operator, operands }, left) => {
        const definition = findScalar(operator);
        const args = [left, ...operands.slice(1).map(read)];
        return definition ? solver.call(definition, args) : new Term();
      });
    case "call":
      return readCall(syntax, place);
    case "comparison":
    case "between":
    case "in": {
      const [subject, ...others] = syntaxOperands(syntax).map((operand) => rowItems(operand).map(read));
      for (const other of others) compareAll(subject, other, place);
      if (syntax.kind === "comparison" && syntax.operator === "=") attribution.noteEquality(subject[0], others[0][0]);
      return new Term(TRUTH);
    }
    case "and":
    case "or":
    case "not":
      for (const operand of syntaxOperands(syntax)) readCondition(operand, place);
      return new Term(TRUTH);
    case "is":
      (syntax.test === "null" ? readExpression : readCondition)(syntax.operand, place);
      return new Term(TRUTH);
    case "quantified": {
      const values = rowItems(syntax.operand).map(read);
      compareAll(values, readSubquery(syntax.query, place, values.length), place);
      return new Term(TRUTH);
    }
    case "subquery":
      return readSubquery(syntax.query, place)[0];
    case "exists":
      readQuery(syntax.query, within(place));
      return new Term(TRUTH);
    case "case":
      return readCase(syntax, place);
    case "cast":
      return readCast(syntax, place);
    default:
      for (const operand of syntaxOperands(syntax)) read(operand);
      return new Term(
        syntax.kind === "opaque" && syntax.returns ? (syntax.returns === "boolean" ? TRUTH : TEXT) : ANY_KIND,
      );
  }
}

function compareAll(left: readonly Term[], right: readonly Term[], place: Place): void {
  const { solver } = place.around.survey;
  for (const [i, term] of left.entries()) {
    if (!right[i]) continue;
    solver.alike(term, right[i]);
    if (right[i].literal?.literal === "integer") solver.prefer(term, WHOLE, "likely");
  }
}

function within({ around, tables }: Place): Surroundings {
  return { ...around, outer: [tables, ...around.outer], isSubquery: true };
}

/** Its columns, of which there is at least one. */
function readSubquery(query: QuerySyntax, place: Place, width = 0): Term[] {
  const { around } = place;
  const source = readQuery(query, within(place));
  around.survey.widen(source, width);
  const terms = orderedColumns(source).map(({ term }) => term);
  return terms.length > 0 ? terms : [around.survey.attribution.mention({ name: "id", levels: [[source]] })];
}

function readLiteral(syntax: Literal, place: Place): Term {
  const bound = attempt(() => bindLiteral(syntax));
  if (bound instanceof SqlError) return new Term();
  if (syntax.type !== "string") return new Term(kindsOf(bound.type), argumentOf(bound));
  const form = STRING_FORMS.find(({ pattern }) => pattern.test(syntax.text));
  const term = new Term(TEXT | (form?.kinds ?? 0), argumentOf(bound));
  if (form?.isLikely) place.around.survey.solver.prefer(term, form.kinds, "written");
  else if (form) place.around.survey.solver.prefer(term, TEXT, "likely");
  return term;
}

function readColumn(syntax: ColumnName, place: Place): Term {
  const { parts, span } = syntax;
  const { survey, outer, isSubquery } = place.around;
  const levels = [place.tables, ...outer];
  // Of `a.b.c`, the table is the last part that names one. Parts after the column are fields of a struct.
  for (let length = parts.length - 1; length > 0; length--) {
    const qualifier = parts[length - 1].text.toLowerCase();
    const table = levels.flat().find(({ name }) => name === qualifier);
    if (!table) continue;
    const term = survey.attribution.mention({ name: parts[length].text, levels: [[table.source]] });
    return length === parts.length - 1 ? term : new Term();
  }
  const name = parts[0].text;
  const key = name.toLowerCase();
  const ownFunction = place.tables.find((table) => table.isFunction && table.name === key);
  if (ownFunction) levels.unshift([ownFunction]);
  const isKeyword = key !== "user" && SESSION_VALUES.has(key);
  const text =
    isKeyword || syntax.mayBeString === "likely"
      ? readLiteral({ kind: "literal", type: "string", text: name, span }, place)
      : undefined;
  const term = survey.attribution.mention({
    name,
    levels: levels.map((tables) => tables.map(({ source }) => source)),
    mayBeOuter: isSubquery && place.isCondition,
    fallback: text ?? aliasFor(key, place),
  });
  return parts.length === 1 ? term : new Term();
}

/** The alias that a name may mean. In `sum(amount) AS amount ... WHERE amount > 0` it cannot. */
function aliasFor(key: string, place: Place): Term | undefined {
  const alias = place.aliases?.get(key);
  return alias && !(place.beforeGrouping && isComputedLate(alias.syntax)) ? alias.term : undefined;
}

/** Whether it holds an aggregate or a window function. */
export function isComputedLate(syntax: ExpressionSyntax): boolean {
  let found = false;
  walkTree(syntax, syntaxOperands, (part) => {
    if (part.kind === "call" && (part.over || isAggregateCall(part))) found = true;
  });
  return found;
}

function readCase({ operand, branches, otherwise }: Omit<CaseSyntax, "kind" | "span">, place: Place): Term {
  const subject = operand && readExpression(operand, place);
  for (const { when } of branches) {
    if (subject) compareAll([subject], [readExpression(when, place)], place);
    else readCondition(when, place);
  }
  return oneOf(branches.map(({ result }) => result).concat(otherwise ?? []), place);
}

function oneOf(choices: readonly ExpressionSyntax[], place: Place): Term {
  const result = new Term();
  for (const choice of choices) place.around.survey.solver.alike(result, readExpression(choice, place));
  return result;
}

/** Anything can be cast, but made-up text would not convert to a number or a date. */
function readCast({ operand, type: written }: CastSyntax, place: Place): Term {
  const term = readExpression(operand, place);
  const type = attempt(() => bindType(written));
  if (type instanceof SqlError) return new Term();
  const kinds = kindsOf(type);
  const family = FAMILIES.find((each) => each & kinds) ?? ANY_KIND;
  if (kinds !== TEXT && !term.literal) place.around.survey.solver.prefer(term, family, "written");
  return new Term(kinds);
}

function readCall(call: CallSyntax, outside: Place): Term {
  const { name, qualifier: parts, span } = call;
  const hasReceiver =
    parts?.length && findScalar(name) && call.args.length === 0 && !FUNCTION_SCHEMAS.has(parts[0].text.toLowerCase());
  const args: readonly ExpressionSyntax[] = hasReceiver ? [{ kind: "column", parts, span }] : call.args;
  const place = isAggregateCall(call) && !call.over ? { ...outside, beforeGrouping: true } : outside;
  const { solver } = place.around.survey;
  readModifiers(call, place);
  const clock = CLOCKS.get(name);
  if (clock) return new Term(kindsOf(clock));
  if (name === "coalesce" || name === "ifnull" || name === "nullif") return oneOf(args, place);
  if (name === "if" && args.length === 3)
    return readCase({ branches: [{ when: args[0], result: args[1] }], otherwise: args[2] }, place);
  const definition =
    (call.over && findWindow(name)) || findAggregate(ORDERED_SET_AGGREGATES.get(name) ?? name) || findScalar(name);
  const isKeyword = (arg: ExpressionSyntax): boolean =>
    !definition && args.length > 1 && DATE_PART.test(bareName(arg) ?? "");
  const terms = args.map((arg) => (isKeyword(arg) ? new Term() : readExpression(arg, place)));
  return definition ? solver.call(definition, terms) : new Term();
}

/** FILTER, ORDER BY and the window. */
function readModifiers(call: CallSyntax, place: Place): void {
  const { solver } = place.around.survey;
  const { frame, orderBy } = call.over ?? {};
  const [offset] =
    frame?.unit === "range" ? [frame.start, frame.end].flatMap((end) => ("offset" in end ? end.offset : [])) : [];
  const rangeKey = offset && orderBy?.[0]?.expression;
  if (call.filter) readCondition(call.filter, place);
  for (const operand of syntaxOperands({ ...call, args: [], filter: undefined })) {
    const term = readExpression(operand, place);
    if (call.withinGroup && call.name === "percentile_cont") solver.prefer(term, NUMBER, "likely");
    if (operand === rangeKey)
      solver.prefer(term, offset?.kind === "literal" && offset.type === "number" ? NUMBER | DAY : CALENDAR, "written");
  }
}
