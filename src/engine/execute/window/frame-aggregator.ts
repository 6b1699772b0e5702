import type { Accumulator } from "../../functions/definition.ts";
import type { AggregateCall, Frame } from "../../logical/expression.ts";
import { effectiveOrder } from "../../logical/properties.ts";
import { identityKey } from "../../types/compare.ts";
import type { Value } from "../../types/value.ts";
import { SegmentTree, SlidingStates } from "./frame-merging.ts";
import type { FrameFinder } from "./frames.ts";
import { accumulatorFactory } from "./ordered-accumulator.ts";
import type { Reader, SortedRows } from "./sorted-rows.ts";

/** Whether both ends of the frame only ever move forward within a partition. */
function slides({ unit, start, end, exclude }: Frame): boolean {
  return (
    exclude === "none" &&
    [start, end].every((bound) => !("offset" in bound) || unit === "range" || bound.offset.kind === "constant")
  );
}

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
 * by merging the states of its parts, or failing those from the rows.
 */
export class FrameAggregator {
  /** Rows read since this was last reset, by which the caller knows when to pause. */
  work = 0;
  readonly #create: () => Accumulator;
  readonly #arguments: Reader[];
  readonly #filter: Reader | undefined;
  /** A NULL in one of this many leading arguments skips the row. */
  readonly #needed: number;
  readonly #rereadsFrame: boolean;
  readonly #merged?: SlidingStates | SegmentTree;
  #state: Accumulator | undefined;
  #from = 0;
  #to = 0;
  #result: Value = null;

  constructor(
    rows: SortedRows,
    readonly frames: FrameFinder,
    call: AggregateCall,
    args: readonly Reader[],
  ) {
    const create = accumulatorFactory(call);
    this.#create = call.distinct ? () => new DistinctValues(create(), call.args.length) : create;
    this.#arguments = [...args, ...effectiveOrder(call).map((key) => rows.readerOf(key.expression))];
    this.#rereadsFrame = effectiveOrder(call).length > 0;
    this.#filter = call.filter && rows.readerOf(call.filter);
    this.#needed = call.overload.acceptsNull ? 0 : args.length;
    const states = { create: this.#create, addRow: (state: Accumulator, row: number) => this.#feed(state, "add", row) };
    if (this.#create().merge)
      this.#merged = slides(frames.frame) ? new SlidingStates(states) : new SegmentTree(states, rows.length);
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
    if (this.#rereadsFrame) this.work += to - from;
    return this.#result;
  }

  #addRange(state: Accumulator, from: number, to: number): void {
    // A frame at the start of its partition mostly grows, or stays as it is, so its parts would not be used again.
    const isFirst = from === this.frames.partition.from && this.#merged instanceof SlidingStates;
    if (this.#merged && !isFirst) this.#merged.addRange(state, from, to);
    else this.#addRows(state, from, to);
  }

  #addRows(state: Accumulator, from: number, to: number): void {
    for (let row = from; row < to; row++) this.#feed(state, "add", row);
  }

  #feed(state: Accumulator, change: "add" | "remove", row: number): void {
    this.work++;
    if (this.#filter && this.#filter(row) !== true) return;
    const readers = this.#arguments;
    if (readers.length === 1) {
      const value = readers[0](row);
      if (value === null && this.#needed > 0) return;
      if (change === "add") state.add(value);
      else state.remove?.(value);
      return;
    }
    const values = readers.map((read) => read(row));
    const firstNull = values.indexOf(null);
    if (firstNull < 0 || firstNull >= this.#needed) state[change]?.(...values);
  }
}
