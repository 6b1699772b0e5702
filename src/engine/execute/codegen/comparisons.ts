import type { ComparisonOperator } from "../../logical/expression.ts";
import { comparatorFor, identityKey } from "../../types/compare.ts";
import { compareRanges, ordersNatively } from "../../types/order.ts";
import { BOOLEAN, isBoxed, isFloating, isText } from "../../types/sql-type.ts";
import type { Exact, Value } from "../../types/value.ts";
import { scratch } from "../runtime/scratch.ts";
import { microsOf } from "./intervals.ts";
import type { Code, Kernel } from "./kernel.ts";
import { emitCount, emitRead } from "./metering.ts";
import { anyNull, type Operand, rangeOf } from "./operand.ts";
import { emitWideComparison } from "./wide.ts";

const FEW_ITEMS = 6;
/** Up to this many items are compared one by one, since a set would first have to hash each computed text. */
const FEW_UNHASHED_ITEMS = 12;
const SMALL_RANGE = 1 << 16;

function emitEquality(kernel: Kernel, a: Operand, b: Operand): Code {
  if (a.coded && b.coded && a.coded.dictionary === b.coded.dictionary) return `${a.coded.code} === ${b.coded.code}`;
  return isFloating(a.type) || isBoxed(a.type)
    ? emitOrdering(kernel, "===", a, b)
    : (emitWideComparison(kernel, "===", a, b) ?? `${a.value} === ${b.value}`);
}

function emitOrdering(kernel: Kernel, operator: Code, a: Operand, b: Operand): Code {
  const { type } = a;
  const isNative = isText(type)
    ? [a, b].some(({ constant }) => typeof constant === "string" && ordersNatively(constant))
    : !isFloating(type) && !isBoxed(type);
  if (isNative) return emitWideComparison(kernel, operator, a, b) ?? `${a.value} ${operator} ${b.value}`;
  if (a.packed || b.packed) return emitOrderingInPlace(kernel, operator, a, b);
  // Text from a dictionary is undefined where it is NULL, and so are the fields of a struct.
  const isNull = isText(type) || isBoxed(type) ? anyNull(kernel, [a, b]) : undefined;
  const compare = kernel.argument(comparatorFor(type), `compare${type.kind}`);
  const [left, right] = [emitRead(kernel, a), emitRead(kernel, b)];
  return `${isNull ? `!${isNull} && ` : ""}${compare}(${left.value}, ${right.value}) ${operator} 0`;
}

/** A block's characters are quicker to read than a slice's. */
function emitOrderingInPlace(kernel: Kernel, operator: Code, a: Operand, b: Operand): Code {
  const isNull = anyNull(kernel, [a, b]);
  const [left, right] = [rangeOf(kernel, a), rangeOf(kernel, b)];
  emitCount(kernel, kernel.define(`${isNull ? `${isNull} ? 0 : ` : ""}${left[2]} - ${left[1]}`, "bytes"));
  return `${isNull ? `!${isNull} && ` : ""}${kernel.argument(compareRanges, "compare")}(${left}, ${right}) ${operator} 0`;
}

export function emitComparison(kernel: Kernel, operator: ComparisonOperator, a: Operand, b: Operand): Operand {
  const [left, right] = [microsOf(kernel, a), microsOf(kernel, b)];
  if (left && right) return emitComparison(kernel, operator, left, right);
  const isNull = anyNull(kernel, [a, b]);
  if (operator === "is distinct from" || operator === "is not distinct from") {
    const equal = emitEquality(kernel, a, b);
    const same = isNull ? `${isNull} ? ${a.isNull ?? false} && ${b.isNull ?? false} : ${equal}` : equal;
    return { type: BOOLEAN, value: kernel.define(operator === "is distinct from" ? `!(${same})` : same) };
  }
  if (operator === "=") return { type: BOOLEAN, isNull, value: kernel.define(emitEquality(kernel, a, b)) };
  const test = operator === "<>" ? `!(${emitEquality(kernel, a, b)})` : emitOrdering(kernel, operator, a, b);
  return { type: BOOLEAN, isNull, value: kernel.define(test) };
}

