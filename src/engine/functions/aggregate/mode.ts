import { identityKey } from "../../types/compare.ts";
import { BIGINT } from "../../types/sql-type.ts";
import type { NonNullValue, Value } from "../../types/value.ts";
import type { Accumulator, AggregateFunction } from "../definition.ts";
import { defineAggregate } from "./define.ts";
import { resolveCount } from "./totals.ts";

interface Tally {
  readonly value: NonNullValue;
  /** Of two values that are equally frequent, the one that came first wins. */
  readonly arrival: number;
  count: number;
}

class Mode implements Accumulator {
  readonly #tallies = new Map<unknown, Tally>();
  #best: Tally | undefined;

  add(value: NonNullValue): void {
    const key = identityKey(value);
    let tally = this.#tallies.get(key);
    if (!tally) {
      tally = { value, arrival: this.#tallies.size, count: 0 };
      this.#tallies.set(key, tally);
    }
    tally.count++;
    const best = this.#best;
    if (!best || tally.count > best.count || (tally.count === best.count && tally.arrival < best.arrival)) {
      this.#best = tally;
    }
  }

  result(): Value {
    return this.#best?.value ?? null;
  }
}

class DistinctCount implements Accumulator {
  readonly #keys = new Set<unknown>();

  add(value: NonNullValue): void {
    this.#keys.add(identityKey(value));
  }

  result(): Value {
    return this.#keys.size;
  }
}

export const frequencyFunctions: readonly AggregateFunction[] = [
  defineAggregate(["approx_count_distinct"], "value", "The number of distinct values, which is exact here.", (args) =>
    args.length === 1
      ? {
          parameters: [args[0].type],
          returns: BIGINT,
          holdsValues: true,
          create: () => new DistinctCount(),
          ofDistinct: resolveCount(args),
        }
      : undefined,
  ),
  defineAggregate(["mode"], "value", "The most frequent value.", (args) =>
    args.length === 1
      ? {
          parameters: [args[0].type],
          returns: args[0].type,
          orderSensitive: true,
          holdsValues: true,
          create: () => new Mode(),
        }
      : undefined,
  ),
];
