import type { Needle, TextMap } from "../../functions/definition.ts";
import type { Call, Expression } from "../../logical/expression.ts";
import { BOOLEAN } from "../../types/sql-type.ts";
import { scratch } from "../runtime/scratch.ts";
import { TextSearch } from "../runtime/text-search.ts";
import { emitCall } from "./calls.ts";
import { emitChoice } from "./choice.ts";
import { emitExpression } from "./expression.ts";
import type { Operand } from "./operand.ts";
import { isStored, type Row, rowInColumn } from "./row.ts";

/** A test of packed text, or of that text in one case, reads only the texts in which its needle occurs. */
export function emitNeedleTest(row: Row, call: Call): Operand | undefined {
  const { kernel } = row;
  const [subject, needle] = unmapped(call.args[0], call.overload.needle);
  const binding = needle && subject.kind === "column" ? row.binding(subject) : undefined;
  if (!needle || !binding || !isStored(binding)) return undefined;
  const texts = row.blocksOf(binding);
  if (!texts || !row.affords(texts.length)) return undefined;
  const { column } = binding.vector;
  const { nulls, dictionary } = column;
  const at = rowInColumn(kernel, binding);
  const search = kernel.argument(new TextSearch(texts, needle, scratch(Uint8Array, texts.length)), "search");
  const occurs = `${search}.occursIn(${dictionary ? kernel.read(column.values, at) : at})`;
  const isNull = nulls && kernel.define(`${kernel.read(nulls, at)} === 1`, "isNull");
  return emitChoice(kernel, BOOLEAN, (choose) => {
    kernel.block(`if (${isNull ?? false} || !${occurs})`, () => choose({ type: BOOLEAN, value: "false", isNull }));
    const args = call.args.map((arg) => emitExpression(row, arg));
    choose(emitCall(row, call, args));
  });
}

/** Moves a call such as `lower` from the subject into the search. */
function unmapped(subject: Expression, needle: Needle | undefined): [Expression, Needle | undefined] {
  if (!needle || needle.fold || subject.kind !== "call" || !subject.overload.mapsCharacters) return [subject, needle];
  return [subject.args[0], { ...needle, fold: subject.overload.evaluate as TextMap }];
}
