/**
 * Exact numbers beyond 2^53 as sums of doubles, each 2^32 times the weight of the one before. A limb has
 * 20 bits to spare, so arithmetic needs no carries. The bigint is made only if something asks for it.
 */

import { type Limbs, limbsOf, longOf } from "../../catalog/limbs.ts";
import { exactRange } from "../../types/kinds.ts";
import { BIGINT, type SqlType } from "../../types/sql-type.ts";
import type { Code, Kernel } from "./kernel.ts";
import { type Limb, magnitude, type Operand } from "./operand.ts";

export const LIMB_WEIGHT = 2 ** 32;
const LARGEST_LIMB = 2 ** 51;
const ZERO: Limb = { code: "0", magnitude: 0 };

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
  return limbsFit(limbs, BIGINT) ? carried(limbs) : undefined;
}

/** The words of the low 64 bits. */
function carried([low, high = ZERO]: readonly Limb[]): Code[] {
  return [`(${low.code} | 0)`, `(${high.code} + Math.floor(${low.code} / ${LIMB_WEIGHT}) | 0)`];
}

/** A bound on the magnitude of the high word, for an operand that has words. */
export function topOf(kernel: Kernel, operand: Operand): number {
  return topOfLimbs(limbsFor(kernel, operand) as readonly Limb[]);
}

function topOfLimbs([low, high = ZERO]: readonly Limb[]): number {
  return high.magnitude + (high.word ? 0 : Math.ceil(low.magnitude / LIMB_WEIGHT));
}

export function ofWords(kernel: Kernel, type: SqlType, words: readonly Code[], top: number, isNull?: Code): Operand {
  const value = `${kernel.argument(longOf, "longOf")}(${words.join(", ")})`;
  return { type, isNull, value, limbs: asLimbs(words, top) };
}

/** The number that two computed limbs add up to, which must fit 64 bits. */
export function ofCarried(kernel: Kernel, type: SqlType, limbs: readonly Limb[], isNull?: Code): Operand {
  const words = carried(limbs).map((word) => kernel.define(word, "word"));
  return ofWords(kernel, type, words, Math.min(2 ** 31, topOfLimbs(limbs)), isNull);
}

/** Limbs that carry nothing into each other, so that numbers can be compared one limb at a time. */
export function normalLimbs(kernel: Kernel, operand: Operand): readonly Limb[] | undefined {
  if (operand.limbs?.every(({ word }) => word)) return operand.limbs;
  const words = wordsOf(kernel, operand);
  return words && asLimbs(words, topOf(kernel, operand));
}

export function combine(kernel: Kernel, operator: "+" | "-" | "*", left: Operand, right: Operand): Limb[] | undefined {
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
export function sizeOf(limbs: readonly Limb[]): number {
  return 1.01 * limbs.reduceRight((sum, limb) => sum * LIMB_WEIGHT + limb.magnitude, 0);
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
