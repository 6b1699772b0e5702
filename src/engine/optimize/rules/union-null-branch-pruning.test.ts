import { describe, expect, it } from "vitest";
import { checksOf, NO_RULES } from "../testing/plans.ts";

const { fires, spares } = checksOf("union_null_branch_pruning");

const PADDED = `(SELECT k, sum(x) AS m, NULL::INTEGER AS n FROM a GROUP BY k
  UNION ALL SELECT k, NULL::INTEGER, sum(y) FROM b GROUP BY k)`;

it("drops the branch that pads with NULL", async () => {
  expect(await fires(`SELECT sum(m) FROM ${PADDED}`)).toMatchInlineSnapshot(`
    "Aggregate sum(m)
      Project m
        Aggregate by a.k
          Scan a"
  `);
});

it("drops the arguments of COUNT that cannot be NULL in what is left", async () => {
  expect(await fires(`SELECT count(k, n), count(n) FROM ${PADDED}`)).toMatchInlineSnapshot(`
    "Aggregate count(k), count(*)
      Project k, n
        Aggregate by b.k
          Scan b"
  `);
});

it("keeps one branch when all are NULL", async () => {
  expect(await fires(`SELECT count(m, n) FROM ${PADDED}`)).toMatchInlineSnapshot(`
    "Aggregate count(m, n)
      Project m, n
        Project NULL AS n
          Aggregate by a.k
            Scan a"
  `);
});

it("keeps the branch for its keys under GROUP BY, without its own grouping", async () => {
  expect(await fires(`SELECT k, sum(m) FROM ${PADDED} GROUP BY ROLLUP (k)`)).toMatchInlineSnapshot(`
    "Aggregate by k
      Union all 2 branches
        Aggregate by a.k
          Scan a
        Project NULL AS CAST(NULL AS INTEGER)
          Project k
            Scan b"
  `);
});

it("takes DISTINCT for a grouping", async () => {
  expect(
    await fires("SELECT k, max(m) FROM (SELECT k, x AS m FROM a UNION ALL SELECT DISTINCT k, NULL FROM b) GROUP BY k"),
  ).toMatchInlineSnapshot(`
    "Aggregate by k
      Union all 2 branches
        Scan a
        Project NULL
          Project NULL
            Scan b"
  `);
});

it.each([
  ["count(*)", `SELECT sum(m), count(*) FROM ${PADDED}`],
  ["a branch that one of the calls reads", `SELECT sum(m), sum(n) FROM ${PADDED}`],
  ["UNION without ALL", "SELECT sum(m) FROM (SELECT x AS m FROM a UNION SELECT NULL FROM b)"],
  ["padding with a constant", "SELECT sum(m) FROM (SELECT x AS m FROM a UNION ALL SELECT 0 FROM b)"],
  ["padding with a nullable column", "SELECT sum(m) FROM (SELECT x AS m FROM a UNION ALL SELECT k FROM b)"],
  ["an aggregate that is not known to ignore NULL", `SELECT any_value(m) FROM ${PADDED}`],
  ["an argument that replaces NULL", `SELECT sum(coalesce(m, 1)) FROM ${PADDED}`],
  [
    "a ROLLUP inside the branch",
    "SELECT k, sum(m) FROM (SELECT k, x AS m FROM a UNION ALL SELECT k, NULL FROM b GROUP BY ROLLUP (k)) GROUP BY k",
  ],
  [
    "DISTINCT ON inside the branch",
    "SELECT k, sum(m) FROM (SELECT k, x AS m FROM a UNION ALL SELECT DISTINCT ON (k) y, NULL FROM b) GROUP BY k",
  ],
  ["a GROUP BY without calls", `SELECT m FROM ${PADDED} GROUP BY m`],
  ["DISTINCT over the union", `SELECT DISTINCT m FROM ${PADDED}`],
  ["a limit above the union", `SELECT sum(m) FROM (SELECT m FROM ${PADDED} LIMIT 5)`],
  ["duplicates that a volatile filter would sample", `SELECT k, sum(m) FROM ${PADDED} WHERE random() < 0.5 GROUP BY k`],
  ["a materialized CTE", `WITH v AS MATERIALIZED ${PADDED} SELECT sum(m) FROM v`],
])("leaves alone %s", (_, sql) => spares(sql));

describe.each([
  ["all rules", {}],
  ["no other rule", { ...NO_RULES, union_null_branch_pruning: true }],
])("with %s, never scans the padded branch", (_, options) => {
  it.each([
    ["for every call that ignores NULL", `SELECT sum(m), sum0(m), min(m), max(m), avg(m), count(m) FROM ${PADDED}`],
    ["with DISTINCT and FILTER", `SELECT count(DISTINCT m, k), sum(m) FILTER (k > 1) FROM ${PADDED}`],
    ["through a view", `CREATE VIEW v AS ${PADDED}; SELECT sum(m) FROM v`],
    ["through inlined CTEs", `WITH v AS ${PADDED}, w AS (SELECT m AS z FROM v) SELECT sum(z) FROM w`],
    ["through casts and arithmetic", `SELECT sum(z + 1) FROM (SELECT m::DOUBLE * k AS z FROM ${PADDED})`],
    ["through a filter", `SELECT sum(m) FROM ${PADDED} WHERE k > 1`],
    ["in a nested union", `SELECT sum(m) FROM (SELECT id AS m FROM shops UNION ALL SELECT m FROM ${PADDED})`],
    ["that widened the type", "SELECT max(m) FROM (SELECT x AS m FROM a UNION ALL SELECT NULL::DOUBLE FROM b)"],
    ["that is filtered to NULL", "SELECT sum(m) FROM (SELECT x AS m FROM a UNION ALL SELECT k FROM b WHERE k IS NULL)"],
    [
      "that is a join",
      "SELECT sum(m) FROM (SELECT x AS m FROM a UNION ALL SELECT z FROM (SELECT NULL AS z FROM b), shops)",
    ],
  ])("%s", async (_, sql) => {
    expect(await fires(sql, options)).not.toContain("Scan b");
  });
});
