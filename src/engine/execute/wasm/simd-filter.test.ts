import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { bitmapOf } from "../runtime/bitmap.ts";
import { SimdFilter } from "./simd-filter.ts";
import { STRETCH_ROWS } from "./simd-loops.ts";

const KINDS = [
  [Uint8Array, 0],
  [Uint8Array, 216],
  [Uint16Array, 2 ** 15 - 20],
  [Uint16Array, 2 ** 16 - 40],
  [Int32Array, -20],
  [Int32Array, -(2 ** 31)],
  [Int32Array, 2 ** 31 - 40],
  [Float64Array, 2 ** 52],
];
const LENGTH = STRETCH_ROWS + 100;

/** Forty values at an edge of the array's kind, and a test that may reach past that edge. */
const predicates = fc
  .tuple(
    fc.constantFrom(...KINDS),
    fc.integer({ min: -10, max: 45 }),
    fc.integer({ min: -2, max: 60 }),
    fc.constantFrom("range", "bits", "bytes"),
    fc.integer({ min: 1, max: 9 }),
  )
  .map(([[Kind, least], offset, span, form, step]) => {
    const values = Kind.from({ length: LENGTH }, (_, row) => least + (((row * (row + step)) % 997) % 40));
    const [min, max] = [least + offset, least + offset + span];
    const isWithin = (row) => values[row] >= min && values[row] <= max;
    if (form === "range" || Kind === Float64Array || span < 0) return { values, min, max, passes: isWithin };
    const codes = Int32Array.from({ length: span + 1 }, (_, code) => (code % step === 0 ? code : -1));
    const domain = form === "bytes" ? { min: least, max: least + 39 } : undefined;
    const passes = (row) => isWithin(row) && (values[row] - min) % step === 0;
    return { values, min, max, bits: bitmapOf(codes, span + 1), domain, passes };
  });

describe("SimdFilter", () => {
  it("selects exactly the rows that pass every predicate, while another SIMD filter is in use too", () => {
    const filters = fc.array(fc.array(predicates, { minLength: 1, maxLength: 3 }), { minLength: 2, maxLength: 2 });
    const lengths = fc.oneof(
      fc.integer({ min: 1, max: 70 }),
      fc.integer({ min: STRETCH_ROWS - 40, max: STRETCH_ROWS }),
    );
    fc.assert(
      fc.property(filters, fc.nat(100), lengths, (both, from, length) => {
        const made = both.map((own) => new SimdFilter(own));
        for (const turn of [0, 1, 0]) {
          const selection = new Int32Array(length + 3);
          const count = made[turn].select(from, from + length, selection, 3);
          const rows = Array.from({ length }, (_, i) => from + i);
          const expected = rows.filter((row) => both[turn].every((predicate) => predicate.passes(row)));
          expect(selection.subarray(3, 3 + count).join()).toBe(expected.join());
        }
      }),
      { numRuns: 300 },
    );
  });
});
