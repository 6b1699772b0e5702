import { expect, test } from "vitest";
import { rows } from "../../../testing/sql.ts";
import { fires, library, nodesOf, planOf } from "../testing/decisions.ts";

const RULE = "cte_column_pruning";
const narrow = "WITH c AS MATERIALIZED (FROM loans) SELECT max(days) FROM c UNION ALL SELECT max(reader) FROM c";

async function scanned(sql, options = {}) {
  const scan = nodesOf((await planOf(sql, options)).logical).find((node) => node.table);
  return scan.columns.map((column) => column.name.split(".").at(-1));
}

test("stores the union of the readers' columns", async () => {
  expect(await scanned(narrow)).toEqual(["reader", "days"]);
  expect(await rows(narrow, {}, library)).toEqual([["12"], ["39"]]);
  expect(await scanned(narrow, { [RULE]: false })).toHaveLength(4);
});

test("goes on through a producer that reads another", async () => {
  expect(await scanned("WITH a AS MATERIALIZED (FROM loans), b AS MATERIALIZED (FROM a) SELECT book FROM b")).toEqual([
    "book",
  ]);
});

test("keeps the rows of a body whose columns nobody reads", async () => {
  const sql = "WITH c AS MATERIALIZED (SELECT DISTINCT reader, days FROM loans) SELECT count(*) FROM c";
  expect(await rows(sql, {}, library)).toEqual([["520"]]);
});

test("does not fire when every column is read, or for engines that store them all", async () => {
  expect(await fires(RULE, "WITH c AS MATERIALIZED (FROM loans) FROM c")).toBe(false);
  for (const cte_policy of ["postgres", "duckdb", "datafusion"])
    expect(await fires(RULE, narrow, { cte_policy })).toBe(false);
});
