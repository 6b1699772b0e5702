import type { ExpressionSyntax } from "./ast.ts";
import { call, cast, opaque } from "./build.ts";
import type { Cursor } from "./cursor.ts";
import { Level, parseAbove, parsePiece } from "./expressions.ts";
import { RESERVED } from "./keywords.ts";
import { parsePrimary } from "./primary.ts";

/** For each unit, the function that makes an interval of it, and the type that the function takes. */
const UNITS = new Map<string, { maker: string; type: string }>(
  (
    [
      ["millennium", "millennia", "integer"],
      ["century", "centuries", "integer"],
      ["decade", "decades", "integer"],
      ["year", "years", "integer"],
      ["quarter", "quarters", "integer"],
      ["month", "months", "integer"],
      ["week", "weeks", "integer"],
      ["day", "days", "integer"],
      ["hour", "hours", "bigint"],
      ["minute", "minutes", "bigint"],
      ["second", "seconds", "double"],
      ["millisecond", "milliseconds", "double"],
      ["microsecond", "microseconds", "bigint"],
    ] as const
  ).flatMap(([one, many, type]) => [one, many].map((word) => [word, { maker: `to_${many}`, type }] as const)),
);

/** How far ahead the unit of `INTERVAL -2 * n DAY` is looked for. */
const LOOKAHEAD = 40;

/** INTERVAL is also a common name for a column. */
export function atInterval(cursor: Cursor): boolean {
  let token = cursor.peek();
  if (token.key === "(" || token.key === "cast" || token.key === "case") return true;
  if (token.kind !== "word" && token.kind !== "quoted" && token.key !== "-" && token.key !== ":")
    return token.kind !== "symbol" && token.kind !== "end";
  for (let i = 0, depth = 0; i < LOOKAHEAD && token.kind !== "end"; i++) {
    if (depth === 0 && (token.key === "," || token.key === ")" || RESERVED.has(token.key))) return false;
    depth += token.key === "(" ? 1 : token.key === ")" ? -1 : 0;
    const endsOperand = token.kind !== "symbol" || token.key === ")";
    token = cursor.after(token);
    if (depth === 0 && endsOperand && UNITS.has(token.key)) return true;
  }
  return false;
}

/** DuckDB takes a string, a whole number or parentheses before the unit. MySQL and BigQuery take any expression. */
function parseAmount(cursor: Cursor): ExpressionSyntax {
  if (cursor.atKind("string")) return parsePrimary(cursor);
  if (UNITS.has(cursor.peek().key) && /^\d+$/.test(cursor.token.text)) return parseAbove(cursor, Level.sign);
  const amount = parsePiece(cursor, Level.other);
  cursor.replace(amount, "(", amount, ")");
  return amount.syntax;
}

export function parseInterval(cursor: Cursor): ExpressionSyntax {
  const { start } = cursor;
  cursor.expect("interval");
  const amount = parseAmount(cursor);
  const unit = UNITS.get(cursor.key);
  if (!unit) return cast(amount, "interval", cursor.spanFrom(start));
  cursor.advance();
  if (cursor.accept("to")) {
    cursor.advance();
    return cast(
      opaque("operator", "INTERVAL with a range of units", [], cursor.spanFrom(start)),
      "interval",
      cursor.spanFrom(start),
    );
  }
  const span = cursor.spanFrom(start);
  const real = cast(amount, "double", span);
  return call(unit.maker, [unit.type === "double" ? real : cast(call("trunc", [real], span), unit.type, span)], span);
}
