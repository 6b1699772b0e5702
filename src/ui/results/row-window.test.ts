import { expect, test } from "vitest";
import { ROW_HEIGHT, rowWindow } from "./row-window.ts";

test("rows of a short result sit where their number says", () => {
  const { first, top, height } = rowWindow(1000, 5000, 300);
  expect(top).toBe(first * ROW_HEIGHT);
  expect(height).toBe(1000 * ROW_HEIGHT);
});

test.each([0, 3, 1000, 50_000_000])("scrolling to the end of %i rows shows the last, and draws few", (rowCount) => {
  const { height } = rowWindow(rowCount, 0, 300);
  const { first, end, top } = rowWindow(rowCount, height, 300);
  expect(height).toBeLessThan(17_000_000);
  expect(end).toBe(rowCount);
  expect(end - first).toBeLessThan(60);
  expect(top + (end - first) * ROW_HEIGHT).toBeCloseTo(height);
});
