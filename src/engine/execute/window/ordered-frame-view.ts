import { firstWhere } from "../../common/search.ts";
import type { Partition } from "../../functions/definition.ts";
import type { WindowCall } from "../../logical/expression.ts";
import type { Value } from "../../types/value.ts";
import type { FrameFinder } from "./frames.ts";
import { tupleComparator } from "./ordered-accumulator.ts";
import type { Reader, SortedRows } from "./sorted-rows.ts";

/** For a call with its own ORDER BY, such as `rank(ORDER BY x)`: the frame, in that order, as the partition. */
export class OrderedFrameView implements Partition {
  work = 0;
  readonly #arguments: readonly Reader[];
  readonly #compare: (a: number, b: number) => number;
  #members: number[] = [];
  #frame = "";
  #current = 0;

  constructor(
    rows: SortedRows,
    readonly frames: FrameFinder,
    readonly call: WindowCall,
    args: readonly Reader[],
  ) {
    this.#arguments = args;
    const readers = call.orderBy.map((key) => rows.readerOf(key.expression));
    const keys = Array.from({ length: rows.length }, (_, row) => readers.map((read) => read(row)));
    const compare = tupleComparator(call.orderBy, 0);
    this.#compare = (a, b) => compare(keys[a], keys[b]);
  }

  /** Moves to the frame of a row, and returns the row's place in it. */
  enter(row: number): number {
    const ranges = this.frames.ranges.subarray(0, 2 * this.frames.find(row));
    if (ranges.join() !== this.#frame) {
      const members = [];
      for (let i = 0; i < ranges.length; i += 2) for (let at = ranges[i]; at < ranges[i + 1]; at++) members.push(at);
      const counted = this.call.ignoreNulls ? members.filter((at) => this.#arguments[0](at) !== null) : members;
      this.#members = counted.sort(this.#compare);
      this.#frame = ranges.join();
      this.work += members.length;
    }
    this.#current = row;
    return this.#firstWhere((member) => (this.#compare(member, row) || member - row) >= 0);
  }

  get length(): number {
    return this.#members.length;
  }

  /** Only the value that a function navigates to comes from another row. */
  argument(index: number, place: number): Value {
    const isValue = index === 0 && "navigates" in this.call.overload;
    return this.#arguments[index](isValue ? this.#members[place] : this.#current);
  }

  peerStart(): number {
    return this.#firstWhere((member) => this.#compare(member, this.#current) >= 0);
  }

  peerEnd(): number {
    return this.#firstWhere((member) => this.#compare(member, this.#current) > 0);
  }

  peerGroup(): number {
    const earlier = this.#members.slice(0, this.peerStart());
    this.work += earlier.length;
    return earlier.filter((member, i) => i === 0 || this.#compare(earlier[i - 1], member) !== 0).length;
  }

  nthInFrame(_: number, n: number): number {
    return this.shifted(n < 0 ? this.length : 0, n);
  }

  shifted(place: number, offset: number): number {
    return place + offset >= 0 && place + offset < this.length ? place + offset : -1;
  }

  #firstWhere(holds: (member: number) => boolean): number {
    return firstWhere(0, this.length, (place) => holds(this.#members[place]));
  }
}
