import type { Dictionary } from "../../catalog/dictionary.ts";
import type { PackedTexts } from "../../catalog/packed-texts.ts";
import { isFiniteDate } from "../../types/calendar.ts";
import { exactRange, placeholderFor } from "../../types/kinds.ts";
import { BIGINT, isExact, type SqlType } from "../../types/sql-type.ts";
import type { Bounds, NonNullValue, Value } from "../../types/value.ts";
import type { Code, Kernel } from "./kernel.ts";
import type { Stored } from "./row.ts";

export interface Limb {
  readonly code: Code;
  readonly magnitude: number;
  /** The 32 bits themselves, while no arithmetic has changed them. */
  readonly word?: Code;
}

/** A SQL value in generated code, and what is known about it while compiling. */
export interface Operand {
  readonly type: SqlType;
  /**
   * The code for the value. It is pure, and cheap unless it assembles a nested value. Arbitrary when the value is NULL.
   */
  readonly value: Code;
  /** Absent when the value is never NULL. */
  readonly isNull?: Code;
  /** Present when the value is exact and never a bigint. */
  readonly bounds?: Bounds;
  /** Present on some exact values that may be bigints. `value` may then be costly. */
  readonly limbs?: readonly Limb[];
  /** Any two values are a multiple of this apart. */
  readonly step?: number;
  /**
   * The value as an exact number with bounds: for a DOUBLE cast from an integer, or the microseconds of an interval
   * without months.
   */
  readonly whole?: Operand;
  /** An interval whose fields follow from `whole`, so that nothing else need be stored. */
  readonly isDuration?: boolean;
  /** Present on a nested value whose parts are in columns. */
  readonly stored?: Stored;
  /** Present on a struct that is made on the spot. */
  readonly fields?: readonly Operand[];
  readonly constant?: NonNullValue;
  /** For text that is not NULL: a cheap test that is true only if the text is ASCII. */
  readonly isAscii?: Code;
  /** Present on packed text whose blocks are worth converting whole. */
  readonly packed?: { readonly texts: PackedTexts; readonly position: Code };
  /** Present when the value is text from a dictionary. */
  readonly coded?: { readonly dictionary: Dictionary; readonly code: Code };
}

export function constantOperand(kernel: Kernel, value: Value, type: SqlType): Operand {
  const stored = value ?? placeholderFor(type);
  const bounds = isExact(type) && typeof stored === "number" ? { min: stored, max: stored } : undefined;
  return {
    type,
    value: kernel.literal(stored),
    isNull: value === null ? "true" : undefined,
    bounds,
    constant: value ?? undefined,
  };
}

export function codedOperand(
  kernel: Kernel,
  type: SqlType,
  dictionary: Dictionary,
  code: Code,
  isNull?: Code,
): Operand {
  return {
    type,
    value: `${kernel.argument(dictionary.entries, "texts")}[${code}]`,
    isNull,
    coded: { dictionary, code },
    isAscii: dictionary.isAscii ? "true" : undefined,
  };
}

/** A text as three arguments: the string that it lies in, its start and its end. It must not be NULL. */
export function rangeOf(kernel: Kernel, { value, packed }: Pick<Operand, "value" | "packed">): Code[] {
  if (!packed) return [value, "0", `${value}.length`];
  return ["textOf", "startOf", "endOf"].map(
    (part) => `${kernel.argument(packed.texts, "texts")}.${part}(${packed.position})`,
  );
}

/** The operand with NULLs that its source does not have, so that its parts can no longer be read from there. */
export function withNullFlag(operand: Operand, isNull: Code | undefined): Operand {
  return isNull === operand.isNull
    ? operand
    : { ...operand, isNull, stored: undefined, fields: undefined, whole: undefined };
}

/** A number that is equal exactly where the operand is equal, in as small a range as its `step` allows. */
export function inSteps(kernel: Kernel, operand: Operand): Operand {
  const { step, bounds, value, isNull } = operand;
  if (!step || !bounds) return operand;
  const steps = { min: Math.floor(bounds.min / step), max: Math.floor(bounds.max / step) };
  return {
    type: BIGINT,
    isNull,
    bounds: steps,
    value: kernel.define(`Math.floor(${value} / ${kernel.literal(step)})`),
  };
}

export function boundsOfType(type: SqlType): Bounds | undefined {
  if (!isExact(type)) return undefined;
  const { min, max } = exactRange(type);
  return typeof min === "number" && typeof max === "number" ? { min, max } : undefined;
}

export function magnitude({ min, max }: Bounds): number {
  return Math.max(-min, max);
}

/**
 * Whether bounds reach an infinite date. Infinity survives arithmetic that overflows on finite dates, so such bounds
 * prove nothing.
 */
export function spansInfinity(type: SqlType, bounds: Bounds): boolean {
  return type.kind === "date" && !isFiniteDate(magnitude(bounds));
}

export function isTrue({ value, isNull }: Operand): Code {
  return isNull ? `(!${isNull} && ${value})` : value;
}

export function anyNull(kernel: Kernel, operands: readonly Pick<Operand, "isNull">[]): Code | undefined {
  const flags = [...new Set(operands.flatMap(({ isNull }) => isNull ?? []))];
  return flags.length > 1 ? kernel.define(flags.join(" || "), "isNull") : flags[0];
}

/** The operand as the runtime takes it, with `null` for NULL. */
export function boxed({ value, isNull }: Operand): Code {
  return isNull ? `${isNull} ? null : ${value}` : value;
}

/** An operand for a runtime value that may be `null`. */
export function unboxed(kernel: Kernel, name: Code, type: SqlType): Operand {
  const value = kernel.define(`${name} ?? ${kernel.literal(placeholderFor(type))}`);
  return { type, value, isNull: kernel.define(`${name} === null`, "isNull"), bounds: boundsOfType(type) };
}
