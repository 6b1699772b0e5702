import fc from "fast-check";
import { expect, test } from "vitest";
import { changedSpan } from "./changed-span.ts";

test("the edit covers only what changed", () => {
  expect(changedSpan("a AS (x)", "a AS MATERIALIZED (x)")).toEqual({ start: 5, end: 5, text: "MATERIALIZED " });
});

test("the edit gives the new text, and splits no character", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "😀", "😁", "🨀"), maxLength: 5 });
  const property = fc.property(text, text, (before, after) => {
    const edit = changedSpan(before, after);
    const parts = [before.slice(0, edit.start), edit.text, before.slice(edit.end)];
    expect(parts.join("")).toBe(after);
    expect(parts.every((part) => part.isWellFormed())).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
