import { SqlError } from "../../common/errors.ts";
import { MICROS_PER_DAY } from "../../types/calendar.ts";
import { chooseSignature } from "../../types/coerce.ts";
import {
  addExact,
  divideExact,
  inRange,
  multiplyExact,
  powerOfTen,
  ratioToDouble,
  remainderExact,
  subtractExact,
} from "../../types/exact.ts";
import { DAYS_PER_MONTH } from "../../types/interval.ts";
import { exactRange } from "../../types/kinds.ts";
import {
  BIGINT,
  BOOLEAN,
  DOUBLE,
  decimal,
  HUGEINT,
  INTERVAL,
  isInteger,
  MAX_DECIMAL_PRECISION,
  type SqlType,
  scaleOf,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
} from "../../types/sql-type.ts";
import type { Exact, Interval, Value } from "../../types/value.ts";
import type { Accumulator, AggregateFunction, AggregateOverload, Argument } from "../definition.ts";
import { defineAggregate } from "./define.ts";

type Finish = NonNullable<AggregateOverload["fromTotal"]>;

class Count implements Accumulator {
  #count = 0;

  add(): void {
    this.#count++;
  }

  remove(): void {
    this.#count--;
  }

  merge(other: Count): void {
    this.#count += other.#count;
  }

  result(): Value {
    return this.#count;
  }
}

class ExactTotal implements Accumulator {
  #total: Exact = 0;
  #count = 0;

  constructor(readonly finish: Finish) {}

  add(value: Exact | boolean): void {
    this.#total = addExact(this.#total, typeof value === "boolean" ? Number(value) : value);
    this.#count++;
  }

  remove(value: Exact | boolean): void {
    this.#total = subtractExact(this.#total, typeof value === "boolean" ? Number(value) : value);
    this.#count--;
  }

  merge(other: ExactTotal): void {
    this.#total = addExact(this.#total, other.#total);
    this.#count += other.#count;
  }

  result(): Value {
    return this.finish(this.#total, this.#count);
  }
}

/** Has no `remove`: subtracting would not undo the rounding. */
class FloatingTotal implements Accumulator {
  #total = 0;
  #count = 0;

  constructor(readonly finish: Finish) {}

  add(value: number): void {
    this.#total += value;
    this.#count++;
  }

  merge(other: FloatingTotal): void {
    this.#total += other.#total;
    this.#count += other.#count;
  }

  result(): Value {
    return this.finish(this.#total, this.#count);
  }
}

class IntervalMean implements Accumulator {
  #months = 0;
  #days = 0;
  #micros: Exact = 0;
  #count = 0;

  add({ months, days, micros }: Interval): void {
    this.#months += months;
    this.#days += days;
    this.#micros = addExact(this.#micros, micros);
    this.#count++;
  }

  /** What is left over of each unit is carried into the next smaller one. Spare microseconds are kept, as in DuckDB. */
  result(): Value {
    const count = this.#count;
    if (count === 0) return null;
    const share = addExact(divideExact(this.#micros, count), remainderExact(this.#micros, count));
    const spareDays = (this.#months % count) * DAYS_PER_MONTH;
    const spareMicros = multiplyExact((this.#days % count) + (spareDays % count), MICROS_PER_DAY);
    return {
      months: Math.trunc(this.#months / count),
      days: Math.trunc(this.#days / count) + Math.trunc(spareDays / count),
      micros: addExact(share, divideExact(spareMicros, count)),
    };
  }
}

function total(parameter: SqlType, returns: SqlType, fromTotal: Finish): AggregateOverload {
  const State = parameter.kind === "double" ? FloatingTotal : ExactTotal;
  return { parameters: [parameter], returns, primitive: "total", fromTotal, create: () => new State(fromTotal) };
}

/** The type in which a number is added up: its own if that is exact. */
function summedType(args: readonly Argument[]): SqlType | undefined {
  if (args.length !== 1) return undefined;
  const { type } = args[0];
  if (type.kind === "null") return BIGINT;
  if (type.kind === "float" || type.kind === "double" || type.kind === "opaque") return DOUBLE;
  return isInteger(type) || type.kind === "decimal" ? type : undefined;
}

function sumType(parameter: SqlType): SqlType {
  if (parameter.kind === "decimal") return decimal(MAX_DECIMAL_PRECISION, parameter.scale);
  return parameter.kind === "double" ? DOUBLE : HUGEINT;
}

function within128Bits(sum: Exact): Exact {
  if (typeof sum === "number" || inRange(sum, exactRange(HUGEINT))) return sum;
  throw new SqlError("out_of_range", "The sum overflows 128 bits");
}

function sumOf(parameter: SqlType, ofNothing: 0 | null): AggregateOverload {
  const overload = total(parameter, sumType(parameter), (sum, count) => (count === 0 ? ofNothing : within128Bits(sum)));
  return ofNothing === null ? { ...overload, primitive: "sum" } : overload;
}

function resolveSum(ofNothing: 0 | null): AggregateFunction["resolve"] {
  return (args) => {
    const parameter = args.length === 1 && args[0].type.kind === "boolean" ? BOOLEAN : summedType(args);
    return parameter && sumOf(parameter, ofNothing);
  };
}

/** Rounds a half down, as DuckDB does. */
function meanInstant(sum: Exact, count: number): Value {
  if (count === 0) return null;
  return addExact(divideExact(sum, count), multiplyExact(remainderExact(sum, count), 2) > count ? 1 : 0);
}

const TEMPORAL_MEANS: readonly AggregateOverload[] = [
  total(TIMESTAMP, TIMESTAMP, meanInstant),
  total(TIMESTAMPTZ, TIMESTAMPTZ, meanInstant),
  total(TIME, TIME, meanInstant),
  { parameters: [INTERVAL], returns: INTERVAL, create: () => new IntervalMean() },
];

function resolveMean(args: readonly Argument[]): AggregateOverload | undefined {
  const parameter = summedType(args);
  if (!parameter) return chooseSignature(TEMPORAL_MEANS, args);
  const unit = powerOfTen(scaleOf(parameter));
  return total(parameter, DOUBLE, (sum, count) => {
    if (count === 0) return null;
    return ratioToDouble(within128Bits(sum), multiplyExact(count, unit));
  });
}

export function resolveCount(args: readonly Argument[]): AggregateOverload {
  return { parameters: args.map(({ type }) => type), returns: BIGINT, primitive: "count", create: () => new Count() };
}

export const countRows = resolveCount([]);

export const totalFunctions: readonly AggregateFunction[] = [
  defineAggregate(["count"], "* | value, ...", "The number of rows in which no argument is NULL.", resolveCount),
  defineAggregate(["count_star"], "", "The number of rows.", (args) => (args.length ? undefined : countRows)),
  defineAggregate(["count_if", "countif"], "condition", "The number of rows that meet the condition.", [
    sumOf(BOOLEAN, null),
  ]),
  defineAggregate(["sum"], "number", "The total; NULL for no values.", resolveSum(null)),
  defineAggregate(["sum0"], "number", "The total; 0 for no values.", resolveSum(0)),
  defineAggregate(["avg", "mean"], "value", "The mean of numbers, times or intervals.", resolveMean),
];
