/**
 * Exact numbers beyond 2^53 as sums of doubles, each 2^32 times the weight of the one before. A limb has
 * 20 bits to spare, so arithmetic needs no carries. The bigint is made only if something asks for it.
 */

import { type Limbs, limbsOf } from "../../catalog/limbs.ts";
import { addExact, multiplyExact, subtractExact } from "../../types/exact.ts";
import { exactRange } from "../../types/kinds.ts";
import type { SqlType } from "../../types/sql-type.ts";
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

/** Whether every value of the limbs is one of the type, with room for the rounding of this sum. */
export function limbsFit(limbs: readonly Limb[], type: SqlType): boolean {
  const { min, max } = exactRange(type);
  // Limbs bound the size of a number, and not its sign.
  return min < 0 && 1.01 * limbs.reduceRight((sum, limb) => sum * LIMB_WEIGHT + limb.magnitude, 0) < max;
}

/** The remainder so far, times a limb's weight, plus the next limb, must stay exact. */
const LARGEST_DIVISOR = 2 ** 20;

/** Long division, from the highest limb down. */
function emitWideRemainder(kernel: Kernel, type: SqlType, a: Operand, b: Operand): Operand | undefined {
  if (!a.limbs || !b.bounds || b.bounds.min < 1 || b.bounds.max > LARGEST_DIVISOR) return undefined;
  const rest = a.limbs.reduceRight((higher, { code }) => {
    const part = kernel.define(`${higher} * ${LIMB_WEIGHT} + ${code}`);
    return kernel.define(`${part} - Math.floor(${part} / ${b.value}) * ${b.value}`);
  }, "0");
  const value = kernel.define(`(${approximation(a.limbs)} < 0 && ${rest} > 0 ? ${rest} - ${b.value} : ${rest}) | 0`);
  return { type, value, isNull: anyNull(kernel, [a, b]), bounds: { min: 1 - b.bounds.max, max: b.bounds.max - 1 } };
}

export function emitWideOperator(
  kernel: Kernel,
  operator: string,
  type: SqlType,
  [a, b]: readonly Operand[],
): Operand | undefined {
  if (operator === "%") return emitWideRemainder(kernel, type, a, b);
  if ((operator !== "+" && operator !== "-" && operator !== "*") || a.value.length + b.value.length > LONGEST_CODE)
    return undefined;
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
