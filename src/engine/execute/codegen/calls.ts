import type { Span } from "../../common/errors.ts";
import type { Difference, ScalarOverload, TextMap } from "../../functions/definition.ts";
import type { Call, Cast } from "../../logical/expression.ts";
import { castFor } from "../../types/cast.ts";
import { roundHalfEven } from "../../types/exact.ts";
import { placeholderFor } from "../../types/kinds.ts";
import { isFloating, isInteger, sameType } from "../../types/sql-type.ts";
import type { Bounds } from "../../types/value.ts";
import { MappedTexts } from "../runtime/mapped-texts.ts";
import { emitChoice } from "./choice.ts";
import { emitIntervalCall } from "./intervals.ts";
import type { Code, Kernel } from "./kernel.ts";
import { assembled, emitMetered } from "./metering.ts";
import { emitNestedCall } from "./nested.ts";
import {
  anyNull,
  boundsOfType,
  boxed,
  constantOperand,
  type Operand,
  rangeOf,
  spansInfinity,
  unboxed,
} from "./operand.ts";
import { emitOperator, emitRescaling } from "./operators.ts";
import type { Row } from "./row.ts";
import { emitTabulatedCall, resultsAt, soleVarying } from "./tabulate.ts";
import { emitCheckedOperator } from "./wide-operators.ts";

export function emitCall(row: Row, call: Call, args: readonly Operand[]): Operand {
  const { name, overload, type, span } = call;
  const native =
    emitIntervalCall(row.kernel, overload, args) ??
    (overload.subtracts && emitDifference(row, overload.subtracts, args.slice(-2))) ??
    (overload.operator &&
      (emitOperator(row.kernel, overload.operator, type, args) ?? emitCheckedOperator(row.kernel, call, args)));
  return (
    native || emitNestedCall(row, call, args) || emitEvaluation(row, name, { ...overload, returns: type }, args, span)
  );
}

function emitDifference(row: Row, { period, unit }: Difference, ends: readonly Operand[]): Operand | undefined {
  if (ends.some(({ type, bounds }) => !bounds || spansInfinity(type, bounds))) return undefined;
  const [start, end] = ends.map((each) => emitEvaluation(row, "period", period, [each]));
  const difference = emitOperator(row.kernel, "-", period.returns, [end, start]);
  if (unit === 1 || !difference) return difference;
  return emitOperator(row.kernel, "//", period.returns, [
    difference,
    constantOperand(row.kernel, unit, period.returns),
  ]);
}

export function emitCast(row: Row, cast: Cast, operand: Operand): Operand {
  const { type, span } = cast;
  if (operand.type.kind === "null") return constantOperand(row.kernel, null, type);
  if (sameType(operand.type, type)) return operand;
  // The text of a UUID or of JSON is its value.
  if (type.kind === "varchar" && (operand.type.kind === "uuid" || operand.type.kind === "json"))
    return { ...operand, type };
  const name = `${operand.type.kind}To${type.kind}`;
  return (
    emitRescaling(row.kernel, operand, type) ??
    emitRounding(row.kernel, cast, operand) ??
    emitEvaluation(row, name, castOverload(cast, operand), [operand], span)
  );
}

/** Only a double near the ends of the integer's range takes the whole cast, whose result V8 would box. */
function emitRounding(kernel: Kernel, cast: Cast, operand: Operand): Operand | undefined {
  const { type, lenient, span } = cast;
  const bounds = isFloating(operand.type) && isInteger(type) && !lenient ? boundsOfType(type) : undefined;
  if (!bounds) return undefined;
  const { value, isNull } = operand;
  const fits = `${value} >= ${bounds.min} && ${value} <= ${bounds.max}`;
  const whole = `${kernel.argument(castOverload(cast, operand).evaluate, "cast")}(${value})`;
  kernel.markPlace(span);
  const code = `${fits} ? ${kernel.argument(roundHalfEven, "round")}(${value}) : ${isNull ? `${isNull} ? 0 : ` : ""}${whole}`;
  return { type, bounds, isNull, value: kernel.define(code) };
}

export function castOverload({ operand: source, type, lenient }: Cast, operand: Operand): ScalarOverload {
  // A stored column's own type has the time zone of the session that made it.
  const { convert, attempt, total, increasing, givesNull, ofRange } = castFor(source.type, type);
  return {
    parameters: [operand.type],
    returns: type,
    evaluate: (lenient ? attempt : convert) as ScalarOverload["evaluate"],
    givesNull: lenient || givesNull,
    total: total || lenient,
    increasesWith: increasing ? 0 : undefined,
    ofRange,
  };
}

