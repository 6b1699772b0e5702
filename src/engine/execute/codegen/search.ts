import type { Call } from "../../logical/expression.ts";
import { BOOLEAN } from "../../types/sql-type.ts";
import { scratch } from "../runtime/scratch.ts";
import { TextSearch } from "../runtime/text-search.ts";
import { emitCall } from "./calls.ts";
import { emitChoice, emitExpression } from "./expression.ts";
import type { Operand } from "./operand.ts";
import { isStored, type Row, rowInColumn } from "./row.ts";

/** Whole blocks are searched, so the loop must ask about a good share of the texts. */
const LEAST_SHARE = 1 / 4;

/** A test of packed text reads only the texts in which its needle occurs. */
export function emitNeedleTest(row: Row, call: Call): Operand | undefined {
  const { kernel } = row;
  const { needle } = call.overload;
  const [subject] = call.args;
  const binding = needle && subject.kind === "column" ? row.binding(subject) : undefined;
  if (!needle || !binding || !isStored(binding) || binding.cursor.padded || binding.vector.padded) return undefined;
  const { column } = binding.vector;
  const { nulls, dictionary, packed = dictionary?.packed } = column;
  const length = dictionary?.entries.length ?? column.length;
  if (!packed || row.likelyRows < LEAST_SHARE * length || !row.affords(length)) return undefined;
  const at = rowInColumn(kernel, binding);
  const search = kernel.argument(new TextSearch(packed, needle, scratch(Uint8Array, length)), "search");
  const occurs = `${search}.occursIn(${dictionary ? kernel.read(column.values, at) : at})`;
  const isNull = nulls && kernel.define(`${kernel.read(nulls, at)} === 1`, "isNull");
  return emitChoice(kernel, BOOLEAN, (choose) => {
    kernel.block(`if (${isNull ?? false} || !${occurs})`, () => choose({ type: BOOLEAN, value: "false", isNull }));
    const args = call.args.map((arg) => emitExpression(row, arg));
    choose(emitCall(row, call, args));
  });
}
