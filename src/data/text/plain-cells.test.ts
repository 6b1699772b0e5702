import fc from "fast-check";
import { expect, test } from "vitest";
import { plainDate, plainTime, plainTimestamp } from "../../engine/types/iso-text.ts";
import { parseDate, parseTime, parseTimestamp } from "../../engine/types/parse-temporal.ts";
import { plainLong } from "./plain-cells.ts";

const DATE = String.raw`[12]\d{3}-[01]\d-[0-3]\d`;
const CLOCK = String.raw`[0-2]\d:[0-6]\d:[0-6]\d(\.\d{0,7})?`;

test.each([
  { read: plainDate, cast: parseDate, pattern: DATE, example: "2024-02-29" },
  { read: plainTime, cast: parseTime, pattern: CLOCK, example: "23:59:59.25" },
  { read: plainTimestamp, cast: parseTimestamp, pattern: `${DATE}[ T]${CLOCK}Z?`, example: "1969-12-31T23:59:59.5Z" },
])("what is read plainly, as $example is, has the value that CAST gives it", ({ read, cast, pattern, example }) => {
  const within = (text) => read(`12${text}34`, 2, 2 + text.length);
  expect(within(example)).toBe(cast(example));
  // With a leading space, CAST takes its full parser.
  const agrees = (text) => Number.isNaN(within(text)) || within(text) === cast(` ${text}`);
  fc.assert(fc.property(fc.stringMatching(new RegExp(`^${pattern}$`)), agrees), { numRuns: 1000 });
});

test("a long id keeps every digit", () => {
  for (const id of ["10000000000000001", "-10000000000000001", "9223372036854775808", "9999999999999999999"])
    expect(plainLong(id)).toBe(BigInt(id));
  for (const other of ["0123456789012345", "-0123", "12345678.01234567", "20000000000000000000"])
    expect(plainLong(other)).toBeNaN();
});
