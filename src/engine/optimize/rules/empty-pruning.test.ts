import { expect, it } from "vitest";
import { checksOf } from "../testing/plans.ts";

const { fires, spares } = checksOf("empty_pruning");

it("removes a join with an empty side", async () => {
  expect(await fires("SELECT x FROM a JOIN b ON a.k = b.k WHERE 1 = 0")).toMatchInlineSnapshot(`"Empty no rows"`);
});

it("drops a branch that a pushed condition rules out", async () => {
  expect(
    await fires("SELECT v FROM (SELECT 'a' AS t, x AS v FROM a UNION ALL SELECT 'b', y FROM b) WHERE t = 'b'"),
  ).toMatchInlineSnapshot(`
    "Project t, v
      Project 'b'
        Scan b"
  `);
});

it("keeps the row of a total", async () => {
  expect(await fires("SELECT count(*) FROM a WHERE false GROUP BY ROLLUP (k)")).toMatchInlineSnapshot(`
    "Aggregate by a.k
      Empty no rows"
  `);
});

it("keeps the rows that an outer join pads", async () => {
  expect(await fires("SELECT x, y FROM a LEFT JOIN b ON false")).toMatchInlineSnapshot(`
    "Left join
      Scan a
      Empty no rows"
  `);
});

it.each([["a condition that depends on the rows", "SELECT x FROM a WHERE k > 100"]])("leaves alone %s", (_, sql) =>
  spares(sql),
);
