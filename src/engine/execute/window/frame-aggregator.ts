import type { Accumulator } from "../../functions/definition.ts";
import type { AggregateCall } from "../../logical/expression.ts";
import { identityKey } from "../../types/compare.ts";
import type { Value } from "../../types/value.ts";
import { accumulatorFactory, effectiveOrder } from "../runtime/ordered-accumulator.ts";
import type { FrameFinder } from "./frames.ts";
import type { Reader, SortedRows } from "./sorted-rows.ts";

/** How many states of one level of the segment tree make one of the next. */
const FAN_IN = 8;

/** Lets through only the first of each value, and takes it back with the last. */
class DistinctValues implements Accumulator {
  readonly #counts = new Map<unknown, number>();
  readonly remove?: Accumulator["remove"];

  constructor(
    readonly inner: Accumulator,
    readonly arity: number,
  ) {
    if (inner.remove) this.remove = (...args) => this.#change(args, -1) === 0 && inner.remove?.(...args);
  }

  add(...args: Value[]): void {
    if (this.#change(args, 1) === 1) this.inner.add(...args);
  }

  result(): Value {
    return this.inner.result();
  }

  #change(args: readonly Value[], by: number): number {
    const key =
      this.arity === 1
        ? identityKey(args[0])
        : JSON.stringify(args.slice(0, this.arity).map((arg) => String(identityKey(arg))));
    const count = (this.#counts.get(key) ?? 0) + by;
    this.#counts.set(key, count);
    return count;
  }
}

/**
 * Aggregates one frame after another in the cheapest way open: by sliding the last frame's state,
 * by merging the states of a segment tree, or failing those from the rows.
 */
export class FrameAggregator {
  /** Rows read since this was last reset, by which the caller knows when to pause. */
  work = 0;
  readonly #create: () => Accumulator;
  readonly #arguments: Reader[];
  readonly #counts: (row: number) => boolean;
  readonly #canMerge: boolean;
  /** `#tree[level][i]` covers FAN_IN ** (level + 1) rows. States are made when first needed. */
  readonly #tree: Accumulator[][] = [];
  #state: Accumulator | undefined;
  #from = 0;
  #to = 0;
  #result: Value = null;

  constructor(
    rows: SortedRows,
    readonly frames: FrameFinder,
    call: AggregateCall,
  ) {
    const create = accumulatorFactory(call);
    this.#create = call.distinct ? () => new DistinctValues(create(), call.args.length) : create;
    const args = call.args.map(rows.readerOf);
    this.#arguments = [...args, ...effectiveOrder(call).map((key) => rows.readerOf(key.expression))];
    const filter = call.filter && rows.readerOf(call.filter);
    const needed = call.overload.acceptsNull ? [] : args;
    this.#counts = (row) => {
      for (let i = 0; i < needed.length; i++) if (needed[i](row) === null) return false;
      return !filter || filter(row) === true;
    };
    this.#canMerge = this.#create().merge !== undefined;
  }

  resultFor(row: number): Value {
    const count = this.frames.find(row);
    const { ranges } = this.frames;
    const [from, to] = [ranges[0], ranges[1]];
    let state = this.#state;
    if (state && from === this.#from && to === this.#to) return this.#result;
    if (state && to >= this.#to && (from === this.#from || (state.remove && from > this.#from && from < this.#to))) {
      for (let gone = this.#from; gone < from; gone++) this.#feed(state, "remove", gone);
      this.#addRows(state, this.#to, to);
    } else {
      state = this.#create();
      for (let i = 0; i < count; i++) this.#addRange(state, ranges[2 * i], ranges[2 * i + 1]);
    }
    this.#state = count === 1 ? state : undefined;
    this.#from = from;
    this.#to = to;
    this.#result = state.result();
    return this.#result;
  }

  #addRange(state: Accumulator, from: number, to: number): void {
    // A frame that covers its partition is computed once, so a tree would not be used again.
    const { partition } = this.frames;
    const isWhole = from === partition.from && to === partition.to;
    if (!this.#canMerge || isWhole) return void this.#addRows(state, from, to);
    for (let at = from; at < to; ) {
      let level = -1;
      let size = 1;
      for (; at % (size * FAN_IN) === 0 && at + size * FAN_IN <= to; size *= FAN_IN) level++;
      this.#addNode(state, level, at / size);
      at += size;
    }
  }

  #addNode(state: Accumulator, level: number, index: number): void {
    if (level < 0) return void this.#feed(state, "add", index);
    this.#tree[level] ??= new Array(Math.ceil(this.frames.rows.length / FAN_IN ** (level + 1)));
    let node = this.#tree[level][index];
    if (!node) {
      node = this.#create();
      for (let child = 0; child < FAN_IN; child++) this.#addNode(node, level - 1, index * FAN_IN + child);
      this.#tree[level][index] = node;
    }
    state.merge?.(node);
  }

  #addRows(state: Accumulator, from: number, to: number): void {
    for (let row = from; row < to; row++) this.#feed(state, "add", row);
  }

  #feed(state: Accumulator, change: "add" | "remove", row: number): void {
    this.work++;
    if (!this.#counts(row)) return;
    const readers = this.#arguments;
    if (readers.length !== 1) state[change]?.(...readers.map((read) => read(row)));
    else if (change === "add") state.add(readers[0](row));
    else state.remove?.(readers[0](row));
  }
}
