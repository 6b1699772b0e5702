import { expect, test } from "vitest";
import { traceStages } from "./trace.ts";

test("rules that did nothing, or were off, stand where they would have run", () => {
  const rules = ["a", "b", "c", "d", "e"].map((rule) => ({ rule, summary: "", on: rule !== "c" }));
  const steps = ["cte_policy", "b", "d", "b"].map((rule) => ({ rule, summary: "" }));
  expect(traceStages(steps, rules).map(({ rule, outcome, changes }) => `${rule} ${outcome} ${changes}`)).toEqual([
    "cte_policy changed 1",
    "a nothing 1",
    "b changed 2",
    "c off 2",
    "d changed 3",
    "b changed 4",
    "e nothing 4",
  ]);
});
