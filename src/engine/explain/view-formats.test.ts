import { expect, test } from "vitest";
import { packView, unpackView } from "./packed-view.ts";
import { planJson } from "./plan-json.ts";
import { planText } from "./plan-text.ts";
import { chain, copy, inlined, node, scan } from "./testing/views.ts";
import { viewNodes } from "./view-tree.ts";

const plan = node("Join: a = b", [inlined(node("Filter: s = 'x\ny'", [scan("t")]), copy(0, 2, 3)), scan("u")]);

test("a packed plan unpacks to the same tree", () => {
  expect(unpackView(structuredClone(packView(plan)))).toEqual(plan);
});

test("the text has a line for each node, names a copy where it begins, and says what never ran", () => {
  const [join, filter, scanned] = viewNodes(plan);
  expect(planText(plan, { rows: { [join.id]: 0, [filter.id]: 0, [scanned.id]: 7 } }).split("\n")).toEqual([
    "Join a = b  [~10 rows, actual 0]",
    "  Filter s = 'x y'  [~10 rows, actual 0, c0: copy 2 of 3]",
    "    Scan t  [~10 rows, actual 7]",
    "  Scan u  [~10 rows, never ran]",
  ]);
});

test("the JSON is the tree, with actual rows when there is a profile", () => {
  expect(JSON.parse(planJson(plan))).toEqual(plan);
  const measured = JSON.parse(planJson(plan, { rows: { [plan.id]: 4 } }));
  expect([measured.actualRows, measured.children[0].actualRows]).toEqual([4, null]);
});

test("a plan 20,000 deep crosses to a worker, and becomes text and JSON of a linear size", () => {
  const deep = unpackView(structuredClone(packView(chain(20_000))));
  expect(viewNodes(deep)).toHaveLength(20_000);
  expect(planText(deep).length).toBeLessThan(200 * 20_000);
  expect(viewNodes(JSON.parse(planJson(deep)))).toHaveLength(20_000);
});
