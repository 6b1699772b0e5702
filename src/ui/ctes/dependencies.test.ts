import { expect, test } from "vitest";
import { explain } from "../../engine/testing/sql.ts";
import { dependenciesOf, MAIN_QUERY } from "./dependencies.ts";

test("each reference is an edge from the CTE to whatever reads it", async () => {
  const { ctes } = await explain(`WITH RECURSIVE a AS (SELECT 1 n), b AS (SELECT x.n FROM a x, a y), idle AS (SELECT 2),
    r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT * FROM a, b, r`);
  const name = (index) => (index === MAIN_QUERY ? "main" : ctes.find((cte) => cte.index === index).name);
  expect(
    dependenciesOf(ctes).map(({ source, reader, times }) => `${name(source)} -> ${name(reader)} ×${times}`),
  ).toEqual(["a -> b ×2", "a -> main ×1", "b -> main ×1", "r -> main ×1"]);
});
