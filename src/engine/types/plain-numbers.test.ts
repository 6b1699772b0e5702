import fc from "fast-check";
import { expect, test } from "vitest";
import { plainDouble, plainExact } from "./plain-numbers.ts";
import { toExact } from "./value.ts";

/** Reads the text from the middle of a longer one. */
const within = (read, text, ...rest) => read(`-1.${text}.5`, 3, 3 + text.length, ...rest);

const sizes = fc.oneof(
  fc.integer({ min: 0, max: 19 }).chain((digits) => fc.bigInt({ min: 0n, max: 10n ** BigInt(digits) - 1n })),
  fc
    .tuple(fc.bigInt({ min: 52n, max: 63n }), fc.bigInt({ min: -3000n, max: 3000n }))
    .map(([bits, n]) => 2n ** bits + n),
);

function written(sign, size, places) {
  const digits = String(size).padStart(places + 1, "0");
  return sign + (places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`);
}

test("a plain number is read exactly, or as the nearest double", () => {
  let ties = 0;
  const agrees = (sign, size, places) => {
    const text = written(sign, size, places);
    expect(BigInt(within(plainExact, text, places + 2))).toBe(BigInt(sign + size) * 100n);
    expect(Math.abs(Number(within(plainExact, text, places)))).toBe(Number(toExact(size)));
    const double = within(plainDouble, text);
    if (Number.isNaN(double)) ties++;
    else expect(double).toBe(Number(text));
  };
  fc.assert(fc.property(fc.constantFrom("", "-"), sizes, fc.nat(21), agrees), { numRuns: 20_000 });
  expect(ties).toBeLessThan(400);
});

test("the shortest form of a double reads back as that double", () => {
  const readsBack = (value) => within(plainDouble, String(value)) === value;
  fc.assert(fc.property(fc.double({ min: 1e-4, max: 1e15, noNaN: true }), readsBack), { numRuns: 20_000 });
});

test("any other text is left to the full parsers", () => {
  const others = ["", "-", ".", "1.", "1.2.3", "+1", " 1", "1e3", "1,5", "1-", "20000000000000000000", "0".repeat(30)];
  for (const text of others) expect([within(plainDouble, text), within(plainExact, text, 3)]).toEqual([NaN, NaN]);
  expect(within(plainExact, "1.25", 1)).toBeNaN();
  expect(within(plainDouble, "9007199254740993")).toBeNaN();
  expect(within(plainDouble, "-1,5", ",".charCodeAt(0))).toBe(-1.5);
});