function emitEvaluation(
  row: Row,
  name: string,
  overload: ScalarOverload,
  args: readonly Operand[],
  span?: Span,
): Operand {
  const tabulated = emitTabulatedCall(row, overload, args);
  if (tabulated) return { ...tabulated, step: overload.step };
  const bounds = monotoneBounds(overload, args);
  const narrowed = bounds ? { ...overload, bounds, givesNull: false, total: true } : overload;
  const invoke = (): Operand => emitInvocation(row, name, narrowed, args, span);
  return { ...(emitInPlace(row.kernel, overload, args[0], invoke) ?? invoke()), step: overload.step };
}

/** Parses packed text where it lies. */
function emitInPlace(
  kernel: Kernel,
  { ofRange, returns: type }: ScalarOverload,
  text: Operand,
  otherwise: () => Operand,
): Operand | undefined {
  if (!ofRange || !text.packed) return undefined;
  const parsed = `${kernel.argument(ofRange, "parse")}(${rangeOf(kernel, text)})`;
  const value = kernel.define(text.isNull ? `${text.isNull} ? NaN : ${parsed}` : parsed);
  return emitChoice(kernel, type, (choose) => {
    kernel.block(`if (!Number.isNaN(${value}))`, () => choose({ type, value, bounds: boundsOfType(type) }));
    choose(otherwise());
  });
}

/** A function that rises with one argument has its extremes where that argument has, if the others are fixed. */
function monotoneBounds(overload: ScalarOverload, args: readonly Operand[]): Bounds | undefined {
  const position = soleVarying(args);
  const range = position === overload.increasesWith ? args[position].bounds : undefined;
  if (!range || spansInfinity(args[position].type, range)) return undefined;
  const [min, max] = resultsAt(overload, args, position, [range.min, range.max]) ?? [];
  // Adding zero turns -0 into 0.
  return typeof min === "number" && typeof max === "number" ? { min: min + 0, max: max + 0 } : undefined;
}

function emitInvocation(
  row: Row,
  name: string,
  overload: ScalarOverload,
  given: readonly Operand[],
  span: Span | undefined,
): Operand {
  const { kernel } = row;
  const args = given.map((arg) => assembled(kernel, arg));
  const { returns: type, acceptsNull, givesNull } = overload;
  const callee = kernel.argument(overload.evaluate, name);
  const isNull = acceptsNull ? undefined : anyNull(kernel, args);
  const values = args.map((arg) => (acceptsNull ? boxed(arg) : arg.value)).join(", ");
  const single =
    overload.ofAscii && args[0].isAscii
      ? `(${args[0].isAscii} ? ${kernel.argument(overload.ofAscii, name)}(${values}) : ${callee}(${values}))`
      : `${callee}(${values})`;
  const invocation = overload.mapsCharacters ? byBlock(row, overload, args[0], single) : single;
  const mayBeNull = givesNull || (acceptsNull && !overload.neverNull && args.some((arg) => arg.isNull));
  const code: Code = isNull
    ? `${isNull} ? ${mayBeNull ? "null" : kernel.literal(placeholderFor(type))} : ${invocation}`
    : invocation;
  if (!overload.total) kernel.markPlace(span);
  const value = overload.volatile ? kernel.evaluate(code) : kernel.define(code);
  const result = mayBeNull ? unboxed(kernel, value, type) : { type, value, isNull };
  return { ...emitMetered(kernel, result, args), bounds: overload.bounds ?? boundsOfType(type) };
}

/** A result keeps its mapped block alive, so there must be room for a copy of all the texts. */
function byBlock(row: Row, { evaluate }: ScalarOverload, { packed }: Operand, otherwise: Code): Code {
  const known = row.mappedCalls.get(otherwise);
  if (known || !packed || !row.affords(packed.texts.bytes)) return known ?? otherwise;
  const mapped = row.kernel.argument(new MappedTexts(packed.texts, evaluate as TextMap), "mapped");
  const code = `(${mapped}.reaches(${packed.position}) ? ${mapped}.at(${packed.position}) : ${otherwise})`;
  row.mappedCalls.set(otherwise, code);
  return code;
}
