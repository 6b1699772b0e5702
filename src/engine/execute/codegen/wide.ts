/**
 * Exact numbers beyond 2^53 as sums of doubles, each 2^32 times the weight of the one before. A limb has
 * 20 bits to spare, so arithmetic needs no carries. The bigint is made only if something asks for it.
 */

import { type Limbs, limbsOf, longOf } from "../../catalog/limbs.ts";
import type { Operator } from "../../functions/definition.ts";
import { addExact, multiplyExact, subtractExact } from "../../types/exact.ts";
import { exactRange } from "../../types/kinds.ts";
import { BIGINT, type SqlType } from "../../types/sql-type.ts";
import type { Code, Kernel } from "./kernel.ts";
import { anyNull, type Limb, magnitude, type Operand } from "./operand.ts";

export const LIMB_WEIGHT = 2 ** 32;
const LARGEST_LIMB = 2 ** 51;
/** The code for the bigint nests, so a long chain of operators goes back to making it at each step. */
const LONGEST_CODE = 400;
const ZERO: Limb = { code: "0", magnitude: 0 };
const EXACT_OPERATIONS = { "+": addExact, "-": subtractExact, "*": multiplyExact };

export function storedLimbs(kernel: Kernel, { words, width, top }: Limbs, row: Code): Limb[] {
  return asLimbs(
    Array.from({ length: width }, (_, i) => kernel.read(words, `${width} * ${row} + ${i}`)),
    top,
  );
}

function asLimbs(words: readonly Code[], top: number): Limb[] {
  return words.map((word, i) =>
    i < words.length - 1
      ? { word, code: `(${word} >>> 0)`, magnitude: LIMB_WEIGHT }
      : { word, code: word, magnitude: top },
  );
}

function limbsFor(kernel: Kernel, { limbs, value, bounds, constant }: Operand): readonly Limb[] | undefined {
  if (typeof constant === "bigint") {
    const { words, top } = limbsOf([constant]);
    return asLimbs(
      Array.from(words, (word) => kernel.argument(word, "word")),
      top,
    );
  }
  return limbs ?? (bounds && [{ code: value, magnitude: magnitude(bounds) }]);
}

/** The two words of a whole number, the low one first, if it is known to fit 64 bits. */
export function wordsOf(kernel: Kernel, operand: Operand): Code[] | undefined {
  const limbs = limbsFor(kernel, operand);
  if (!limbs || limbs.length > 2) return undefined;
  const [low, high = ZERO] = limbs;
  if (low.word && high.word) return [low.word, high.word];
  if (!limbsFit(limbs, BIGINT)) return undefined;
  return [`(${low.code} | 0)`, `(${high.code} + Math.floor(${low.code} / ${LIMB_WEIGHT}) | 0)`];
}

/** A bound on the magnitude of the high word, for an operand that has words. */
export function topOf(kernel: Kernel, operand: Operand): number {
  const [low, high = ZERO] = limbsFor(kernel, operand) as readonly Limb[];
  return high.magnitude + (high.word ? 0 : Math.ceil(low.magnitude / LIMB_WEIGHT));
}

export function ofWords(kernel: Kernel, type: SqlType, words: readonly Code[], top: number, isNull?: Code): Operand {
  const value = `${kernel.argument(longOf, "longOf")}(${words.join(", ")})`;
  return { type, isNull, value, limbs: asLimbs(words, top) };
}

/** Limbs that carry nothing into each other, so that numbers can be compared one limb at a time. */
export function normalLimbs(kernel: Kernel, operand: Operand): readonly Limb[] | undefined {
  if (operand.limbs?.every(({ word }) => word)) return operand.limbs;
  const words = wordsOf(kernel, operand);
  return words && asLimbs(words, topOf(kernel, operand));
}

function combine(kernel: Kernel, operator: "+" | "-" | "*", left: Operand, right: Operand): Limb[] | undefined {
  if (!left.limbs && !right.limbs) return undefined;
  const [a, b] = [limbsFor(kernel, left), limbsFor(kernel, right)];
  if (!a || !b || (operator === "*" && a.length > 1 && b.length > 1)) return undefined;
  const limbs = Array.from({ length: Math.max(a.length, b.length) }, (_, i): Limb => {
    const [x, y] = [a, b].map((own) => own[i] ?? (operator === "*" ? own[0] : ZERO));
    const size = operator === "*" ? x.magnitude * y.magnitude : x.magnitude + y.magnitude;
    return { code: `(${x.code} ${operator} ${y.code})`, magnitude: size };
  });
  return limbs.every((limb) => limb.magnitude <= LARGEST_LIMB) ? limbs : undefined;
}

/** Whether every value of the limbs is one of the type. */
export function limbsFit(limbs: readonly Limb[], type: SqlType): boolean {
  const { min, max } = exactRange(type);
  // Limbs bound the size of a number, and not its sign.
  return min < 0 && sizeOf(limbs) < max;
}

/** A bound on the magnitude, with room for the rounding of this sum. */
function sizeOf(limbs: readonly Limb[]): number {
  return 1.01 * limbs.reduceRight((sum, limb) => sum * LIMB_WEIGHT + limb.magnitude, 0);
}

/** The remainder so far, times the weight of a digit, plus the next digit, must stay exact. */
const LARGEST_DIVIDEND = 2 ** 52;
const DIGIT_WEIGHTS = [LIMB_WEIGHT, 2 ** 16, 2 ** 8];

