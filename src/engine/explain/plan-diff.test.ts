import { expect, test } from "vitest";
import { joinMethods, joinOrders } from "./join-order.ts";
import { diffPlans } from "./plan-diff.ts";
import { chain, copy, inlined, node, producer, reader, scan, sequence } from "./testing/views.ts";

const changes = (before, after) =>
  diffPlans(before, after).entries.map((entry) => {
    const { operator, detail } = entry.after ?? entry.before;
    return `${entry.change} ${operator} ${detail}`.trim();
  });

const join = (on, left, right) => node(`Join: ${on}`, [left, right]);

test("equal plans have no differences, even with repeated subtrees", () => {
  const plan = () => join("x", node("Filter: p", [scan("a")]), join("y", scan("a"), node("Filter: p", [scan("a")])));
  expect(changes(plan(), plan())).toEqual([]);
});

test("a filter that is pushed below a join has moved, and nothing else has", () => {
  const before = node("Sort: k", [node("Filter: p", [join("x", scan("a"), scan("b"))])]);
  const after = node("Sort: k", [join("x", node("Filter: p", [scan("a")]), scan("b"))]);
  expect(changes(before, after)).toEqual(["moved Filter p"]);
});

test("a limit that sinks below a projection has moved", () => {
  const before = node("Limit: 3", [node("Project: a", [scan("t")])]);
  const after = node("Project: a", [node("Limit: 3", [scan("t")])]);
  expect(changes(before, after)).toEqual(["moved Limit 3"]);
});

test("reordered joins have moved, and their scans have not", () => {
  const before = join("bc", join("ab", scan("a"), scan("b")), scan("c"));
  const after = join("ab", join("bc", scan("b"), scan("c")), scan("a"));
  expect(changes(before, after)).toEqual(["moved Join ab", "moved Join bc"]);
  expect([joinOrders(before), joinOrders(after)]).toEqual([["(a ⋈ b) ⋈ c"], ["(b ⋈ c) ⋈ a"]]);
});

test("a join whose sides are swapped has moved", () => {
  expect(changes(join("x = y", scan("a"), scan("b")), join("y = x", scan("b"), scan("a")))).toEqual([
    "moved Join y = x",
  ]);
});

test("a join that moves and takes another method is still the same join", () => {
  const before = join("bc", node("Hash join: a = b", [scan("a"), scan("b")]), scan("c"));
  const after = node("Lookup join: b = a", [join("bc", scan("b"), scan("d")), scan("a")]);
  expect(changes(before, after)).toContain("changed Lookup join b = a");
});

test("another join method is a change of the same node", () => {
  const [before, after] = ["Nested loop join: x", "Hash join: x"].map((title) => node(title, [scan("a"), scan("b")]));
  expect(changes(before, after)).toEqual(["changed Hash join x"]);
  expect(diffPlans(before, after).earlier).toEqual(new Map([[after.id, before]]));
  expect([...joinMethods(after)]).toEqual([["Hash join", 1]]);
});

test("a difference that only the inspector shows is a change", () => {
  const reading = (value) => scan("a", { properties: [{ label: "Reads", value }] });
  expect(changes(reading("5 of 5 columns"), reading("2 of 5 columns"))).toEqual(["changed Scan a"]);
});

test("inlining removes the producer and its readers, moves the body and adds a copy", () => {
  const body = () => node("Aggregate: by k", [scan("t")]);
  const before = sequence(producer(0, body()), node("Sort: k", [join("x", reader(0), reader(0))]));
  const after = node("Sort: k", [join("x", inlined(body(), copy(0, 1, 2)), inlined(body(), copy(0, 2, 2)))]);
  expect(changes(before, after)).toEqual([
    "removed CTE scan c0",
    "removed CTE scan c0",
    "removed CTE producer c0",
    "moved Aggregate by k",
    "added Aggregate by k",
    "added Scan t",
  ]);
});

test("plans thousands deep are compared", () => {
  expect(changes(chain(20_000), chain(20_001))).toEqual(["added Filter a > 20000"]);
});
