/** Aggregates that give a list or a map. */

import { firstWhere } from "../../common/search.ts";
import { comparatorFor, identityKey } from "../../types/compare.ts";
import { exactRange, placeholderFor } from "../../types/kinds.ts";
import type { Comparator } from "../../types/order.ts";
import {
  BIGINT,
  DOUBLE,
  isExact,
  isFloating,
  isInteger,
  isText,
  listOf,
  mapOf,
  type SqlType,
  UBIGINT,
} from "../../types/sql-type.ts";
import type { NonNullValue, Parts, Value } from "../../types/value.ts";
import { defineAggregate } from "../aggregate/define.ts";
import { invalidInput } from "../declare.ts";
import type { Accumulator, AggregateFunction } from "../definition.ts";
import { checkListLength } from "./generic.ts";

class Collected implements Accumulator {
  readonly #values: Value[] = [];

  add(value: Value): void {
    checkListLength(this.#values.push(value));
  }

  result(): Parts | null {
    return this.#values.length > 0 ? this.#values.slice() : null;
  }
}

class Histogram implements Accumulator {
  readonly #counts = new Map<unknown, [NonNullValue, number]>();

  constructor(readonly compare: Comparator) {}

  add(value: NonNullValue): void {
    const key = identityKey(value);
    const known = this.#counts.get(key);
    if (known) known[1]++;
    else this.#counts.set(key, [value, 1]);
  }

  result(): Parts | null {
    const entries = Array.from(this.#counts.values(), ([value, count]) => [value, count] as const);
    return entries.length > 0 ? entries.sort((a, b) => this.compare(a[0], b[0])) : null;
  }
}

/** Counts each value for the first bin that it is not above. The bins are those that come with the first value. */
class Binned implements Accumulator {
  #bins: readonly NonNullValue[] | undefined;
  #counts: number[] = [];

  /** `beyond` is the key for the values above all bins, where the type has one. */
  constructor(
    readonly compare: Comparator,
    readonly beyond: Value,
  ) {}

  add(value: Value, given: Parts | null): void {
    if (value === null) return;
    const { compare } = this;
    if (!this.#bins) {
      if (!given || given.includes(null)) invalidInput("The bins of a histogram cannot be NULL");
      const sorted = (given as NonNullValue[]).toSorted(compare);
      this.#bins = sorted.filter((bin, i) => i === 0 || compare(sorted[i - 1], bin) !== 0);
      // As in DuckDB, a bin that is given twice hides the values beyond the bins.
      this.#counts = new Array(sorted.length + 1).fill(0);
    }
    const bins = this.#bins;
    this.#counts[firstWhere(0, bins.length, (i) => compare(value, bins[i]) <= 0)]++;
  }

  result(): Parts | null {
    const rest = this.beyond !== null && this.#counts.at(-1) ? [this.beyond] : [];
    return this.#bins ? [...this.#bins, ...rest].map((bin, i) => [bin, this.#counts[i]]) : null;
  }
}

function keyBeyondBins(type: SqlType): Value {
  if (type.kind === "struct") return type.fields.map(() => null);
  if (type.kind === "list" || isText(type)) return placeholderFor(type);
  return isFloating(type) ? Infinity : isExact(type) ? exactRange(type).max : null;
}

const resolveHistogram: AggregateFunction["resolve"] = ([value, bins, ...more]) => {
  if (!value || more.length > 0 || (bins && bins.type.kind !== "list")) return undefined;
  const type = bins && value.type.kind === "decimal" ? DOUBLE : value.type;
  const compare = comparatorFor(type);
  const returns = mapOf(type, UBIGINT);
  if (!bins) return { parameters: [type], returns, create: () => new Histogram(compare), holdsValues: true };
  return {
    parameters: [type, listOf(type)],
    returns,
    create: () => new Binned(compare, keyBeyondBins(type)),
    acceptsNull: true,
  };
};

const MOST_KEPT = 1_000_000;

/** Keeps the values with the first n keys. Its arguments are a value, a key unless the value is its own, and n. */
class TopN implements Accumulator {
  #held: [value: Value, key: NonNullValue][] = [];
  #count = 0;
  /** The last key that was kept, once there are n. */
  #bar: NonNullValue | undefined;

  constructor(readonly compare: Comparator) {}

  add(value: NonNullValue, second: NonNullValue, third?: Value): void {
    const key = third === undefined ? value : second;
    if (this.#bar !== undefined && this.compare(key, this.#bar) >= 0) return;
    this.#count ||= Number(third ?? second);
    if (this.#count < 1 || this.#count >= MOST_KEPT)
      invalidInput("The number of values to keep must be from 1 to 999,999");
    if (this.#held.push([value, key]) > 2 * this.#count + 16) this.#cut();
  }

  #cut(): void {
    this.#held = this.#held.sort((a, b) => this.compare(a[1], b[1])).slice(0, this.#count);
    this.#bar = this.#held[this.#count - 1]?.[1];
  }

  result(): Parts | null {
    this.#cut();
    return this.#held.length > 0 ? this.#held.map(([value]) => value) : null;
  }
}

function leaders(sign: 1 | -1, arity: 2 | 3): AggregateFunction["resolve"] {
  return (args) => {
    const types = args.map(({ type }) => type);
    if (args.length !== arity || !isInteger(types[arity - 1])) return undefined;
    const compare = comparatorFor(types[arity - 2]);
    const create = (): Accumulator => new TopN((a, b) => sign * compare(a, b));
    return {
      parameters: types.with(-1, BIGINT),
      returns: listOf(types[0]),
      create,
      holdsValues: true,
      orderSensitive: arity === 3,
    };
  };
}

export const collectingFunctions: readonly AggregateFunction[] = [
  defineAggregate(["list", "array_agg"], "value", "A list of the values, NULLs included.", (args) => {
    if (args.length !== 1) return undefined;
    const [{ type }] = args;
    const traits = { acceptsNull: true, orderSensitive: true, holdsValues: true, collects: true };
    return { parameters: [type], returns: listOf(type), create: () => new Collected(), ...traits };
  }),
  defineAggregate(
    ["histogram"],
    "value[, bins]",
    "A map from each value to how often it occurs, or from each bin to how many values are up to it.",
    resolveHistogram,
  ),
  defineAggregate(["min"], "value, n", "A list of the n least values.", leaders(1, 2)),
  defineAggregate(["max"], "value, n", "A list of the n greatest values.", leaders(-1, 2)),
  defineAggregate(
    ["arg_min", "argmin", "min_by"],
    "value, key, n",
    "A list of the values at the n least keys.",
    leaders(1, 3),
  ),
  defineAggregate(
    ["arg_max", "argmax", "max_by"],
    "value, key, n",
    "A list of the values at the n greatest keys.",
    leaders(-1, 3),
  ),
];
