import { expect, it } from "vitest";
import { checksOf } from "../testing/plans.ts";

const { fires, spares } = checksOf("column_pruning");

it("drops unread aggregates and window functions", async () => {
  expect(
    await fires("SELECT k FROM (SELECT k, sum(x), rank() OVER (ORDER BY k) FROM a GROUP BY k)"),
  ).toMatchInlineSnapshot(`
    "Aggregate by a.k
      Scan a"
  `);
});

it("drops a subquery whose answer nobody reads", async () => {
  expect(await fires("SELECT x FROM (SELECT x, k IN (SELECT k FROM b) FROM a)")).toMatchInlineSnapshot(`"Scan a"`);
});

it.each([
  ["a query that reads everything", "SELECT * FROM a"],
  ["the columns that UNION compares", "SELECT k FROM (SELECT k, y FROM b UNION SELECT k, y FROM b)"],
])("leaves alone %s", (_, sql) => spares(sql));