/** Whether the operand is one of the constants. Text from a dictionary is never looked at. */
export function emitMembership(kernel: Kernel, operand: Operand, constants: readonly Value[]): Operand {
  const { coded } = operand;
  const items = constants.filter((item) => item !== null);
  const test = coded
    ? emitAmong(
        kernel,
        coded.code,
        items.map((item) => coded.dictionary.find(item as string)).filter((code) => code >= 0),
      )
    : operand.bounds
      ? emitAmong(
          kernel,
          operand.value,
          items.filter((item) => typeof item === "number"),
        )
      : `${emitScreen(kernel, operand, items)}(${emitInSet(kernel, operand, items)})`;
  const value = kernel.define(test);
  const hasNull = items.length < constants.length;
  const isNull = hasNull ? kernel.define(`${operand.isNull ?? false} || !${value}`, "isNull") : operand.isNull;
  return { type: BOOLEAN, value, isNull };
}

function emitAmong(kernel: Kernel, value: Code, items: readonly number[]): Code {
  if (items.length === 1) return `${value} === ${kernel.literal(items[0])}`;
  // `|` has no branches to mispredict.
  if (items.length <= FEW_ITEMS)
    return `(${items.map((item) => `(${value} === ${kernel.literal(item)})`).join(" | ") || 0}) !== 0`;
  const sorted = new Float64Array(items).sort();
  const [min, max] = [sorted[0], sorted[sorted.length - 1]];
  if (max - min > SMALL_RANGE) return `${kernel.argument(new Set(items), "set")}.has(${value})`;
  const flags = scratch(Uint8Array, max - min + 1);
  for (const item of items) flags[item - min] = 1;
  const [low, high] = [kernel.literal(min), kernel.literal(max)];
  return `${value} >= ${low} && ${value} <= ${high} && ${kernel.element(flags, `${value} - ${low}`)} === 1`;
}

const FEWEST_SCREENED_ITEMS = 3;
const SKETCHES = 1 << 10;

function sketchOf(text: string): number {
  const { length } = text;
  return length === 0 ? 0 : (text.charCodeAt(0) * 97 + text.charCodeAt(length - 1) * 7 + length) & (SKETCHES - 1);
}

/**
 * The start of a conjunction. Comparing or hashing a text or a bigint is a call, which the text's length and ends, or the
 * number's low word, mostly spare.
 */
function emitScreen(kernel: Kernel, { type, value, isNull, limbs }: Operand, items: readonly Value[]): Code {
  if (limbs) {
    const lowWords = items.map((item) => Number(BigInt.asIntN(32, BigInt(item as Exact))));
    return `(${emitAmong(kernel, kernel.define(`${limbs[0].word ?? limbs[0].code} | 0`, "word"), lowWords)}) && `;
  }
  if (!isText(type) || items.length < FEWEST_SCREENED_ITEMS) return "";
  const flags = scratch(Uint8Array, SKETCHES);
  for (const item of items) flags[sketchOf(item as string)] = 1;
  const isFlagged = `${kernel.element(flags, `${kernel.argument(sketchOf, "sketch")}(${value})`)} === 1`;
  return `${isNull ? `!${isNull} && ` : ""}${isFlagged} && `;
}

function emitInSet(kernel: Kernel, { type, value }: Operand, items: readonly Value[]): Code {
  if (!isBoxed(type) && !isFloating(type) && items.length <= FEW_UNHASHED_ITEMS) {
    return items.map((item) => `${value} === ${kernel.literal(item)}`).join(" || ") || "false";
  }
  const set = kernel.argument(new Set(items.map(identityKey)), "set");
  return `${set}.has(${kernel.argument(identityKey, "identity")}(${value}))`;
}
