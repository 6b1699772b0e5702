/** One of several results, as CASE and COALESCE choose. It stays in the form that they all have, such as dictionary codes. */

import { spanningBounds } from "../../catalog/column.ts";
import { Dictionary } from "../../catalog/dictionary.ts";
import { placeholderFor } from "../../types/kinds.ts";
import { isText, type SqlType } from "../../types/sql-type.ts";
import { duration } from "./intervals.ts";
import type { Code, Kernel } from "./kernel.ts";
import { codedOperand, type Operand } from "./operand.ts";
import { ofWords, topOf, wordsOf } from "./wide.ts";

/** How results are passed on: as the values of some variables. */
interface Form {
  /** What the variables hold for NULL. */
  readonly initial: readonly Code[];
  codesOf(result: Operand): readonly Code[];
  operandOf(variables: readonly Code[], isNull?: Code): Operand;
}

/** Emits alternatives in turn. Each calls `choose` where it has the result, and the last one must. */
export function emitChoice(
  kernel: Kernel,
  type: SqlType,
  alternatives: (choose: (result: Operand) => void) => void,
): Operand {
  const declare = kernel.reserveLine();
  const label = kernel.label("chosen");
  const chosen: { result: Operand; write: (code: Code) => void }[] = [];
  kernel.block(`${label}:`, () => alternatives((result) => chosen.push({ result, write: kernel.reserveLine() })));

  const results = chosen.map(({ result }) => result);
  const present = results.filter((result) => !isAlwaysNull(result));
  const form =
    asCodes(kernel, type, present) ??
    asWords(kernel, type, present) ??
    asMicros(kernel, present) ??
    asValues(kernel, type, results);
  const variables = form.initial.map(() => kernel.fresh("choice"));
  const assigned = (codes: readonly Code[]): Code => codes.map((code, i) => `${variables[i]} = ${code}`).join(", ");
  const isNull = results.some((result) => result.isNull) ? kernel.fresh("isNull") : undefined;
  declare(`let ${assigned(form.initial)}${isNull ? `, ${isNull} = false` : ""};`);
  for (const { result, write } of chosen) {
    const assignment = isAlwaysNull(result) ? "" : assigned(form.codesOf(result));
    write(`${result.isNull ? `if (${result.isNull}) ${isNull} = true; else ` : ""}${assignment}; break ${label};`);
  }
  return form.operandOf(variables, isNull);
}

function isAlwaysNull({ isNull }: Operand): boolean {
  return isNull === "true";
}

/** For texts from one dictionary, or constants. */
function asCodes(kernel: Kernel, type: SqlType, results: readonly Operand[]): Form | undefined {
  if (!isText(type) || results.length === 0) return undefined;
  const shared = results.find(({ coded }) => coded)?.coded?.dictionary;
  const dictionary = shared ?? new Dictionary();
  const codeOf = (text: string): number => (shared ? shared.find(text) : dictionary.add(text));
  const isCoded = ({ coded, constant }: Operand): boolean =>
    typeof constant === "string" ? codeOf(constant) >= 0 : coded?.dictionary === dictionary;
  if (!results.every(isCoded)) return undefined;
  return {
    initial: ["0"],
    codesOf: ({ coded, constant }) => [coded?.code ?? kernel.literal(codeOf(constant as string))],
    operandOf: ([code], isNull) => codedOperand(kernel, type, dictionary, code, isNull),
  };
}

/** For numbers of 64 bits. */
function asWords(kernel: Kernel, type: SqlType, results: readonly Operand[]): Form | undefined {
  if (!results.some(({ limbs }) => limbs) || !results.every((result) => wordsOf(kernel, result))) return undefined;
  const top = results.reduce((most, result) => Math.max(most, topOf(kernel, result)), 0);
  return {
    initial: ["0", "0"],
    codesOf: (result) => wordsOf(kernel, result) as Code[],
    operandOf: (words, isNull) => ofWords(kernel, type, words, top, isNull),
  };
}

function asMicros(kernel: Kernel, results: readonly Operand[]): Form | undefined {
  const micros = results.flatMap(({ isDuration, whole }) => (isDuration && whole) || []);
  if (micros.length === 0 || micros.length < results.length) return undefined;
  const { initial, operandOf } = asValues(kernel, micros[0].type, micros);
  return {
    initial,
    codesOf: ({ whole }) => [(whole as Operand).value],
    operandOf: (variables, isNull) => duration(kernel, operandOf(variables, isNull)),
  };
}

function asValues(kernel: Kernel, type: SqlType, results: readonly Operand[]): Form {
  return {
    initial: [kernel.literal(placeholderFor(type))],
    codesOf: ({ value }) => [value],
    operandOf: ([value], isNull) => ({ type, value, isNull, bounds: spanningBounds(results) }),
  };
}
