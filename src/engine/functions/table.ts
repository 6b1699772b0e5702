import { aggregateFunctions } from "./aggregate/index.ts";
import type { Entry } from "./declare.ts";
import type { AggregateFunction, ScalarFunction, WindowFunction } from "./definition.ts";
import { generalFunctions, syntacticFunctions } from "./general.ts";
import { mathFunctions } from "./numeric/math.ts";
import { roundingFunctions } from "./numeric/rounding.ts";
import { operators } from "./operators.ts";
import { constructingFunctions } from "./temporal/construct.ts";
import { differenceFunctions } from "./temporal/difference.ts";
import { partFunctions } from "./temporal/parts.ts";
import { strftime } from "./temporal/strftime.ts";
import { parsingFunctions } from "./temporal/strptime.ts";
import { truncatingFunctions } from "./temporal/truncate.ts";
import { composingFunctions } from "./text/compose.ts";
import { encodingFunctions } from "./text/encode.ts";
import { extractingFunctions } from "./text/extract.ts";
import { templateFunctions } from "./text/printf.ts";
import { regexFunctions } from "./text/regex.ts";
import { windowFunctions } from "./window/index.ts";

function category(name: string, ...lists: (readonly Entry[])[]): ScalarFunction[] {
  return lists.flat().map((entry) => ({ ...entry, category: name }));
}

const scalarFunctions = [
  ...category("Operator", operators),
  ...category("Numeric", roundingFunctions, mathFunctions),
  ...category("Text", extractingFunctions, composingFunctions, regexFunctions, templateFunctions, encodingFunctions),
  ...category(
    "Date and time",
    partFunctions,
    truncatingFunctions,
    differenceFunctions,
    constructingFunctions,
    [strftime],
    parsingFunctions,
  ),
  ...category("General", generalFunctions),
];

export const allFunctions: readonly (ScalarFunction | AggregateFunction | WindowFunction)[] = [
  ...scalarFunctions,
  ...category("General", syntacticFunctions),
  ...aggregateFunctions,
  ...windowFunctions,
];

/** Finds a function by any of its names, given in lower case. */
function finder<Definition extends { readonly names: readonly string[] }>(
  definitions: readonly Definition[],
): (name: string) => Definition | undefined {
  const byName = new Map(definitions.flatMap((definition) => definition.names.map((name) => [name, definition])));
  return (name) => byName.get(name);
}

export const findScalar = finder(scalarFunctions);
export const findAggregate = finder<AggregateFunction>(aggregateFunctions);
export const findWindow = finder<WindowFunction>(windowFunctions);
