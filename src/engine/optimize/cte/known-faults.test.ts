import { describe, expect, test } from "vitest";
import { catalogOf, rows } from "../../testing/sql.ts";
import { fires, run } from "./testing/decisions.ts";

/** Kinds of fault that other engines have shipped. */

const catalog = await catalogOf(`
  CREATE TABLE seeds AS SELECT n FROM range(4000) r(n);
  CREATE TABLE beds (id INTEGER, crop VARCHAR, width INTEGER, length INTEGER, feeds INTEGER);
  INSERT INTO beds VALUES (1, 'kale', 2, 9, 2), (2, 'leek', 7, 3, 3), (3, 'kale', 4, 4, 4), (4, 'bean', 2, 6, NULL);
  CREATE TABLE labels (words VARCHAR);
  INSERT INTO labels VALUES ('2024-03-01'), ('unknown'), ('2025-07-09');
  CREATE TABLE nothing (id INTEGER);`);

async function answer(sql, options = {}) {
  return (await rows(sql, options, catalog)).map((row) => row.join(" ")).join(", ");
}

test("a volatile CTE is not drawn again for each reference", async () => {
  const sql =
    "WITH sown AS (SELECT n FROM seeds WHERE random() < 0.5) SELECT count(*) FROM (FROM sown EXCEPT FROM sown)";
  expect(await answer(sql)).toBe("0");
});

describe.each(["cost", "inline", "materialize", "duckdb", "starrocks"])("under %s", (cte_policy) => {
  test.each([
    [
      "a filter does not draw a volatile column again",
      "WITH grown AS (SELECT random() AS height FROM seeds) SELECT min(height) > 0.7 FROM grown WHERE height > 0.7",
      "true",
    ],
    [
      "a reader's volatile filter is not also applied in the producer",
      "WITH tray AS MATERIALIZED (FROM seeds) SELECT count(*) BETWEEN 1700 AND 2300 FROM tray WHERE random() < 0.5",
      "true",
    ],
    [
      "readers' limits are not pushed into a producer along with their filters",
      `WITH plot AS MATERIALIZED (FROM beds)
       (SELECT id FROM plot WHERE crop = 'bean' LIMIT 1) UNION ALL (SELECT id FROM plot WHERE width = 7 LIMIT 1) ORDER BY id`,
      "2, 4",
    ],
    [
      "filters pass through stacked producers without being lost or mixed",
      `WITH a AS MATERIALIZED (FROM beds), b AS MATERIALIZED (SELECT id, length AS width FROM a WHERE width < 5)
       SELECT id FROM b WHERE width > 5 UNION ALL SELECT id FROM a WHERE width > 5 ORDER BY id`,
      "1, 2, 4",
    ],
    [
      "CTEs of one name in two scopes stay apart",
      `WITH size AS MATERIALIZED (SELECT max(width) AS m FROM beds)
       SELECT m, (WITH size AS MATERIALIZED (SELECT m * 3 AS m FROM size) SELECT m FROM size) FROM size`,
      "7 21",
    ],
    [
      "a correlated producer has its own rows for each outer row",
      `SELECT (WITH wider AS MATERIALIZED (SELECT id FROM beds WHERE width > o.width) SELECT count(*) FROM wider p, wider q)
       FROM beds o ORDER BY id`,
      "4, 0, 1, 4",
    ],
    [
      "a shared self-join keeps its two sides apart",
      `SELECT max(up.length) FROM beds up JOIN beds down ON up.feeds = down.id
       UNION ALL SELECT max(down.length) FROM beds up JOIN beds down ON up.feeds = down.id`,
      "9, 6",
    ],
    [
      "removing a cross join keeps an inequality between its sides",
      `SET join_reordering = false;
       SELECT p.id, q.id FROM beds p JOIN beds q ON p.width > q.width JOIN beds r ON r.id = p.id AND r.feeds = q.id ORDER BY 1`,
      "2 3, 3 4",
    ],
    [
      "a filter enters each arm of a union by position, not by name",
      "WITH sides AS (SELECT width, length FROM beds UNION ALL SELECT length, width FROM beds) FROM sides WHERE width > 6 ORDER BY 1",
      "7 3, 9 2",
    ],
    [
      "unread columns still count for DISTINCT",
      "WITH kinds AS (SELECT DISTINCT crop, width FROM beds UNION ALL SELECT 'pea', 1) SELECT count(*) FROM kinds WHERE crop = 'kale'",
      "2",
    ],
    [
      "a set operation still removes duplicates when its other arm is empty",
      "SELECT count(*) FROM (SELECT crop FROM beds UNION SELECT 'pea' WHERE false) UNION ALL SELECT count(*) FROM (SELECT width FROM beds EXCEPT (SELECT 2 LIMIT 0))",
      "3, 3",
    ],
    [
      "a producer may lose all its readers",
      "WITH wide AS MATERIALIZED (SELECT id FROM beds) SELECT count(*) FROM nothing WHERE false AND id IN (FROM wide) AND id + 1 IN (FROM wide)",
      "0",
    ],
    [
      "a cast stays behind the filter that guards it",
      `WITH dated AS (SELECT words::DATE AS day FROM labels WHERE words <> 'unknown')
       SELECT day FROM dated WHERE day > DATE '2025-01-01' UNION ALL SELECT day FROM dated WHERE day < DATE '2020-01-01'`,
      "2025-07-09",
    ],
    [
      "a chain of CTEs that each read the last twice is right",
      `WITH a AS (SELECT id FROM beds), b AS (FROM a UNION ALL FROM a), c AS (FROM b UNION ALL FROM b),
       d AS (FROM c UNION ALL FROM c), e AS (FROM d UNION ALL FROM d) SELECT count(*), sum(id) FROM e`,
      "64 160",
    ],
    [
      "a chain of left joins keeps its unmatched row",
      `WITH a AS (SELECT feeds FROM beds WHERE id = 2), b AS (SELECT t.feeds FROM a LEFT JOIN beds t ON t.id = a.feeds),
       c AS (SELECT t.feeds FROM b LEFT JOIN beds t ON t.id = b.feeds), d AS (SELECT t.crop FROM c LEFT JOIN beds t ON t.id = c.feeds)
       SELECT count(*), count(crop) FROM d`,
      "1 0",
    ],
  ])("%s", async (_, sql, expected) => {
    expect(await answer(sql, { cte_policy })).toBe(expected);
  });
});

test("materializing does not store columns that nobody reads", async () => {
  const sql =
    "WITH c AS MATERIALIZED (SELECT id, repeat(title, 50) AS blurb FROM books) SELECT max(x.id + y.id) FROM c x, c y";
  const written = async (options) => (await run(sql, options)).profile.producers[0].bytesWritten;
  expect(await fires("cte_column_pruning", sql)).toBe(true);
  expect(await written({})).toBeLessThan((await written({ cte_column_pruning: false })) / 2);
});

test("a CTE is not stored for readers that are unused, or that run only once", async () => {
  const sql = `WITH late AS (FROM loans WHERE days > 9), total AS (SELECT count(*) AS n FROM late), idle AS (FROM late)
    SELECT x.n + y.n + z.n FROM total x, total y, total z`;
  const { planned, stats } = await run(sql);
  expect(planned.explanation.ctes.map((cte) => cte.decision)).toEqual(["inlined", "materialized", "unused"]);
  expect(stats.rowsScanned).toBe(2000);
});
