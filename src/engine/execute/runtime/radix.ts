import { scratch } from "./scratch.ts";

const INSERTION_ROWS = 48;
const DIGIT_BITS = 11;

/** Stably sorts stretches of `order` by the unsigned `words` beside them, moving both. */
export class RadixSorter {
  readonly words: Uint32Array;
  #spareWords = new Uint32Array(0);
  #spareOrder = new Int32Array(0);
  readonly #counts = scratch(Int32Array, 1 << DIGIT_BITS);

  constructor(readonly order: Int32Array) {
    this.words = scratch(Uint32Array, order.length);
  }

  sort(from: number, to: number): void {
    const { words } = this;
    let min = words[from];
    let max = min;
    let descents = 0;
    for (let i = from + 1; i < to; i++) {
      const word = words[i];
      if (word < words[i - 1]) descents++;
      if (word < min) min = word;
      if (word > max) max = word;
    }
    if (descents === 0) return;
    if (to - from <= INSERTION_ROWS) {
      this.#insertionSort(from, to);
      return;
    }
    const bits = 32 - Math.clz32(max - min);
    const passes = Math.ceil(bits / Math.min(DIGIT_BITS, 32 - Math.clz32(to - from)));
    const width = Math.ceil(bits / passes);
    for (let pass = 0; pass < passes; pass++) this.#distribute(from, to, min, pass * width, width);
  }

  #insertionSort(from: number, to: number): void {
    const { words, order } = this;
    for (let i = from + 1; i < to; i++) {
      const word = words[i];
      const row = order[i];
      let at = i;
      for (; at > from && words[at - 1] > word; at--) {
        words[at] = words[at - 1];
        order[at] = order[at - 1];
      }
      words[at] = word;
      order[at] = row;
    }
  }

  #distribute(from: number, to: number, min: number, shift: number, width: number): void {
    const { words, order } = this;
    const length = to - from;
    if (this.#spareWords.length < length) {
      this.#spareWords = scratch(Uint32Array, length);
      this.#spareOrder = scratch(Int32Array, length);
    }
    const spareWords = this.#spareWords;
    const spareOrder = this.#spareOrder;
    const mask = (1 << width) - 1;
    const starts = this.#counts.fill(0, 0, mask + 1);
    for (let i = from; i < to; i++) starts[((words[i] - min) >>> shift) & mask]++;
    for (let digit = 0, start = 0; digit <= mask; digit++) {
      const count = starts[digit];
      starts[digit] = start;
      start += count;
    }
    for (let i = from; i < to; i++) {
      const at = starts[((words[i] - min) >>> shift) & mask]++;
      spareWords[at] = words[i];
      spareOrder[at] = order[i];
    }
    words.set(spareWords.subarray(0, length), from);
    order.set(spareOrder.subarray(0, length), from);
  }
}
