import { expect, test } from "vitest";
import { COUNT_PATTERN, parseCount } from "./parse-count.ts";

const accepted = (text) => new RegExp(`^(?:${COUNT_PATTERN})$`, "v").test(text);

test("counts are read with separators and suffixes", () => {
  const texts = ["0", "25,000", "6000000000", "6B", "1.5 m", "2k"];
  expect(texts.every(accepted)).toBe(true);
  expect(texts.map(parseCount)).toEqual([0, 25_000, 6e9, 6e9, 1.5e6, 2000]);
});

test("what could be misread is not accepted", () => {
  expect(["-1", "1.000", "1e9", "many"].filter(accepted)).toEqual([]);
});
