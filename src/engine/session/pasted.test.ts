import { expect, test } from "vitest";
import { viewNodes } from "../explain/view-tree.ts";
import { pastedScripts } from "../sql/testing/pasted.ts";
import { explain, failure, rows } from "../testing/sql.ts";

const PASTED = { infer_tables: true };

test.each(pastedScripts)("%s shows both plans and its CTEs as pasted", async (_, script) => {
  const { logical, physical, ctes } = await explain(script, PASTED);
  expect(ctes.length).toBeGreaterThan(0);
  expect(viewNodes(logical).length).toBeGreaterThan(5);
  expect(viewNodes(physical).length).toBeGreaterThan(5);
});

test("syntax that cannot run is planned with a warning, and refused by name when run", async () => {
  const script = "WITH c AS (FROM events TABLESAMPLE (10%)) SELECT kind FROM c";
  expect((await explain(script, PASTED)).warnings.map(({ code }) => code)).toContain("unsupported_syntax");
  expect(await failure(script, PASTED)).toMatchObject({
    message: "TABLESAMPLE is not supported yet",
    at: "TABLESAMPLE",
  });
});

test("a table that cannot be computed still gives its columns to the plan after it", async () => {
  const script = "CREATE TABLE a AS SELECT mystery(x) AS y, 1 AS z FROM events; SELECT z FROM a";
  expect((await explain(script, PASTED)).logical.columns).toEqual([{ name: "z", type: "INTEGER" }]);
  expect((await failure(script, PASTED)).message).toMatch(/mystery/i);
});

test("StarRocks' tables, views and hints run as written", async () => {
  const script = `CREATE TABLE \`sales\` (\`id\` int(11) NULL COMMENT "key", \`at\` datetime NOT NULL COMMENT "")
    ENGINE=OLAP DUPLICATE KEY(\`id\`) PARTITION BY date_trunc('day', at) DISTRIBUTED BY HASH(\`id\`) BUCKETS 3
    PROPERTIES ("replication_num" = "1");
    insert into sales values (7, '2025-01-02 03:04:05');
    WITH kept AS (SELECT * FROM sales WHERE RAND() < 2) [materialized] SELECT * FROM kept ORDER BY RAND()`;
  expect(await rows(script)).toEqual([["7", "2025-01-02 03:04:05"]]);
  expect((await explain(script)).ctes[0].decision).toBe("materialized");
});

test("infer_rows fills a table that the script leaves empty", async () => {
  const script = "CREATE TABLE t (a INT); SELECT count(*) > 0 FROM t";
  expect([await rows(script, PASTED), await rows(`SET infer_rows = true; ${script}`, PASTED)]).toEqual([
    [["false"]],
    [["true"]],
  ]);
});
