import { MAX_NESTING_DEPTH } from "../../types/limits.ts";
import { asText, callMacro, type JinjaValue, relation } from "./macros.ts";

const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|-?\d[\d.]*|[A-Za-z_][\w.]*|\S/gs;
const CONSTANTS = new Map([
  ["true", "true"],
  ["false", "false"],
  ["none", "NULL"],
  ["this", relation("main", "this")],
]);

/** Reads the part of Jinja's expressions that models use to name things: literals, lists, calls and `~`. */
class JinjaReader {
  private at = 0;
  private depth = 0;

  constructor(private readonly tokens: readonly string[]) {}

  whole(): JinjaValue | undefined {
    const value = this.expression();
    return this.at === this.tokens.length ? value : undefined;
  }

  private accept(token: string): boolean {
    if (this.tokens[this.at] !== token) return false;
    this.at++;
    return true;
  }

  private expression(): JinjaValue | undefined {
    if (++this.depth > MAX_NESTING_DEPTH) return undefined;
    let value = this.term();
    while (value !== undefined && (this.accept("~") || this.accept("+"))) {
      const isSum = this.tokens[this.at - 1] === "+";
      const next = this.term();
      const isArithmetic = isSum && next !== undefined && /^-?[\d.]+$/.test(asText(next));
      value = next === undefined || isArithmetic ? undefined : asText(value) + asText(next);
    }
    this.depth--;
    return value;
  }

  private term(): JinjaValue | undefined {
    const token = this.tokens[this.at++] ?? "";
    if (token === "[") return this.items("]")?.positional;
    if (/^['"]./s.test(token)) return token.slice(1, -1).replace(/\\(['"\\])/g, "$1");
    if (/^-?\d/.test(token)) return token;
    if (!/^\w/.test(token)) return undefined;
    if (!this.accept("(")) return CONSTANTS.get(token.toLowerCase()) ?? opaqueMacro(token);
    const args = this.items(")");
    if (!args) return undefined;
    const isVariable = token === "var" && args.positional.length > 0;
    return (
      callMacro({ name: token, ...args }) ??
      opaqueMacro(isVariable ? `var('${asText(args.positional[0]).replace(/\W/g, "_")}')` : token)
    );
  }

  private items(close: string): { positional: JinjaValue[]; named: Map<string, JinjaValue> } | undefined {
    const positional: JinjaValue[] = [];
    const named = new Map<string, JinjaValue>();
    while (!this.accept(close)) {
      const name = this.tokens[this.at + 1] === "=" ? this.tokens[this.at] : undefined;
      if (name) this.at += 2;
      const value = this.expression();
      if (value === undefined || !(this.accept(",") || this.tokens[this.at] === close)) return undefined;
      if (name) named.set(name, value);
      else positional.push(value);
    }
    return { positional, named };
  }
}

/** The lexer makes a token of this, which the parser takes for an opaque value, type or table. */
function opaqueMacro(name: string): string {
  return `{{ ${name} }}`;
}

/** The SQL that stands for what is between `{{` and `}}`. Nothing is executed: what we do not know stays a macro. */
export function resolveExpression(jinja: string): string {
  const tokens = jinja.match(TOKEN) ?? [];
  // Its arguments can be anything, and none of them matters.
  if (tokens[0] === "config") return "";
  const value = new JinjaReader(tokens).whole();
  return typeof value === "string" ? value : opaqueMacro(/[\w.]+/.exec(jinja)?.[0] ?? "");
}