/** Long division, from the highest limb down, which rounds down. The larger the divisor, the smaller the digits. */
function emitLongDivision(kernel: Kernel, limbs: readonly Limb[], divisor: Code, weight: number): [Code[], Code] {
  let rest: Code = "0";
  const quotients = limbs.toReversed().map(({ code }) => {
    let [quotient, taken]: Code[] = ["0", "0"];
    for (let place = rest === "0" ? 1 : LIMB_WEIGHT / weight; place >= 1; place /= weight) {
      const upToHere = place === 1 ? code : kernel.define(`Math.floor(${code} / ${place})`);
      const part = kernel.define(`(${rest} - ${taken}) * ${weight} + ${upToHere}`);
      const digit = kernel.define(`Math.floor(${part} / ${divisor})`);
      rest = kernel.define(`${part} - ${digit} * ${divisor}`);
      [quotient, taken] = [`(${quotient} * ${weight} + ${digit})`, upToHere];
    }
    return quotient;
  });
  return [quotients.reverse(), rest];
}

function emitWideDivision(
  kernel: Kernel,
  operator: "%" | "//",
  type: SqlType,
  a: Operand,
  b: Operand,
): Operand | undefined {
  const { min = 0, max = 0 } = b.bounds ?? {};
  const weight = DIGIT_WEIGHTS.find((each) => each * max <= LARGEST_DIVIDEND);
  if (!a.limbs || min < 1 || !weight) return undefined;
  const [quotients, rest] = emitLongDivision(kernel, a.limbs, b.value, weight);
  const isNull = anyNull(kernel, [a, b]);
  // SQL rounds towards zero.
  const carry = kernel.define(`${approximation(a.limbs)} < 0 && ${rest} > 0 ? 1 : 0`, "carry");
  if (operator === "%") {
    const value = kernel.define(`(${rest} - ${carry} * ${b.value})${max <= 2 ** 31 ? " | 0" : ""}`);
    return { type, value, isNull, bounds: { min: 1 - max, max: max - 1 } };
  }
  const limbs = a.limbs.map((limb, i, { length }) => ({
    code: i === 0 ? kernel.define(`${quotients[i]} + ${carry}`) : quotients[i],
    magnitude: limb.magnitude / min + 2 + (i < length - 1 ? LIMB_WEIGHT : 0),
  }));
  const size = Math.ceil(sizeOf(a.limbs) / min);
  if (size <= Number.MAX_SAFE_INTEGER)
    return { type, isNull, value: kernel.define(approximation(limbs)), bounds: { min: -size, max: size } };
  const quotient = { type, value: "", limbs };
  const words = wordsOf(kernel, quotient);
  return words && ofWords(kernel, type, words, topOf(kernel, quotient), isNull);
}

/** Masking by a small number that is not negative leaves a plain number. */
function emitWideBits(
  kernel: Kernel,
  operator: "&" | "|" | "^",
  type: SqlType,
  a: Operand,
  b: Operand,
): Operand | undefined {
  const [x, y] = [wordsOf(kernel, a), wordsOf(kernel, b)];
  if (!x || !y || !(a.limbs || b.limbs)) return undefined;
  const words = x.map((word, i) => kernel.define(`${word} ${operator} ${y[i]}`, "word"));
  const result = ofWords(kernel, type, words, 2 ** 31, anyNull(kernel, [a, b]));
  const mask = [a, b].find(({ bounds }) => operator === "&" && bounds && bounds.min >= 0)?.bounds;
  if (!mask) return result;
  const value = kernel.define(approximation(result.limbs as readonly Limb[]));
  return { type, value, isNull: result.isNull, bounds: { min: 0, max: mask.max } };
}

export function emitWideOperator(
  kernel: Kernel,
  operator: Operator,
  type: SqlType,
  [a, b]: readonly Operand[],
): Operand | undefined {
  if (operator === "%" || operator === "//") return emitWideDivision(kernel, operator, type, a, b);
  if (operator === "&" || operator === "|" || operator === "^") return emitWideBits(kernel, operator, type, a, b);
  if (operator === "/" || a.value.length + b.value.length > LONGEST_CODE) return undefined;
  const limbs = combine(kernel, operator, a, b);
  if (!limbs || !limbsFit(limbs, type)) return undefined;
  const operation = kernel.argument(EXACT_OPERATIONS[operator], EXACT_OPERATIONS[operator].name);
  return { type, limbs, isNull: anyNull(kernel, [a, b]), value: `${operation}(${a.value}, ${b.value})` };
}

/** The value to 50 bits. Its sign is exact: nothing is rounded until it is too large for the lower limbs to matter. */
export function approximation(limbs: readonly Limb[]): Code {
  return limbs.map((limb) => limb.code).reduceRight((higher, code) => `(${higher} * ${LIMB_WEIGHT} + ${code})`);
}

export function emitWideComparison(kernel: Kernel, operator: Code, a: Operand, b: Operand): Code | undefined {
  const [x, y] = [a, b].map((each) => limbsFor(kernel, each)?.map((limb) => limb.word) ?? []);
  if (operator === "===" && x.length > 1 && x.length === y.length && [...x, ...y].every(Boolean))
    return `(${x.map((word, i) => `${word} === ${y[i]}`).join(" && ")})`;
  const difference = combine(kernel, "-", a, b);
  return difference && `${approximation(difference)} ${operator} 0`;
}
