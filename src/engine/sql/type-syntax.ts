import { typeName } from "../types/sql-type.ts";
import { resolveTypeName } from "../types/type-names.ts";
import type { TypeSyntax } from "./ast.ts";
import type { Cursor } from "./cursor.ts";

/** For each first word of a type's name, the words that may follow it. */
const NEXT_WORDS = new Map([
  ["double", ["precision"]],
  ["character", ["varying"]],
  ["char", ["varying"]],
  ["nchar", ["varying"]],
  ["bit", ["varying"]],
  ["national", ["character", "char", "varying"]],
]);

/** Types whose parentheses hold more than numbers. */
const NESTED_TYPES = new Set(
  "struct row map union enum array list object set tuple geometry geography vector nullable".split(" "),
);
const INTERVAL_FIELDS = /^(year|month|day|hour|minute|second)s?$/;

/** Names that reach DuckDB as they are, with their modifiers. Any other is sent as the type that we take it for. */
const STANDARD_NAMES = /^(decimal|numeric|varchar|char)$/;
const STANDARD_BARE_NAMES = /^(boolean|(tiny|small|big|huge)?int|integer|float|real|double|text|date|time|timestamp)$/;

export function simpleType(name: string, span: TypeSyntax["span"]): TypeSyntax {
  return { name, modifiers: [], span };
}

function parseModifier(cursor: Cursor): number[] {
  if (cursor.acceptOneOf("max", "*")) return [];
  if (!cursor.atKind("number")) cursor.fail("a number");
  const modifier = Number(cursor.advance().text);
  cursor.acceptOneOf("char", "byte");
  return [modifier];
}

/** Skips BigQuery's `<a INT64, b ARRAY<STRING>>`. */
export function skipAngleBrackets(cursor: Cursor): void {
  let depth = 0;
  do {
    if (cursor.atStatementEnd()) cursor.fail('">"');
    const { key } = cursor.advance();
    depth += key === "<" ? 1 : key === ">" ? -1 : key === ">>" ? -2 : 0;
  } while (depth > 0);
}

/** Reads what makes a type an array or a nested one, if that follows. */
function acceptNesting(cursor: Cursor, name: string): boolean {
  const { start } = cursor;
  if (NESTED_TYPES.has(name) && cursor.at("<")) skipAngleBrackets(cursor);
  else if (NESTED_TYPES.has(name) && cursor.at("(")) cursor.skip();
  cursor.accept("array");
  while (cursor.accept("[")) {
    if (cursor.atKind("number")) cursor.advance();
    cursor.expect("]");
  }
  return cursor.start > start;
}

function parseTypeWords(cursor: Cursor): string {
  if (!cursor.atKind("word") && !cursor.atKind("quoted")) cursor.fail("a type");
  let name = cursor.advance().text.toLowerCase();
  while (cursor.at(".") && cursor.peek().kind === "word") {
    cursor.advance();
    name = cursor.advance().key;
  }
  const following = NEXT_WORDS.get(name);
  while (following?.includes(cursor.key)) name += ` ${cursor.advance().key}`;
  if (name === "signed" || name === "unsigned") cursor.acceptOneOf("integer", "int");
  if (name === "interval" && INTERVAL_FIELDS.test(cursor.key) && cursor.advance() && cursor.accept("to"))
    cursor.advance();
  return name;
}

function parseTimeZone(cursor: Cursor): string {
  if (cursor.accept("with", "local", "time")) cursor.expect("zone");
  else if (cursor.accept("without", "time", "zone") || !cursor.accept("with", "time", "zone")) return "";
  return " with time zone";
}

export function parseType(cursor: Cursor): TypeSyntax {
  const { start } = cursor;
  const isMacro = cursor.atKind("macro") && cursor.advance();
  const words = isMacro ? "" : parseTypeWords(cursor);
  const hasModifiers = cursor.at("(") && !NESTED_TYPES.has(words);
  const modifiers = hasModifiers && !cursor.accept("(", ")") ? cursor.parenthesizedList(parseModifier).flat() : [];
  const name = words + parseTimeZone(cursor);
  if (acceptNesting(cursor, name) || isMacro) {
    return { name: cursor.textFrom(start), modifiers: [], opaque: true, span: cursor.spanFrom(start) };
  }
  const isStandard = hasModifiers ? STANDARD_NAMES.test(name) && modifiers.length > 0 : STANDARD_BARE_NAMES.test(name);
  if (!isStandard) {
    const written = cursor.textFrom(start);
    cursor.replaceFrom(start, () => {
      const type = resolveTypeName(name, modifiers);
      return type && type.kind !== "opaque" && type.kind !== "null" ? typeName(type) : written;
    });
  }
  return { name, modifiers, span: cursor.spanFrom(start) };
}
