import { comparatorFor } from "../../types/compare.ts";
import { type Comparator, ordersNatively } from "../../types/order.ts";
import type { NonNullValue, Value } from "../../types/value.ts";
import type { Accumulator, AggregateFunction } from "../definition.ts";
import { defineAggregate } from "./define.ts";

/** Keeps the value of the first row with the best key. */
class Best implements Accumulator {
  #value: Value = null;
  #key: Value = null;

  constructor(
    readonly compare: Comparator,
    readonly direction: 1 | -1,
  ) {}

  add(value: Value, key: Value = value): void {
    if (key !== null && this.isBeatenBy(key)) this.keep(value, key);
  }

  protected isBeatenBy(key: NonNullValue): boolean {
    return this.#key === null || this.direction * this.compare(key, this.#key) > 0;
  }

  protected keep(value: Value, key: NonNullValue): void {
    this.#value = value;
    this.#key = key;
  }

  merge(other: Best): void {
    this.add(other.#value, other.#key);
  }

  result(): Value {
    return this.#value;
  }
}

function initialOf(text: string): number {
  return text.length > 0 ? text.charCodeAt(0) : -1;
}

/** Turns most texts away with the native comparison. */
class BestText extends Best {
  /** The best key so far, while JavaScript's own comparison orders it correctly. */
  #bar: string | undefined;

  override add(value: Value, key: Value = value): void {
    const bar = this.#bar;
    const text = key as string | null;
    if (text === null || !(bar === undefined ? this.isBeatenBy(text) : this.#passes(text, bar))) return;
    this.keep(value, text);
    this.#bar = ordersNatively(text) ? text : undefined;
  }

  /** Comparing a slice is a call into V8's runtime, which the first characters often spare. */
  #passes(text: string, bar: string): boolean {
    const order = initialOf(text) - initialOf(bar);
    if (order !== 0) return order * this.direction > 0;
    return this.direction > 0 ? text > bar : text < bar;
  }
}

class Edge implements Accumulator {
  #value: Value | undefined;

  constructor(readonly keeps: "first" | "last") {}

  add(value: Value): void {
    if (this.#value === undefined || this.keeps === "last") this.#value = value;
  }

  merge(other: Edge): void {
    if (other.#value !== undefined) this.add(other.#value);
  }

  result(): Value {
    return this.#value ?? null;
  }
}

function resolveBest(extreme: "min" | "max", arity: 1 | 2): AggregateFunction["resolve"] {
  return (args) => {
    if (args.length !== arity) return undefined;
    const parameters = args.map(({ type }) => type);
    const compare = comparatorFor(parameters[arity - 1]);
    const State = parameters[arity - 1].kind === "varchar" ? BestText : Best;
    const create = (): Accumulator => new State(compare, extreme === "max" ? 1 : -1);
    return {
      parameters,
      returns: parameters[0],
      create,
      picks: extreme,
      ...(arity === 1 ? { primitive: extreme } : { orderSensitive: true }),
    };
  };
}

function resolveEdge(keeps: "first" | "last", acceptsNull: boolean): AggregateFunction["resolve"] {
  return (args) => {
    if (args.length !== 1) return undefined;
    const { type } = args[0];
    return {
      parameters: [type],
      returns: type,
      acceptsNull,
      orderSensitive: true,
      picks: keeps,
      create: () => new Edge(keeps),
    };
  };
}

export const pickFunctions: readonly AggregateFunction[] = [
  defineAggregate(["min"], "value", "The least value.", resolveBest("min", 1)),
  defineAggregate(["max"], "value", "The greatest value.", resolveBest("max", 1)),
  defineAggregate(["arg_min", "argmin", "min_by"], "value, key", "The value at the least key.", resolveBest("min", 2)),
  defineAggregate(
    ["arg_max", "argmax", "max_by"],
    "value, key",
    "The value at the greatest key.",
    resolveBest("max", 2),
  ),
  defineAggregate(["first", "arbitrary"], "value", "The first value, even if NULL.", resolveEdge("first", true)),
  defineAggregate(["last"], "value", "The last value, even if NULL.", resolveEdge("last", true)),
  defineAggregate(["any_value"], "value", "The first value that is not NULL.", resolveEdge("first", false)),
];
