import { SqlError } from "../../common/errors.ts";
import { castFor } from "../../types/cast.ts";
import { ANY_DECIMAL, asDecimal } from "../../types/coerce.ts";
import {
  divideExact,
  divideFloor,
  divideRounded,
  doublePowerOfTen,
  inRange,
  multiplyExact,
  powerOfTen,
  roundHalfAway,
} from "../../types/exact.ts";
import { exactRange } from "../../types/kinds.ts";
import { DOUBLE, decimal, FLOAT, INTEGER, type SqlType, typeName } from "../../types/sql-type.ts";
import type { Exact } from "../../types/value.ts";
import {
  domainError,
  entry,
  type Form,
  form,
  INTEGER_TYPES,
  overload,
  SIGNED_TYPES,
  TOTAL,
  tailored,
} from "../declare.ts";
import type { Argument, ScalarOverload } from "../definition.ts";

/** One direction of rounding: of a double to a whole number, and of an exact quotient. */
interface Direction {
  readonly whole: (value: number) => number;
  readonly divide: (value: Exact, power: Exact) => Exact;
}

const DOWN: Direction = { whole: Math.floor, divide: divideFloor };
const UP: Direction = { whole: Math.ceil, divide: (value, power) => -divideFloor(-value, power) };
const NEAREST: Direction = { whole: roundHalfAway, divide: divideRounded };
const TOWARDS_ZERO: Direction = { whole: Math.trunc, divide: divideExact };

function roundDouble({ whole }: Direction, value: number, digits: number): number {
  const power = doublePowerOfTen(Math.abs(digits));
  const rounded = digits < 0 ? whole(value / power) * power : whole(value * power) / power;
  if (Number.isFinite(rounded)) return rounded;
  return digits < 0 && whole === roundHalfAway ? 0 : value;
}

function integerRounder({ divide }: Direction, type: SqlType): (value: Exact, digits: number) => Exact {
  const range = exactRange(type);
  return (value, digits) => {
    if (digits >= 0) return value;
    const power = powerOfTen(Math.min(-digits, 40));
    const rounded = multiplyExact(divide(value, power), power);
    return inRange(rounded, range) ? rounded : domainError(`Overflow: ${rounded} does not fit ${typeName(type)}`);
  };
}

function decimalRounding({ divide }: Direction, parameters: readonly SqlType[], digits: number): ScalarOverload {
  const { precision, scale } = asDecimal(parameters[0]);
  const traits = { total: true, increasesWith: 0 };
  if (digits >= scale) return overload(parameters, parameters[0], (value: Exact) => value, traits);
  const returns = decimal(precision, Math.max(digits, 0));
  if (digits < 0 && -digits >= precision - scale) return overload(parameters, returns, () => 0, TOTAL);
  const divisor = powerOfTen(scale - digits);
  if (digits >= 0) return overload(parameters, returns, (value: Exact) => divide(value, divisor), traits);
  const factor = powerOfTen(-digits);
  return overload(parameters, returns, (value: Exact) => multiplyExact(divide(value, divisor), factor), traits);
}

function constantDigits({ type, constant }: Argument): number {
  if (constant === undefined || constant === null) {
    throw new SqlError("binder", "The number of digits to keep of a DECIMAL must be a constant, as it sets the type");
  }
  return Number(castFor(type, INTEGER).convert(constant));
}

function toWhole(direction: Direction): Form[] {
  return [
    ...[FLOAT, DOUBLE].map((type) => form([type], type, direction.whole, TOTAL)),
    tailored([ANY_DECIMAL], ([{ type }]) => decimalRounding(direction, [asDecimal(type)], 0)),
  ];
}

function toDigits(direction: Direction, integers: readonly SqlType[]): Form[] {
  const double = (value: number, digits: number): number => roundDouble(direction, value, digits);
  return [
    ...toWhole(direction),
    ...integers.map((type) => form([type], type, (value: Exact) => value, TOTAL)),
    ...integers.map((type) => form([type, INTEGER], type, integerRounder(direction, type))),
    form([FLOAT, INTEGER], FLOAT, (value: number, digits: number) => Math.fround(double(value, digits)), TOTAL),
    form([DOUBLE, INTEGER], DOUBLE, double, TOTAL),
    tailored([ANY_DECIMAL, INTEGER], ([{ type }, digits]) =>
      decimalRounding(direction, [asDecimal(type), INTEGER], constantDigits(digits)),
    ),
  ];
}

function roundToEven(value: number, digits: number): number {
  const isHalf = (Math.abs(value) * doublePowerOfTen(digits + 1)) % 10 === 5;
  return isHalf ? roundDouble(NEAREST, value / 2, digits) * 2 : roundDouble(NEAREST, value, digits);
}

export const roundingFunctions = [
  entry("floor", "floor(x)", "Rounds down.", toWhole(DOWN)),
  entry("ceil ceiling", "ceil(x)", "Rounds up.", toWhole(UP)),
  entry(
    "round",
    "round(x[, digits])",
    "Rounds to the nearest, halves away from zero.",
    toDigits(NEAREST, SIGNED_TYPES),
  ),
  entry("trunc", "trunc(x[, digits])", "Rounds towards zero.", toDigits(TOWARDS_ZERO, INTEGER_TYPES)),
  entry("round_even roundbankers", "round_even(x, digits)", "Rounds to the nearest, halves to even.", [
    form([DOUBLE, INTEGER], DOUBLE, roundToEven, TOTAL),
  ]),
  entry("even", "even(x)", "Rounds away from zero to an even number.", [
    form([DOUBLE], DOUBLE, (value: number) => (value < 0 ? Math.floor : Math.ceil)(value / 2) * 2, TOTAL),
  ]),
];
