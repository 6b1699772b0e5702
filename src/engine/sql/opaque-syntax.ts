import type { ExpressionSyntax } from "./ast.ts";
import { opaque } from "./build.ts";
import type { Cursor, Piece } from "./cursor.ts";
import { Level, parseAbove, parseExpression } from "./expressions.ts";
import { parseColumnAlias, parseLabel, parseName } from "./names.ts";
import { parseParenthesized } from "./primary.ts";
import { skipAngleBrackets } from "./type-syntax.ts";

/** Syntax that we plan around but cannot run: lists, structs, lambdas, parameters and macros. */

export function parseList(cursor: Cursor): ExpressionSyntax {
  const { start } = cursor;
  if (cursor.accept("array") && cursor.at("<")) skipAngleBrackets(cursor);
  if (cursor.at("(")) {
    const inside = parseParenthesized(cursor);
    // The subquery has any number of rows, which EXISTS allows and a scalar subquery does not.
    const items: ExpressionSyntax[] = inside.kind === "subquery" ? [{ ...inside, kind: "exists" }] : [inside];
    return opaque("list", "A list", inside.kind === "row" ? inside.items : items, cursor.spanFrom(start));
  }
  cursor.expect("[");
  let items = cursor.at("]") ? [] : cursor.list(parseExpression);
  if (cursor.accept("for")) {
    cursor.list(parseName);
    cursor.expect("in");
    items = [parseExpression(cursor)];
    if (cursor.accept("if")) parseExpression(cursor);
  }
  cursor.expect("]");
  return opaque("list", "A list", items, cursor.spanFrom(start));
}

function parseEntry(cursor: Cursor): ExpressionSyntax {
  if (cursor.peek().key === ":") cursor.advance();
  else parseExpression(cursor);
  cursor.expect(":");
  return parseExpression(cursor);
}

/** `{'a': 1}`, `MAP {'a': 1}`, or a `{name}` that some program was meant to fill in. */
export function parseBraces(cursor: Cursor): ExpressionSyntax {
  const { start } = cursor;
  const isMap = cursor.accept("map");
  cursor.expect("{");
  if (cursor.peek().key === "}") {
    parseLabel(cursor);
    cursor.advance();
    return parameter(cursor, start);
  }
  const values = cursor.at("}") ? [] : cursor.list(parseEntry);
  cursor.expect("}");
  return opaque(isMap ? "map" : "struct", isMap ? "A map" : "A struct", values, cursor.spanFrom(start));
}

function parseField(cursor: Cursor): ExpressionSyntax {
  const value = parseExpression(cursor);
  parseColumnAlias(cursor);
  return value;
}

/** BigQuery's `STRUCT(1 AS a)` and `STRUCT<a INT64>(1)`. */
export function parseStruct(cursor: Cursor): ExpressionSyntax {
  const { start } = cursor;
  cursor.expect("struct");
  if (cursor.at("<")) skipAngleBrackets(cursor);
  const fields = cursor.accept("(", ")") ? [] : cursor.parenthesizedList(parseField);
  return opaque("struct", "A struct", fields, cursor.spanFrom(start));
}

export function parseSubscript(cursor: Cursor, operand: ExpressionSyntax, start: number): ExpressionSyntax {
  const args = [operand];
  cursor.expect("[");
  while (!cursor.accept("]")) {
    if (!cursor.acceptOneOf(":", "::")) args.push(parseExpression(cursor));
  }
  return opaque("subscript", "A subscript", args, cursor.spanFrom(start));
}

/** `x -> x + 1` is a lambda, and `x -> 'a'` reads JSON. */
export function parseArrow(cursor: Cursor, { syntax: left, start }: Piece): ExpressionSyntax {
  cursor.expect("->");
  const isKey = cursor.atKind("string") || cursor.atKind("number");
  if (!isKey && (left.kind === "row" || (left.kind === "column" && left.parts.length === 1))) {
    return parseLambdaBody(cursor, start);
  }
  const key = parseAbove(cursor, Level.other);
  return opaque("operator", "The operator ->", [left, key], cursor.spanFrom(start));
}

export function parseLambda(cursor: Cursor): ExpressionSyntax {
  const { start } = cursor;
  cursor.expect("lambda");
  cursor.list(parseName);
  cursor.expect(":");
  return parseLambdaBody(cursor, start);
}

function parseLambdaBody(cursor: Cursor, start: number): ExpressionSyntax {
  parseExpression(cursor);
  return opaque("lambda", "A lambda", [], cursor.spanFrom(start));
}

function parameter(cursor: Cursor, start: number): ExpressionSyntax {
  const text = cursor.textFrom(start);
  return opaque(
    "parameter",
    text.startsWith("0x") ? "A hexadecimal literal" : `The parameter ${text}`,
    [],
    cursor.spanFrom(start),
  );
}

/** `$1`, `@name`, `?`, `:name`, `%s`, Mapnik's `!bbox!` or Grafana's `$__timeFilter(t)`. */
export function parseParameter(cursor: Cursor): ExpressionSyntax {
  const { start } = cursor;
  const { key, text } = cursor.advance();
  const hole = cursor.holes[Number(text.slice(1)) - 1];
  if (hole) return hole;
  if (key === ":" || key === "%") {
    if (!cursor.isAdjacent() || cursor.atKind("symbol") || cursor.atKind("end")) cursor.fail("a parameter's name");
    cursor.advance();
  }
  if (text.startsWith("$__") && cursor.at("(")) cursor.skip();
  return parameter(cursor, start);
}

/** The name of a macro, without its arguments: "dbt_utils.date_spine". */
export function macroName(source: string): string {
  return /[\w.]+/.exec(source)?.[0] ?? "";
}

/** A macro may be a function's name or a whole call, so arguments and a window may follow it. */
export function parseMacro(cursor: Cursor): ExpressionSyntax {
  const { start, text } = cursor.advance();
  if (cursor.at("(") && cursor.isAdjacent()) cursor.skip();
  while (cursor.accept("within", "group") || (cursor.peek().key === "(" && cursor.acceptOneOf("filter", "over")))
    cursor.skip();
  return opaque("macro", `The macro ${macroName(text)}`, [], cursor.spanFrom(start));
}

/** A macro or a `{name}` after something complete brings a clause or some commas of its own. The plan does without it. */
export function skipStrayMacros(cursor: Cursor): void {
  for (;;) {
    if (cursor.atKind("macro")) {
      cursor.refuseToRun(`The macro ${macroName(cursor.token.text)}`);
      cursor.advance();
    } else if (cursor.at("{") && cursor.peek(2).key === "}") {
      cursor.refuseToRun(`The parameter {${cursor.peek().text}}`);
      cursor.accept("{");
      cursor.advance();
      cursor.expect("}");
    } else return;
  }
}
