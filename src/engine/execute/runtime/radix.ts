const INSERTION_ROWS = 48;
const DIGIT_BITS = 11;

/** Stably sorts stretches of `order` by the unsigned `words` beside them, moving both. */
export class RadixSorter {
  readonly words: Uint32Array;
  #spareWords = new Uint32Array(0);
  #spareOrder = new Int32Array(0);
  readonly #counts = new Int32Array(1 << DIGIT_BITS);

  constructor(readonly order: Int32Array) {
    this.words = new Uint32Array(order.length);
  }

  /** Only the rows before `keep` must come out right. Returns the end of what was sorted. */
  sort(from: number, to: number, keep: number): number {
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
    if (descents === 0) return to;
    if (to - from <= INSERTION_ROWS) {
      this.#insertionSort(from, to);
      return to;
    }
    const bits = 32 - Math.clz32(max - min);
    if ((keep - from) * 4 < to - from) {
      const end = this.#keepLeast(from, to, keep, min, Math.max(0, bits - DIGIT_BITS));
      if (end < to) return this.sort(from, end, keep);
    }
    const passes = Math.ceil(bits / Math.min(DIGIT_BITS, 32 - Math.clz32(to - from)));
    const width = Math.ceil(bits / passes);
    for (let pass = 0; pass < passes; pass++) this.#distribute(from, to, min, pass * width, width);
    return to;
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

  #countDigits(from: number, to: number, min: number, shift: number, width: number): Int32Array {
    const { words } = this;
    const mask = (1 << width) - 1;
    const counts = this.#counts.fill(0, 0, mask + 1);
    for (let i = from; i < to; i++) counts[((words[i] - min) >>> shift) & mask]++;
    return counts;
  }

  /** Drops the rows whose top digit already puts them past `keep`. Returns the end of the others. */
  #keepLeast(from: number, to: number, keep: number, min: number, shift: number): number {
    const { words, order } = this;
    const counts = this.#countDigits(from, to, min, shift, DIGIT_BITS);
    let lastDigit = 0;
    for (let reached = from + counts[0]; reached < keep; reached += counts[lastDigit]) lastDigit++;
    let end = from;
    for (let i = from; i < to; i++) {
      if ((words[i] - min) >>> shift > lastDigit) continue;
      words[end] = words[i];
      order[end++] = order[i];
    }
    return end;
  }

  #distribute(from: number, to: number, min: number, shift: number, width: number): void {
    const { words, order } = this;
    const length = to - from;
    if (this.#spareWords.length < length) {
      this.#spareWords = new Uint32Array(length);
      this.#spareOrder = new Int32Array(length);
    }
    const spareWords = this.#spareWords;
    const spareOrder = this.#spareOrder;
    const mask = (1 << width) - 1;
    const starts = this.#countDigits(from, to, min, shift, width);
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
