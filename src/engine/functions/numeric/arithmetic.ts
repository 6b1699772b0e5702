import { ANY_DECIMAL, asDecimal, coveringDecimal } from "../../types/coerce.ts";
import {
  absExact,
  addExact,
  divideExact,
  doublePowerOfTen,
  multiplyExact,
  rangeTest,
  remainderExact,
  subtractExact,
} from "../../types/exact.ts";
import { formatterFor } from "../../types/format.ts";
import { exactRange } from "../../types/kinds.ts";
import {
  DOUBLE,
  decimal,
  FLOAT,
  MAX_DECIMAL_PRECISION,
  type SqlType,
  scaleOf,
  typeName,
} from "../../types/sql-type.ts";
import type { Exact } from "../../types/value.ts";
import { domainError, type Form, form, INTEGER_TYPES, overload, TOTAL, tailored } from "../declare.ts";
import type { Argument, Operator, ScalarOverload } from "../definition.ts";

type ExactOperation = (a: Exact, b: Exact) => Exact;
type DoubleOperation = (a: number, b: number) => number;

/** DuckDB keeps a decimal of up to 18 digits in 64 bits, and would rather fail than widen it. */
const NARROW_PRECISION = 18;

const TWO_DECIMALS = [ANY_DECIMAL, ANY_DECIMAL];

function overflow(calculation: string, type: SqlType): never {
  return domainError(`Overflow: ${calculation} does not fit ${typeName(type)}`);
}

function checked(
  operator: string,
  operation: ExactOperation,
  types: readonly SqlType[],
  result: SqlType,
): ExactOperation {
  const fits = rangeTest(exactRange(result));
  const fail = (a: Exact, b: Exact): never =>
    overflow(`${formatterFor(types[0])(a)} ${operator} ${formatterFor(types[1])(b)}`, result);
  return (a, b) => {
    const value = operation(a, b);
    return fits(value) ? value : fail(a, b);
  };
}

function integerForms(operator: Operator, operation: ExactOperation): Form[] {
  return INTEGER_TYPES.map((type) =>
    form([type, type], type, checked(operator, operation, [type, type], type), { operator }),
  );
}

function floatingForms(operator: Operator, operation: DoubleOperation): Form[] {
  return [
    form([FLOAT, FLOAT], FLOAT, (a: number, b: number) => Math.fround(operation(a, b)), TOTAL),
    form([DOUBLE, DOUBLE], DOUBLE, operation, { operator, total: true }),
  ];
}

/** `needed` digits would hold every result; with fewer, results are checked. */
function decimalOverload(
  operator: Operator,
  operation: ExactOperation,
  parameters: readonly SqlType[],
  { needed, scale, narrow }: { needed: number; scale: number; narrow: boolean },
): ScalarOverload {
  const returns = decimal(Math.min(needed, narrow ? NARROW_PRECISION : MAX_DECIMAL_PRECISION), scale);
  const total = returns.precision === needed;
  const evaluate = total ? operation : checked(operator, operation, parameters, returns);
  return overload(parameters, returns, evaluate, { operator, total });
}

function isNarrow({ type }: Argument): boolean {
  return asDecimal(type).precision <= NARROW_PRECISION;
}

/** Casts only the arguments that are not yet decimals of the right scale. */
function atScaleOf(common: SqlType, args: readonly Argument[]): SqlType[] {
  return args.map(({ type }) => (type.kind === "decimal" && type.scale === scaleOf(common) ? type : common));
}

function decimalSum(operator: Operator, operation: ExactOperation): Form {
  return tailored(TWO_DECIMALS, (args) => {
    const { precision, scale } = coveringDecimal(args[0].type, args[1].type);
    const narrow = args.every(isNarrow);
    const common = decimal(Math.min(precision, narrow ? NARROW_PRECISION : MAX_DECIMAL_PRECISION), scale);
    return decimalOverload(operator, operation, atScaleOf(common, args), { needed: precision + 1, scale, narrow });
  });
}

const decimalProduct = tailored(TWO_DECIMALS, (args) => {
  const [a, b] = args.map(({ type }) => asDecimal(type));
  const scale = a.scale + b.scale;
  if (scale > MAX_DECIMAL_PRECISION) {
    domainError(`The product needs a scale of ${scale}, and a DECIMAL has at most 38: cast a factor to DOUBLE`);
  }
  const narrow = args.every(isNarrow) && scale < NARROW_PRECISION;
  return decimalOverload("*", multiplyExact, [a, b], { needed: a.precision + b.precision, scale, narrow });
});

