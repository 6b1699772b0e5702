import { expect, test } from "vitest";
import { difference } from "./compare.ts";

const step = (types, rows, ordered = false) => ({ kind: "query", sql: "", types, rows, ordered });

test("unordered rows are compared as a multiset", () => {
  const recorded = step(["INTEGER"], [["1"], ["1"], ["2"]]);
  expect(difference(recorded, ["INTEGER"], [["2"], ["1"], ["1"]])).toBeUndefined();
  expect(difference(recorded, ["INTEGER"], [["2"], ["2"], ["1"]])).toContain("expected");
});

test("order counts when the case says so", () => {
  expect(difference(step(["INTEGER"], [["1"], ["2"]], true), ["INTEGER"], [["2"], ["1"]])).toContain("expected");
});

test("only floating point has a tolerance", () => {
  expect(difference(step(["DOUBLE"], [["0.3"]]), ["DOUBLE"], [["0.30000000000000004"]])).toBeUndefined();
  expect(difference(step(["DOUBLE"], [["0.3"]]), ["DOUBLE"], [["0.3001"]])).toBeDefined();
  expect(difference(step(["DOUBLE"], [["inf"]]), ["DOUBLE"], [["nan"]])).toBeDefined();
  expect(difference(step(["VARCHAR"], [["1.0"]]), ["VARCHAR"], [["1"]])).toBeDefined();
});

test("a different type or a NULL is a difference", () => {
  expect(difference(step(["BIGINT"], [["1"]]), ["INTEGER"], [["1"]])).toContain("types");
  expect(difference(step(["DOUBLE"], [["0.0"]]), ["DOUBLE"], [[null]])).toBeDefined();
});
