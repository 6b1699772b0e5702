import { expect, test } from "vitest";
import { copy, node, reader } from "../../engine/explain/testing/views.ts";
import { focusTest } from "./focus.ts";

const [select, where, table] = [
  { start: 0, end: 50 },
  { start: 30, end: 40 },
  { start: 20, end: 25 },
];
const views = [
  node("Project", [], { spans: [select] }),
  node("Join", [], { spans: [where, table] }),
  node("Scan", [], { spans: [table], copies: [copy(0, 1, 1)] }),
  reader(0),
];
const lit = (focus) => views.filter(focusTest({ spans: [], ...focus }, views)).map((view) => view.operator);

test("a place in the text lights up the nodes of the narrowest clause around it", () => {
  expect([5, 35, 50].map((offset) => lit({ offset }))).toEqual([["Project"], ["Join"], []]);
});

test("a node lights up its twin, or failing that the nodes that it went into", () => {
  expect([lit({ spans: [table] }), lit({ spans: [where] })]).toEqual([["Scan"], ["Join"]]);
});

test("a CTE lights up its copies and its readers", () => {
  expect(lit({ cteIndex: 0 })).toEqual(["Scan", "CTE scan"]);
});
