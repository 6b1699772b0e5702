import { expect, test } from "vitest";
import { textRows } from "../../../session/rows.ts";
import { runScript } from "../../../session/script.ts";
import { catalogOf, rows } from "../../../testing/sql.ts";
import { AGGREGATE, fires, library, run, twice } from "../testing/decisions.ts";
import { randomQueries, SCHEMA } from "../testing/random-queries.ts";

const RULE = "subplan_reuse";
const both = (first, second = first) => `SELECT * FROM (${first}) x JOIN (${second}) y USING (k) ORDER BY ALL`;
const fewJoined = (column) => `SELECT l.id AS k, ${column} FROM loans l JOIN books b ON b.id = l.book WHERE b.id < 4`;
const selfJoin = (column) => `SELECT p.id AS k, ${column} FROM loans p JOIN loans q ON p.days = q.id WHERE p.book < 70`;
const UNION = "SELECT reader AS k FROM loans UNION SELECT shelf FROM books";

test.each([
  ["an aggregate", both(AGGREGATE), 2000],
  ["a view", `CREATE VIEW w AS ${AGGREGATE}; SELECT k FROM w WHERE v = (SELECT max(v) FROM w) ORDER BY k`, 2000],
  [
    "a view whose uses read different measures",
    `CREATE VIEW w AS SELECT book, min(id) a, max(id) b FROM loans GROUP BY book;
     SELECT max(a) FROM w UNION ALL SELECT min(b) FROM w`,
    2000,
  ],
  [
    "a join whose uses read different columns",
    both(fewJoined("l.days"), fewJoined("b.title, l.days + 1 AS next")),
    2200,
  ],
  [
    "a self-join whose uses read different sides",
    `${selfJoin("p.reader")} UNION ALL ${selfJoin("q.reader")} ORDER BY ALL`,
    4000,
  ],
  ["a union", both(UNION), 2200],
])("runs %s once", async (_, sql, scanned) => {
  expect(await fires(RULE, sql)).toBe(true);
  expect((await run(sql)).stats.rowsScanned).toBeLessThanOrEqual(scanned);
  expect(await rows(sql, {}, library)).toEqual(await rows(sql, { [RULE]: false }, library));
});

test.each([
  ["differ in a constant", both(`${AGGREGATE}, days > 1`, `${AGGREGATE}, days > 2`)],
  ["differ in their keys", both(AGGREGATE, "SELECT book AS k, sum(days) FROM loans GROUP BY book")],
  ["are volatile", both("SELECT reader AS k, sum(random()) FROM loans GROUP BY reader")],
  ["are cheaper to repeat than to store", both("SELECT id AS k, days FROM loans WHERE days > 0")],
  ["were copied on request", `WITH c AS NOT MATERIALIZED (${AGGREGATE}) ${twice("c")}`],
  ["were copied by another policy", `SET cte_policy = 'trino'; WITH c AS (${AGGREGATE}) ${twice("c")}`],
])("leaves alone subplans that %s", async (_, sql) => {
  expect(await fires(RULE, sql)).toBe(false);
});

test("keeps nothing from one query to the next", async () => {
  const total = `SELECT sum(x.v + y.v) FROM (${AGGREGATE}) x JOIN (${AGGREGATE}) y USING (k)`;
  expect(await rows(`${total}; DELETE FROM loans WHERE id <> 5; ${total}`, {}, library)).toEqual([["10"]]);
});

test("never confuses a subplan with its near twin", { timeout: 600_000 }, async () => {
  const catalog = await catalogOf(SCHEMA);
  const edits = [
    ["x.k, y.v", "y.k, x.v"],
    ["max(v)", "min(v)"],
    ["LEFT JOIN", "JOIN"],
    ["> 2", "> 5"],
    ["UNION ALL", "UNION"],
    ["", ""],
  ];
  let shared = 0;
  for (const [i, query] of randomQueries(Number(process.env.CTE_QUERIES ?? 40), 4).entries()) {
    const twin = query.replace(...edits[i % edits.length]);
    const sql = `SELECT count(*), sum(v) FROM (${query}) WHERE k > 1 UNION ALL SELECT sum(k), sum(k * v) FROM (${twin})`;
    const reused = await runScript(catalog, sql);
    shared += Number(reused.planned.explanation.steps.some((step) => step.rule === RULE));
    expect(textRows(reused.rows), sql).toEqual(await rows(sql, { [RULE]: false }, catalog));
  }
  expect(shared).toBeGreaterThan(5);
});

test("does not take two empty inputs for the same one", async () => {
  const sql = `SELECT (SELECT max(title) FROM books WHERE false), (SELECT min(id) + max(days) FROM loans WHERE false)`;
  expect(await fires(RULE, sql)).toBe(false);
  expect(await rows(sql, {}, library)).toEqual([[null, null]]);
});
