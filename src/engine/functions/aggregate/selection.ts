/** Quickselect: puts one number where sorting would, with none greater before it and none less after it. */

/** Below this, the worst pivots cost less than drawing random ones. */
const SHORT_RANGE = 32;
const LONG_RANGE = 256;

/** Moves the numbers up to the limit to the front, and says where they end. */
function gather(numbers: Float64Array, from: number, to: number, limit: number): number {
  let end = from;
  for (let i = from; i < to; i++) {
    const value = numbers[i];
    if (!(value <= limit)) continue;
    numbers[i] = numbers[end];
    numbers[end++] = value;
  }
  return end;
}

function randomBetween(from: number, to: number): number {
  return from + Math.floor(Math.random() * (to - from));
}

/**
 * Random, so that no order of the input is slow. For a long range it comes from a sample, and from a little nearer
 * the middle than the wanted number, so that the larger side is the one dropped.
 */
function choosePivot(numbers: Float64Array, position: number, from: number, to: number): number {
  if (to - from < SHORT_RANGE) return numbers[(from + to) >> 1];
  if (to - from < LONG_RANGE) return numbers[randomBetween(from, to)];
  const size = Math.floor(2 * Math.sqrt(to - from));
  for (let i = from; i < from + size; i++) {
    const other = randomBetween(i, to);
    [numbers[i], numbers[other]] = [numbers[other], numbers[i]];
  }
  const share = (position - from) / (to - from);
  const chosen = from + Math.floor(share * size + (share < 0.5 ? 1 : -1) * Math.sqrt(size));
  selectNumber(numbers, chosen, from, from + size);
  return numbers[chosen];
}

/** NaN is the greatest. */
export function selectNumber(numbers: Float64Array, position: number, start: number, end: number): void {
  for (let from = start, to = end; from <= position && position < to && to - from > 1; ) {
    const pivot = choosePivot(numbers, position, from, to);
    if (Number.isNaN(pivot)) {
      to = gather(numbers, from, to, Infinity);
      continue;
    }
    // This loop has no branch to mispredict. In a function of its own, V8 would inline it into half-optimized code.
    let lesser = from;
    for (let i = from; i < to; i++) {
      const value = numbers[i];
      numbers[i] = numbers[lesser];
      numbers[lesser] = value;
      lesser = (lesser + Number(value < pivot)) | 0;
    }
    if (position < lesser) to = lesser;
    else from = lesser > from ? lesser : gather(numbers, from, to, pivot);
  }
}
