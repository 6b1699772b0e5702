import { expect, it } from "vitest";
import { rows } from "../../testing/sql.ts";
import { checksOf } from "../testing/plans.ts";

const { fires, spares } = checksOf("empty_pruning");

it("removes a join with an empty side", async () => {
  expect(await fires("SELECT x FROM a JOIN b ON a.k = b.k WHERE 1 = 0")).toMatchInlineSnapshot(`"Empty no rows"`);
});

it("removes a join on a column of NULLs, and with it the cast of the other side", async () => {
  const sql = "WITH w AS (SELECT NULL AS n FROM range(2)) SELECT t FROM w JOIN (VALUES ('abc'), ('d')) v(t) ON n = t";
  expect(await rows(sql)).toEqual([]);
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
