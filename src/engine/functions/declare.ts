/** A compact way to write entries of the scalar function table. */

import { ClosureCache } from "../common/closure-cache.ts";
import { SqlError } from "../common/errors.ts";
import { ANY_DECIMAL, chooseSignature } from "../types/coerce.ts";
import { formatterFor } from "../types/format.ts";
import {
  BIGINT,
  HUGEINT,
  INTEGER,
  NULL_TYPE,
  SMALLINT,
  type SqlType,
  TINYINT,
  typeKey,
  UBIGINT,
  UINTEGER,
  USMALLINT,
  UTINYINT,
} from "../types/sql-type.ts";
import type { Value } from "../types/value.ts";
import type { Argument, ScalarFunction, ScalarOverload, Session } from "./definition.ts";

/** Each implementation declares the run-time types that its parameters stand for. */
export type Implementation = (...args: never[]) => Value;

export type Traits = Omit<ScalarOverload, "parameters" | "returns" | "evaluate">;

export type Resolver = ScalarFunction["resolve"];

/** One way to call a function. */
export interface Form {
  readonly parameters: readonly SqlType[];
  readonly resolve: Resolver;
}

export type Entry = Omit<ScalarFunction, "category">;

export const TOTAL: Traits = { total: true };

export const SIGNED_TYPES = [TINYINT, SMALLINT, INTEGER, BIGINT, HUGEINT];
export const INTEGER_TYPES = [...SIGNED_TYPES, UTINYINT, USMALLINT, UINTEGER, UBIGINT];

export function overload(
  parameters: readonly SqlType[],
  returns: SqlType,
  evaluate: Implementation,
  traits?: Traits,
): ScalarOverload {
  return { parameters, returns, evaluate: evaluate as ScalarOverload["evaluate"], ...traits };
}

/** A form that is the same for all arguments. */
export function form(
  parameters: readonly SqlType[],
  returns: SqlType,
  evaluate: Implementation,
  traits?: Traits,
): Form {
  const fixed = overload(parameters, returns, evaluate, traits);
  return { parameters, resolve: () => fixed };
}

/**
 * A form that is specialized to its arguments: to the width of a decimal, or to a constant that it prepares. The
 * overload is cached, so it may depend on nothing else but the session's zone.
 */
export function tailored(
  parameters: readonly SqlType[],
  resolve: (args: readonly Argument[], parameters: readonly SqlType[], session?: Session) => ScalarOverload | undefined,
): Form {
  const derivesType = parameters.includes(ANY_DECIMAL);
  const overloads = new ClosureCache<ScalarOverload | undefined>();
  return {
    parameters,
    resolve: (args, session) =>
      (derivesType && untypedNull(args)) ||
      overloads.get(`${args.map(argumentKey)} ${session?.zone.name}`, () => resolve(args, parameters, session)),
  };
}

function argumentKey({ type, literal, constant }: Argument): string {
  if (constant === undefined) return typeKey(type);
  const text = constant === null ? "" : formatterFor(type)(constant);
  return `${typeKey(type)} ${literal} ${constant === null ? "NULL" : text.length} ${text}`;
}

/** Where the result's type depends on the arguments, a NULL among them leaves it an untyped NULL. */
export function untypedNull(args: readonly Argument[]): ScalarOverload | undefined {
  if (!args.some(({ type, constant }) => constant === null || type.kind === "null")) return undefined;
  const parameters = args.map(({ type }) => type);
  return overload(parameters, NULL_TYPE, () => null, { total: true, givesNull: true });
}

/** The same form with its two arguments the other way round. */
export function swapped({ parameters, resolve }: Form): Form {
  return tailored(parameters.toReversed(), (args) => {
    const original = resolve(args.toReversed());
    if (!original) return undefined;
    const { evaluate, increasesWith } = original;
    return {
      ...original,
      writes: undefined,
      parameters: original.parameters.toReversed(),
      increasesWith: increasesWith === undefined ? undefined : 1 - increasesWith,
      evaluate: (a, b) => evaluate(b, a),
    };
  });
}

/** `names` are separated by spaces, the main one first. */
export function entry(names: string, usage: string, summary: string, forms: readonly Form[] | Resolver): Entry {
  const resolve: Resolver =
    typeof forms === "function" ? forms : (args, session) => chooseSignature(forms, args)?.resolve(args, session);
  return { names: names.split(" "), usage, summary, resolve };
}

export function constantText(arg: Argument | undefined): string | undefined {
  return typeof arg?.constant === "string" ? arg.constant : undefined;
}

/** Patterns that vary mostly come from a small table, which a join goes through for every row. */
const MOST_KEPT_CHARACTERS = 1 << 16;
const CHARACTERS_PER_PATTERN = 32;

/** Compiles a pattern or a format: now if it is constant, otherwise when it is first met. */
export function prepared<T>(arg: Argument, compile: (text: string) => T): (text: string) => T {
  const known = constantText(arg);
  if (known !== undefined) {
    const fixed = compile(known);
    return () => fixed;
  }
  const kept = new Map<string, T>();
  let characters = 0;
  return (text) => {
    const found = kept.get(text);
    if (found !== undefined) return found;
    if (characters > MOST_KEPT_CHARACTERS) {
      kept.clear();
      characters = 0;
    }
    const compiled = compile(text);
    kept.set(text, compiled);
    characters += text.length + CHARACTERS_PER_PATTERN;
    return compiled;
  };
}

export function invalidInput(message: string): never {
  throw new SqlError("invalid_input", message);
}

export function domainError(message: string): never {
  throw new SqlError("out_of_range", message);
}
