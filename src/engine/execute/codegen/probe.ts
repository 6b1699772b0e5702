import { Dictionary } from "../../catalog/dictionary.ts";
import type { Expression } from "../../logical/expression.ts";
import type { JoinKey } from "../../physical/node.ts";
import { RankedBitmap } from "../runtime/bitmap.ts";
import type { JoinIndex } from "../runtime/join-index.ts";
import type { KeyDomain } from "../runtime/key-domain.ts";
import type { Relation } from "../runtime/relation.ts";
import { emitExpression, emitRequirement } from "./expression.ts";
import { emitKeyArguments, emitWord } from "./grouping.ts";
import type { Code } from "./kernel.ts";
import type { Operand } from "./operand.ts";
import type { Row } from "./row.ts";

/** The first build row whose keys equal the current row's, or -1. */
export function emitFirstMatch(row: Row, index: JoinIndex, keys: readonly JoinKey[]): Code {
  const { kernel } = row;
  const codes = keys.map((key, i) => emitCode(row, emitExpression(row, key.probe), index.domains[i]));
  const match = kernel.variable("-1", "match");
  kernel.enclose(() => {
    if (codes.length > 0) kernel.open(`if ((${codes.join(" | ")}) >= 0)`);
    const words = index.words.map((word) => emitWord(kernel, word, codes));
    const { slots } = index;
    let slot = words[0];
    if (slots) {
      const isBitmap = slots instanceof RankedBitmap;
      const key = isBitmap ? slot : emitKeyArguments(kernel, slots, words);
      slot = kernel.evaluate(`${kernel.argument(slots, isBitmap ? "bitmap" : "table")}.find(${key})`, "slot");
      kernel.open(`if (${slot} >= 0)`);
    }
    kernel.line(`${match} = ${kernel.argument(index.heads)}[${slot}] - 1;`);
  });
  return match;
}

/** The value's code in the build side's domain, or -1. */
function emitCode(row: Row, operand: Operand, { coding, nullCode }: KeyDomain): Code {
  const { kernel } = row;
  const { value, isNull, bounds, coded } = operand;
  let code: Code;
  if (coding.kind === "range") {
    const { min, max } = coding.bounds;
    const offset = `(${value} - ${kernel.literal(min)}) | 0`;
    const isWithin = bounds && bounds.min >= min && bounds.max <= max;
    code = isWithin
      ? offset
      : `${value} >= ${kernel.literal(min)} && ${value} <= ${kernel.literal(max)} ? ${offset} : -1`;
  } else if (coded?.dictionary === coding.values) {
    code = coded.code;
  } else if (coded && coded.dictionary.entries.length * 2 <= row.mostRows) {
    code = `${kernel.argument(Int32Array.from(coded.dictionary.entries, (entry) => coding.values.find(entry)))}[${coded.code}]`;
  } else {
    code = `${kernel.argument(coding.values, coding.values instanceof Dictionary ? "dictionary" : "numbers")}.find(${value})`;
  }
  return kernel.define(isNull ? `${isNull} ? ${nullCode < 0 ? -1 : kernel.literal(nullCode)} : ${code}` : code, "code");
}

export function nextMatch({ kernel }: Row, { next }: JoinIndex, match: Code): Code {
  return next ? `${kernel.argument(next)}[${match}]` : "-1";
}

/** Opens a loop over the chain that starts at `match`, in which the residual condition holds. */
export function openSearch(row: Row, index: JoinIndex, relation: Relation, match: Code, residual: Expression): void {
  row.search(`for (; ${match} >= 0; ${match} = ${nextMatch(row, index, match)})`, index.longestChain);
  row.bindRelation(relation, { index: match });
  emitRequirement(row, residual);
}
