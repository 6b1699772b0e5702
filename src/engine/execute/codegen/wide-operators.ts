/** Arithmetic and bit operators on numbers in limbs. */

import type { Operator } from "../../functions/definition.ts";
import type { Call } from "../../logical/expression.ts";
import { addExact, multiplyExact, subtractExact } from "../../types/exact.ts";
import { BIGINT, isInteger, type SqlType } from "../../types/sql-type.ts";
import type { Code, Kernel } from "./kernel.ts";
import { anyNull, type Limb, type Operand } from "./operand.ts";
import { approximation, combine, LIMB_WEIGHT, limbsFit, ofCarried, ofWords, sizeOf, wordsOf } from "./wide.ts";

/** The code for the bigint nests, so a long chain of operators goes back to making it at each step. */
const LONGEST_CODE = 400;
const EXACT_OPERATIONS = { "+": addExact, "-": subtractExact, "*": multiplyExact };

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
  return limbs.length <= 2 && limbsFit(limbs, BIGINT) ? ofCarried(kernel, type, limbs, isNull) : undefined;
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
  if (operator === "/" || operator === "abs" || a.value.length + b.value.length > LONGEST_CODE) return undefined;
  const limbs = combine(kernel, operator, a, b);
  if (!limbs || !limbsFit(limbs, type)) return undefined;
  const operation = kernel.argument(EXACT_OPERATIONS[operator], EXACT_OPERATIONS[operator].name);
  return { type, limbs, isNull: anyNull(kernel, [a, b]), value: `${operation}(${a.value}, ${b.value})` };
}

/** Safely below 2^63, whatever an approximation has rounded. */
const NEARLY_OVERFLOWING = 9.2e18;

/** Arithmetic on BIGINTs that may overflow. Only a result near the ends of the range takes the checked call. */
export function emitCheckedOperator(
  kernel: Kernel,
  { overload, type, span }: Call,
  args: readonly Operand[],
): Operand | undefined {
  const { operator, evaluate } = overload;
  if (type.kind !== "bigint" || !args.some(({ limbs }) => limbs) || args.some((arg) => !isInteger(arg.type)))
    return undefined;
  const [a, b] = args;
  const isSign = args.length === 1 && (operator === "-" || operator === "abs");
  const isArithmetic = args.length === 2 && (operator === "+" || operator === "-" || operator === "*");
  const limbs = isSign
    ? combine(kernel, "*", a, signFor(kernel, operator, a))
    : isArithmetic && combine(kernel, operator, a, b);
  if (!limbs || limbs.length > 2) return undefined;
  const isNull = anyNull(kernel, args);
  const isNear = `Math.abs(${approximation(limbs)}) > ${NEARLY_OVERFLOWING}`;
  kernel.block(`if (${isNear}${isNull ? ` && !${isNull}` : ""})`, () => {
    kernel.markPlace(span);
    kernel.line(`${kernel.argument(evaluate, "checked")}(${args.map(({ value }) => value)});`);
  });
  return ofCarried(kernel, type, limbs, isNull);
}

function signFor(kernel: Kernel, operator: "-" | "abs", { type, limbs = [] }: Operand): Operand {
  const value = kernel.define(operator === "abs" ? `1 - 2 * (${approximation(limbs)} < 0)` : "-1", "sign");
  return { type, value, bounds: { min: -1, max: 1 } };
}
