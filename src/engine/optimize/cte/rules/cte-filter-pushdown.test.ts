import { expect, test } from "vitest";
import { rows } from "../../../testing/sql.ts";
import { fires, library, run } from "../testing/decisions.ts";

const RULE = "cte_filter_pushdown";
const readers = (first, second, body = "SELECT id, days FROM loans") =>
  `WITH c AS MATERIALIZED (${body}) (SELECT id FROM c ${first}) UNION ALL (SELECT id FROM c ${second})`;
const filtered = readers("WHERE id < 10", "WHERE id >= 1995");

async function stored(sql, options = {}) {
  return (await run(sql, options)).profile.producers.map((producer) => producer.rows);
}

test("stores only the rows that some reader keeps, and each reader still gets its own", async () => {
  expect(await stored(filtered)).toEqual([15]);
  expect(await stored(filtered, { [RULE]: false })).toEqual([2000]);
  expect(await rows(filtered, {}, library)).toHaveLength(15);
});

test("goes on through a producer that reads another", async () => {
  const sql = "WITH a AS MATERIALIZED (FROM loans), b AS MATERIALIZED (FROM a) SELECT id FROM b WHERE id < 7";
  expect(await stored(sql)).toEqual([7, 7]);
});

test("does not fire when one reader has no filter, or only a volatile one", async () => {
  expect(await fires(RULE, readers("WHERE id < 10", ""))).toBe(false);
  expect(await fires(RULE, readers("WHERE id < 10", "WHERE random() < 0.5"))).toBe(false);
});

test("leaves the volatile part of a filter with its reader", async () => {
  expect(await stored(readers("WHERE id < 10", "WHERE id < 100 AND random() < 0.5"))).toEqual([100]);
});

test.each([
  [{ cte_policy: "postgres" }, false],
  [{ cte_policy: "duckdb" }, true],
  [{ cte_policy: "duckdb", disabled_optimizers: "cte_filter_pusher" }, false],
  [{ cte_policy: "datafusion" }, true],
  [{ cte_policy: "spark" }, true],
  [{ cte_policy: "mysql" }, false],
  [{ cte_policy: "sqlite" }, false],
  [{ cte_policy: "starrocks" }, true],
  [{ cte_policy: "presto", cte_materialization_strategy: "ALL" }, true],
  [
    { cte_policy: "presto", cte_materialization_strategy: "ALL", cte_filter_and_projection_pushdown_enabled: false },
    false,
  ],
])("follows the engine: %j", async (options, expected) => {
  expect(await fires(RULE, filtered, options)).toBe(expected);
});

test.each([
  ["mysql", "", 3],
  ["mysql", "MATERIALIZED", 3],
  ["sqlite", "", 3],
  ["sqlite", "MATERIALIZED", 13],
])("under %s, a body marked '%s' with one reader stores %i rows", async (cte_policy, directive, expected) => {
  const sql = `WITH c AS ${directive} (SELECT DISTINCT days FROM loans)
    SELECT id, days FROM books LEFT JOIN c ON days = shelf AND days < 3`;
  expect(await stored(sql, { cte_policy })).toEqual([expected]);
});

test("spares a volatile body under datafusion", async () => {
  const sql = readers("WHERE id < 10", "WHERE id > 20", "SELECT id, random() FROM loans");
  expect(await fires(RULE, sql, { cte_policy: "datafusion" })).toBe(false);
});

test("under starrocks, pushes the largest limit unless a filter is below one", async () => {
  expect(await stored(readers("LIMIT 3", "LIMIT 4 OFFSET 5"), { cte_policy: "starrocks" })).toEqual([9]);
  expect(await fires(RULE, readers("LIMIT 3", "WHERE id > 50 LIMIT 4"), { cte_policy: "starrocks" })).toBe(false);
});

test("does not let the OR double all the way down a chain", async () => {
  const links = Array.from(
    { length: 30 },
    (_, i) => `c${i + 1} AS (FROM c${i} WHERE days > ${i} UNION ALL FROM c${i} WHERE days <= ${i})`,
  );
  expect(await rows(`WITH c0 AS (FROM loans), ${links} SELECT count(*) FROM c30`, {}, library)).toEqual([["2000"]]);
});
