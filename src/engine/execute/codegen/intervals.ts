/** An interval without months is a number of microseconds in generated code, until something asks for its fields. */

import type { ScalarOverload } from "../../functions/definition.ts";
import { intervalMicros, intervalOfMicros } from "../../types/interval.ts";
import { placeholderFor } from "../../types/kinds.ts";
import { BIGINT, INTERVAL } from "../../types/sql-type.ts";
import type { Interval } from "../../types/value.ts";
import type { Kernel } from "./kernel.ts";
import { constantOperand, type Operand } from "./operand.ts";
import { emitOperator, emitScaling } from "./operators.ts";

/** Fields of different signs do not order as their sum does, and the length of a month depends on the date. */
export function microsOf(kernel: Kernel, { type, constant, whole, isNull }: Operand): Operand | undefined {
  if (type.kind !== "interval") return undefined;
  if (constant === undefined) return whole && { ...whole, isNull };
  const interval = constant as Interval;
  const isPlain = interval.months === 0 && interval.days * Number(interval.micros) >= 0;
  const micros = intervalMicros(interval);
  return isPlain && typeof micros === "number" ? { ...constantOperand(kernel, micros, BIGINT), isNull } : undefined;
}

/** A timestamp minus another, a timestamp plus or minus an interval, or an interval of so many units. */
export function emitIntervalCall(
  kernel: Kernel,
  { operator, microsPerUnit, evaluate, returns }: ScalarOverload,
  args: readonly Operand[],
): Operand | undefined {
  if (microsPerUnit) {
    const [{ value, isNull, whole = args[0] }] = args;
    const micros = whole.bounds && emitScaling(kernel, whole, BIGINT, microsPerUnit);
    if (!micros) return undefined;
    const made = `${kernel.argument(evaluate, "interval")}(${value})`;
    const guarded = isNull ? `(${isNull} ? ${kernel.literal(placeholderFor(INTERVAL))} : ${made})` : made;
    return { type: INTERVAL, isNull, whole: micros, value: guarded };
  }
  if (!operator || ![returns, ...args.map(({ type }) => type)].some(({ kind }) => kind === "interval"))
    return undefined;
  const numbers = args.map((arg) => microsOf(kernel, arg) ?? arg);
  if (!numbers.every(({ bounds }) => bounds)) return undefined;
  if (returns.kind !== "interval") return emitOperator(kernel, operator, returns, numbers);
  const whole = emitOperator(kernel, operator, BIGINT, numbers);
  return whole && duration(kernel, whole);
}

/** The interval that a difference of timestamps gives for so many microseconds. */
export function duration(kernel: Kernel, whole: Operand): Operand {
  const value = `${kernel.argument(intervalOfMicros, "interval")}(${whole.value})`;
  return { type: INTERVAL, isNull: whole.isNull, whole, value, isDuration: true };
}
