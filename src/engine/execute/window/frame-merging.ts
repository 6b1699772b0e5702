/** Two ways to aggregate a frame from the states of parts of it, for aggregates that can merge. */

import type { Accumulator } from "../../functions/definition.ts";

export interface States {
  create(): Accumulator;
  addRow(state: Accumulator, row: number): void;
}

/** For a frame that only moves forward: the rest of an earlier frame, and the rows that have come since. */
export class SlidingStates {
  /** `#suffixes[i]` holds the last `i + 1` rows before `#pivot`. */
  #suffixes: Accumulator[] = [];
  #pivot = 0;
  #newer: Accumulator;
  #to = 0;

  constructor(readonly states: States) {
    this.#newer = states.create();
  }

  addRange(state: Accumulator, from: number, to: number): void {
    if (from >= this.#pivot || from < this.#pivot - this.#suffixes.length || to < this.#to) this.#startAgain(from, to);
    for (; this.#to < to; this.#to++) this.states.addRow(this.#newer, this.#to);
    if (from < this.#pivot) state.merge?.(this.#suffixes[this.#pivot - from - 1]);
    state.merge?.(this.#newer);
  }

  #startAgain(from: number, to: number): void {
    const suffixes: Accumulator[] = [];
    for (let row = to - 1; row >= from; row--) {
      const suffix = this.states.create();
      this.states.addRow(suffix, row);
      if (suffixes.length > 0) suffix.merge?.(suffixes[suffixes.length - 1]);
      suffixes.push(suffix);
    }
    this.#suffixes = suffixes;
    this.#newer = this.states.create();
    this.#pivot = this.#to = to;
  }
}

/** How many states of one level of the segment tree make one of the next. */
const FAN_IN = 8;

/** For any frame, in logarithmic time. States are made when first needed. */
export class SegmentTree {
  /** `#levels[level][i]` covers FAN_IN ** (level + 1) rows. */
  readonly #levels: Accumulator[][] = [];

  constructor(
    readonly states: States,
    readonly length: number,
  ) {}

  addRange(state: Accumulator, from: number, to: number): void {
    for (let at = from; at < to; ) {
      let level = -1;
      let size = 1;
      for (; at % (size * FAN_IN) === 0 && at + size * FAN_IN <= to; size *= FAN_IN) level++;
      this.#addNode(state, level, at / size);
      at += size;
    }
  }

  #addNode(state: Accumulator, level: number, index: number): void {
    if (level < 0) this.states.addRow(state, index);
    else state.merge?.(this.#node(level, index));
  }

  #node(level: number, index: number): Accumulator {
    this.#levels[level] ??= new Array(Math.ceil(this.length / FAN_IN ** (level + 1)));
    let node = this.#levels[level][index];
    if (!node) {
      node = this.states.create();
      for (let child = 0; child < FAN_IN; child++) this.#addNode(node, level - 1, index * FAN_IN + child);
      this.#levels[level][index] = node;
    }
    return node;
  }
}
