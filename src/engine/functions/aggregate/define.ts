import { chooseSignature } from "../../types/coerce.ts";
import type { AggregateFunction, AggregateOverload } from "../definition.ts";

/** `usage` lists the arguments; the main name goes before it. */
export function defineAggregate(
  names: readonly string[],
  usage: string,
  summary: string,
  overloads: AggregateFunction["resolve"] | readonly AggregateOverload[],
): AggregateFunction {
  const resolve: AggregateFunction["resolve"] =
    typeof overloads === "function" ? overloads : (args) => chooseSignature(overloads, args);
  return { names, category: "Aggregate", usage: `${names[0]}(${usage})`, summary, resolve };
}
