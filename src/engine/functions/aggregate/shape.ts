/** Statistics of a distribution's shape. */

import { identityKey } from "../../types/compare.ts";
import { absExact, subtractExact } from "../../types/exact.ts";
import { intervalOfMicros } from "../../types/interval.ts";
import { DOUBLE, INTERVAL, isFloating, isNumeric } from "../../types/sql-type.ts";
import type { Exact, Value } from "../../types/value.ts";
import { domainError } from "../declare.ts";
import type { Accumulator, AggregateFunction, AggregateOverload, Argument } from "../definition.ts";
import { defineAggregate } from "./define.ts";
import { interpolatedMedian } from "./quantiles.ts";

/** The number of values, and their central moments. */
type Statistic = (count: number, second: number, third: number, fourth: number) => number | null;

/** Sums of powers, as DuckDB keeps them. */
class PowerSums implements Accumulator {
  readonly sums = [0, 0, 0, 0, 0];

  constructor(readonly statistic: Statistic) {}

  add(x: number): void {
    for (let power = 0, term = 1; power < 5; power++, term *= x) this.sums[power] += term;
  }

  merge(other: PowerSums): void {
    for (let power = 0; power < 5; power++) this.sums[power] += other.sums[power];
  }

  result(): Value {
    const [count, sum, squares, cubes, fourths] = this.sums;
    const share = 1 / count;
    return this.statistic(
      count,
      share * (squares - sum * sum * share),
      share * (cubes - 3 * squares * sum * share + 2 * sum ** 3 * share * share),
      share * (fourths - 4 * cubes * sum * share + 6 * squares * sum * sum * share * share - 3 * sum ** 4 * share ** 3),
    );
  }
}

function finite(value: number): number {
  return Number.isFinite(value) ? value : domainError("The statistic is out of range");
}

const skewness: Statistic = (n, second, third) => {
  if (n <= 2) return null;
  return second <= 0 ? Number.NaN : finite(((Math.sqrt(n * (n - 1)) / (n - 2)) * third) / Math.sqrt(second ** 3));
};

const kurtosis: Statistic = (n, second, _, fourth) =>
  n <= 3 || second <= 0
    ? null
    : finite(((n - 1) * (((n + 1) * fourth) / (second * second) - 3 * (n - 1))) / ((n - 2) * (n - 3)));

const populationKurtosis: Statistic = (n, second, _, fourth) =>
  n <= 1 || second <= 0 ? null : finite(fourth / (second * second) - 3);

class Entropy implements Accumulator {
  readonly #counts = new Map<unknown, number>();
  #total = 0;

  add(value: Value): void {
    const key = identityKey(value);
    this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
    this.#total++;
  }

  result(): Value {
    let bits = 0;
    for (const count of this.#counts.values()) bits += (count / this.#total) * Math.log2(this.#total / count);
    return bits;
  }
}

function defineShape(name: string, summary: string, statistic: Statistic): AggregateFunction {
  return defineAggregate([name], "x", summary, [
    { parameters: [DOUBLE], returns: DOUBLE, create: () => new PowerSums(statistic) },
  ]);
}

function medianOf({ create }: AggregateOverload, values: readonly Exact[] | Float64Array): Exact {
  const state = create();
  if (values instanceof Float64Array && state.adopt) state.adopt(values);
  else for (const value of values) state.add(value);
  return state.result() as Exact;
}

function resolveDeviation(args: readonly Argument[]): AggregateOverload | undefined {
  const median = args.length === 1 && interpolatedMedian(args[0].type);
  if (!median) return undefined;
  const [type] = median.parameters;
  const ofDoubles = (values: readonly number[]): Exact => {
    const numbers = new Float64Array(values);
    const middle = medianOf(median, numbers) as number;
    for (let i = 0; i < numbers.length; i++) numbers[i] = Math.abs(numbers[i] - middle);
    return medianOf(median, numbers);
  };
  const ofExact = (values: readonly Exact[]): Exact => {
    const middle = medianOf(median, values);
    return medianOf(
      median,
      values.map((value) => absExact(subtractExact(value, middle))),
    );
  };
  const result = (values: readonly Exact[]): Value => {
    const deviation = isFloating(type) ? ofDoubles(values as readonly number[]) : ofExact(values);
    return isNumeric(type) ? deviation : intervalOfMicros(deviation);
  };
  const create = (): Accumulator => {
    const values: Exact[] = [];
    return {
      add: (value) => void values.push(value as Exact),
      result: () => (values.length === 0 ? null : result(values)),
    };
  };
  return { parameters: [type], returns: isNumeric(type) ? type : INTERVAL, holdsValues: true, create };
}

export const shapeFunctions: readonly AggregateFunction[] = [
  defineShape("skewness", "The skewness of a sample.", skewness),
  defineShape("kurtosis", "The excess kurtosis of a sample.", kurtosis),
  defineShape("kurtosis_pop", "The excess kurtosis of a population.", populationKurtosis),
  defineAggregate(["entropy"], "value", "The entropy of the values' frequencies, in bits.", (args) =>
    args.length === 1
      ? { parameters: [args[0].type], returns: DOUBLE, holdsValues: true, create: () => new Entropy() }
      : undefined,
  ),
  defineAggregate(["mad"], "value", "The median distance from the median.", resolveDeviation),
];
