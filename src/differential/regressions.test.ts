import { expect, test } from "vitest";
import { Catalog } from "../engine/catalog/catalog.ts";
import { textRows } from "../engine/session/rows.ts";
import { runScript } from "../engine/session/script.ts";
import { validateSteps } from "../engine/testing/validate-plan.ts";

const TABLES = "CREATE TABLE t AS FROM (VALUES (1, 2), (3, NULL)) v(a, b); CREATE TABLE nil (a INTEGER, b INTEGER);";

async function validatedRows(query) {
  return textRows((await runScript(Catalog.empty, TABLES + query, {}, { onPlanned: validateSteps })).rows);
}

test.each([
  [
    "IGNORE NULLS after an aggregate belongs to the window function around it",
    "SELECT first_value(min(b) IGNORE NULLS) OVER (ORDER BY a DESC) FROM t GROUP BY a ORDER BY a",
    [["2"], [null]],
  ],
  [
    "join reordering takes a union of three branches for one input",
    `SELECT count(*) FROM (SELECT max(b) AS b FROM nil GROUP BY a) x JOIN nil y ON x.b IS NOT DISTINCT FROM y.b
       JOIN (SELECT a FROM nil UNION ALL SELECT a FROM t UNION ALL SELECT b FROM nil) u ON y.a < u.a
       RIGHT JOIN t ON u.a = t.a`,
    [["2"]],
  ],
  [
    "aggregates over two different empty inputs are not merged",
    `SELECT (SELECT max('x') FROM (SELECT a FROM t WHERE false)),
       (SELECT count(*) FILTER (WHERE b > c) FROM (SELECT b, a AS c FROM t WHERE false)) FROM t`,
    [
      [null, "0"],
      [null, "0"],
    ],
  ],
  ["min of an untyped NULL stays untyped", "SELECT coalesce(min(NULL::VARCHAR || 'a'), 'none') FROM t", [["none"]]],
])("%s", async (_, query, expected) => {
  expect(await validatedRows(query)).toEqual(expected);
});

test.each([
  [
    "a correlated aggregate over no rows keeps its row when it is sorted",
    "SELECT a FROM t, LATERAL (SELECT sum(b) FROM nil WHERE nil.a > t.a ORDER BY 1) ORDER BY a",
    [["1"], ["3"]],
  ],
  [
    "a correlated empty grouping set has a row",
    "SELECT a FROM t WHERE a IN (SELECT grouping(b) FROM nil WHERE nil.a < t.b GROUP BY ROLLUP (b))",
    [["1"]],
  ],
  [
    "a repeated partition key is not confused with two different ones",
    "SELECT count(*) OVER (PARTITION BY 1 + 0 * a, 1 + 0 * a), count(*) OVER (PARTITION BY 1 + 0 * a, b) FROM t",
    [
      ["2", "1"],
      ["2", "1"],
    ],
  ],
])("unlike in DuckDB 1.4.3, %s", async (_, query, expected) => {
  expect(await validatedRows(query)).toEqual(expected);
});
