/** Arithmetic as JavaScript's own operators, where bounds prove that they give SQL's result. */

import type { Operator } from "../../functions/definition.ts";
import { MICROS_PER_DAY } from "../../types/calendar.ts";
import { remainderExact } from "../../types/exact.ts";
import { exactRange } from "../../types/kinds.ts";
import { isExact, isInteger, type SqlType, scaleOf } from "../../types/sql-type.ts";
import type { Bounds } from "../../types/value.ts";
import type { Kernel } from "./kernel.ts";
import { anyNull, magnitude, type Operand } from "./operand.ts";
import { approximation, limbsFit } from "./wide.ts";
import { emitWideOperator } from "./wide-operators.ts";

function isExactNumber(type: SqlType): boolean {
  return isInteger(type) || type.kind === "decimal";
}

/** A cast between numbers that is plain arithmetic, because the bounds show that nothing is lost. */
export function emitRescaling(kernel: Kernel, operand: Operand, type: SqlType): Operand | undefined {
  const { value, isNull, bounds, limbs } = operand;
  if (operand.type.kind === "date" && type.kind === "timestamp")
    return emitScaling(kernel, operand, type, MICROS_PER_DAY);
  if (!(bounds || limbs) || !isExactNumber(operand.type)) return undefined;
  const scale = scaleOf(operand.type);
  if (bounds && type.kind === "double" && scale <= 22)
    return {
      type,
      isNull,
      value: kernel.define(`${value} / 1e${scale} + 0`),
      whole: scale === 0 ? operand : undefined,
    };
  // Two limbs are added in one step, which rounds to the nearest.
  if (limbs?.length === 2 && type.kind === "double" && scale === 0)
    return { type, isNull, value: kernel.define(`${approximation(limbs)} + 0`) };
  if (!isExactNumber(type) || scaleOf(type) < scale) return undefined;
  const isWithin = bounds ? fits(bounds, type) : limbs && limbsFit(limbs, type);
  if (scaleOf(type) === scale) return isWithin ? { ...operand, type } : undefined;
  return emitScaling(kernel, operand, type, 10 ** (scaleOf(type) - scale));
}

export function emitScaling(kernel: Kernel, operand: Operand, type: SqlType, factor: number): Operand | undefined {
  return emitOperator(kernel, "*", type, [
    operand,
    { type, value: String(factor), bounds: { min: factor, max: factor } },
  ]);
}

export function emitOperator(
  kernel: Kernel,
  operator: Operator,
  type: SqlType,
  args: readonly Operand[],
): Operand | undefined {
  if (args.length !== 2) return undefined;
  const [a, b] = args;
  if (a.type.kind === "interval" || b.type.kind === "interval" || type.kind === "interval") return undefined;
  const bounds = isExact(type) && a.bounds && b.bounds ? resultBounds(operator, a.bounds, b.bounds) : undefined;
  if (type.kind !== "double" && !(bounds && fits(bounds, type))) return emitWideOperator(kernel, operator, type, args);
  // `%` on doubles is a slow call, where the numbers are whole but too large for V8 to know it.
  const dividesLarge = operator === "%" && bounds && a.bounds && magnitude(a.bounds) >= 2 ** 31;
  const code = dividesLarge
    ? `${kernel.argument(remainderExact, "remainder")}(${a.value}, ${b.value})`
    : operator === "//"
      ? `Math.trunc(${a.value} / ${b.value}) + 0`
      : `${a.value} ${operator} ${b.value}`;
  return { type, bounds, isNull: anyNull(kernel, args), value: kernel.define(code) };
}

function resultBounds(operator: Operator, a: Bounds, b: Bounds): Bounds | undefined {
  switch (operator) {
    case "+":
      return { min: a.min + b.min, max: a.max + b.max };
    case "-":
      return { min: a.min - b.max, max: a.max - b.min };
    case "*": {
      const corners = [a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max];
      return { min: Math.min(...corners), max: Math.max(...corners) };
    }
    case "%":
      return b.min > 0 ? { min: a.min < 0 ? 1 - b.max : 0, max: b.max - 1 } : undefined;
    case "&":
    case "|":
    case "^": {
      const greatest = Math.max(a.max, b.max);
      if (Math.min(a.min, b.min) < 0 || greatest >= 2 ** 31) return undefined;
      return { min: 0, max: operator === "&" ? Math.min(a.max, b.max) : 2 ** (32 - Math.clz32(greatest)) - 1 };
    }
    case "//": {
      if (b.min <= 0) return undefined;
      const corners = [a.min / b.min, a.min / b.max, a.max / b.min, a.max / b.max].map((each) => Math.trunc(each) + 0);
      return { min: Math.min(...corners), max: Math.max(...corners) };
    }
    case "/":
    case "abs":
      return undefined;
  }
}

function fits(bounds: Bounds, type: SqlType): boolean {
  const { min, max } = exactRange(type);
  return magnitude(bounds) <= Number.MAX_SAFE_INTEGER && bounds.min >= min && bounds.max <= max;
}
