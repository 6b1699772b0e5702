import type { Accumulator, AggregateOverload } from "../../functions/definition.ts";
import type { AggregateCall, SortKey } from "../../logical/expression.ts";
import { effectiveOrder } from "../../logical/properties.ts";
import { comparatorFor } from "../../types/compare.ts";
import type { Value } from "../../types/value.ts";

type Tuple = readonly Value[];

/** Compares tuples that hold the keys' values from position `first` on. */
export function tupleComparator(keys: readonly SortKey[], first: number): (a: Tuple, b: Tuple) => number {
  const comparators = keys.map((key) => comparatorFor(key.expression.type));
  return (a, b) => {
    for (let i = 0; i < keys.length; i++) {
      const [x, y] = [a[first + i], b[first + i]];
      if (x === null && y === null) continue;
      if (x === null || y === null) return (x === null) === keys[i].nullsFirst ? -1 : 1;
      const order = comparators[i](x, y);
      if (order !== 0) return keys[i].descending ? -order : order;
    }
    return 0;
  };
}

/** Takes the arguments and then the sort keys, and feeds the aggregate in that order. */
class OrderedAccumulator implements Accumulator {
  readonly #rows: Tuple[] = [];

  constructor(
    readonly overload: AggregateOverload,
    readonly compare: (a: Tuple, b: Tuple) => number,
  ) {}

  add(...row: Value[]): void {
    this.#rows.push(row);
  }

  result(): Value {
    const state = this.overload.create();
    for (const row of this.#rows.sort(this.compare)) state.add(...row.slice(0, this.overload.parameters.length));
    return state.result();
  }
}

/** Makes states that take the call's arguments followed by the keys of its `effectiveOrder`. */
export function accumulatorFactory(call: Pick<AggregateCall, "overload" | "orderBy">): () => Accumulator {
  const { overload } = call;
  const keys = effectiveOrder(call);
  if (keys.length === 0) return () => overload.create();
  const compare = tupleComparator(keys, overload.parameters.length);
  return () => new OrderedAccumulator(overload, compare);
}
