import { arrayFor, type NumberArray } from "../../engine/catalog/column.ts";
import { copyNumbers } from "../../engine/catalog/column-ops.ts";
import type { Bounds } from "../../engine/types/value.ts";

/** A typed array that is filled piece by piece, and is moved only when it must be longer or wider. */
export class GrowingArray {
  #array: NumberArray = new Uint8Array();

  /**
   * `bounds` cover all the numbers so far, unless they are floating point. `share` is the fraction of the file read so
   * far.
   */
  write(at: number, numbers: NumberArray, bounds: Bounds | undefined, share: number): void {
    const old = this.#array;
    const end = at + numbers.length;
    const make = (length: number): NumberArray => (bounds ? arrayFor(bounds, length) : new Float64Array(length));
    if (end > old.length || make(0).BYTES_PER_ELEMENT > old.BYTES_PER_ELEMENT) {
      this.#array = make(end > old.length ? capacityFor(end, share) : old.length);
      this.#array.set(old.subarray(0, at));
    }
    copyNumbers(this.#array, numbers, at);
  }

  /** What was never written is 0. */
  finish(length: number): NumberArray {
    const array = this.#array;
    if (array.length >= length && array.length <= 1.25 * length) return array.subarray(0, length);
    const exact = new (array.constructor as Uint8ArrayConstructor)(length);
    exact.set(array.subarray(0, length));
    return exact;
  }
}

/** The capacity that the whole file will probably need, extrapolated with caution from the part read so far. */
function capacityFor(length: number, share: number): number {
  return share >= 1 ? length : Math.ceil((1.1 * length) / Math.max(share, 1 / 32));
}