/** Division by zero gives NULL. Dividing the smallest integer by -1 fails, even for the remainder. */
function exactDivision(
  operation: ExactOperation,
  types: readonly SqlType[],
  result: SqlType,
  divisor: Argument,
): ScalarOverload {
  const { min, max } = exactRange(result);
  const overflowing = min < -max ? min : undefined;
  const evaluate = (a: Exact, b: Exact): Exact | null => {
    if (b === -1 && a === overflowing) overflow(`${a} / -1`, result);
    return b === 0 ? null : operation(a, b);
  };
  const known = typeof divisor.constant === "number" || typeof divisor.constant === "bigint";
  return overload(types, result, evaluate, {
    operator: operation === remainderExact ? "%" : "//",
    increasesWith: operation === divideExact && known && Number(divisor.constant) > 0 ? 0 : undefined,
    givesNull: !known || divisor.constant === 0,
    total: overflowing === undefined || (known && divisor.constant !== -1),
  });
}

function integerDivisions(operation: ExactOperation): Form[] {
  return INTEGER_TYPES.map((type) =>
    tailored([type, type], (args, types) => exactDivision(operation, types, type, args[1])),
  );
}

function doubleUnlessZero(operation: DoubleOperation, type = DOUBLE): Form {
  const evaluate = (a: number, b: number): number | null => (b === 0 ? null : operation(a, b));
  return form([type, type], type, evaluate, { total: true, givesNull: true });
}

const decimalRemainder = tailored(TWO_DECIMALS, (args) => {
  const common = coveringDecimal(args[0].type, args[1].type);
  if (common.precision > MAX_DECIMAL_PRECISION) return doubleUnlessZero((a, b) => a % b).resolve(args);
  return exactDivision(remainderExact, atScaleOf(common, args), common, args[1]);
});

/** Forms of an operation that keeps its argument's type, and can overflow only on the smallest integer. */
function signForms(
  name: "+" | "-" | "abs",
  exact: (value: Exact) => Exact,
  floating: (value: number) => number,
): Form[] {
  const integers = INTEGER_TYPES.map((type) => {
    const { min, max } = exactRange(type);
    // As in DuckDB, negating an unsigned number wraps around.
    if (min === 0)
      return form(
        [type],
        type,
        exact(1) === 1 ? exact : (value: Exact) => (value === 0 ? 0 : subtractExact(addExact(max, 1), value)),
        TOTAL,
      );
    const total = exact(min) === min;
    const guarded = (value: Exact): Exact => (value === min ? overflow(`${name}(${value})`, type) : exact(value));
    return form([type], type, total ? exact : guarded, { total, operator: total ? undefined : name });
  });
  return [
    ...integers,
    ...[FLOAT, DOUBLE].map((type) => form([type], type, floating, TOTAL)),
    tailored([ANY_DECIMAL], ([{ type }]) => overload([type], type, exact, TOTAL)),
  ];
}

export const numericAddition = [
  ...integerForms("+", addExact),
  ...floatingForms("+", (a, b) => a + b),
  decimalSum("+", addExact),
  ...signForms(
    "+",
    (value) => value,
    (value) => value,
  ),
];

export const numericSubtraction = [
  ...integerForms("-", subtractExact),
  ...floatingForms("-", (a, b) => a - b),
  decimalSum("-", subtractExact),
  ...signForms(
    "-",
    (value) => -value,
    (value) => -value,
  ),
];

export const numericMultiplication = [
  ...integerForms("*", multiplyExact),
  ...floatingForms("*", (a, b) => a * b),
  decimalProduct,
];

export const numericDivision = floatingForms("/", (a, b) => a / b);

export const wholeDivision = [
  ...integerDivisions(divideExact),
  doubleUnlessZero((a, b) => Math.fround(a / b), FLOAT),
  doubleUnlessZero((a, b) => a / b),
];

export const remainder = [
  ...integerDivisions(remainderExact),
  ...floatingForms("%", (a, b) => a % b),
  decimalRemainder,
];

export const absoluteValue = signForms("abs", absExact, Math.abs);

/** C's pow. JavaScript's misses the nearest double for 10 ** -5, and gives NaN for 1 ** Infinity. */
function raise(base: number, exponent: number): number {
  if (base === 10 && Number.isInteger(exponent)) return doublePowerOfTen(exponent);
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}

export const power = [form([DOUBLE, DOUBLE], DOUBLE, raise, TOTAL)];
