import { expect, test } from "vitest";
import { changeText } from "./change-text.ts";

test.each([
  [100, 100, "same"],
  [100, 52, "−48%"],
  [100, 107, "+7%"],
  [100, 320, "3.2×"],
  [1e6, 1, "−99%"],
  [5, 0, "−100%"],
  [0, 5, "new"],
  [1000, 1001, "under 1%"],
])("from %d to %d reads %s", (before, after, text) => {
  expect(changeText(before, after)).toBe(text);
});
