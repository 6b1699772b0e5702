import { expect, it } from "vitest";
import { checksOf } from "../testing/plans.ts";

const { fires, spares } = checksOf("projection_merging");

it("lets the joins on both sides of a renaming meet", async () => {
  expect(
    await fires("SELECT x FROM (SELECT a.k AS j, x FROM a JOIN b ON a.k = b.k) JOIN shops ON id = j"),
  ).toMatchInlineSnapshot(`
    "Join b.k = shops.id
      Scan b
      Join shops.id = a.k
        Scan shops
        Scan a"
  `);
});

it("makes one union of nested ones", async () => {
  expect(
    await fires(
      "SELECT sum(v) FROM (SELECT k AS v FROM a UNION ALL SELECT v FROM (SELECT y AS v FROM b UNION ALL SELECT id FROM shops))",
    ),
  ).toMatchInlineSnapshot(`
    "Aggregate sum(v)
      Union all 3 branches
        Scan a
        Scan b
        Scan shops"
  `);
});

it("passes a column on once, however many names it has", async () => {
  expect(await fires("SELECT p + q + r AS t FROM (SELECT k AS p, k AS q, x + 1 AS r FROM a)")).toMatchInlineSnapshot(`
    "Project a.k + a.k + (a.x + 1) AS t
      Scan a"
  `);
});

it.each([
  ["a value that would be computed twice", "SELECT r * r FROM (SELECT x + 1 AS r FROM a)"],
  ["a volatile value", "SELECT r + 1 FROM (SELECT random() AS r FROM a)"],
  ["a projection that computes", "SELECT k + 1 FROM a"],
])("leaves alone %s", (_, sql) => spares(sql));
