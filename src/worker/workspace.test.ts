import "fake-indexeddb/auto";
import { expect, test } from "vitest";
import { MADE_UP } from "../data/datasets.ts";
import { textRows } from "../engine/session/rows.ts";
import { DEFAULT_DATA } from "../share/scenario.ts";
import { versionOne } from "../share/testing/version-one.ts";
import { storeFile } from "../storage/stored-files.ts";
import { runCalls } from "./run-calls.ts";
import { planScenario, runScenario } from "./workspace.ts";

const scenario = (sql, data = {}) => ({ sql, options: {}, data: { ...DEFAULT_DATA, ...data } });
const rows = async (sql, data) => textRows((await runScenario(scenario(sql, data))).rows);
const estimate = async (sql, data) =>
  (await planScenario(scenario(sql, data))).planned.explanation.logical.estimatedRows;
const origins = async (sql, data) =>
  (await runCalls.plan(new AbortController(), scenario(sql, data))).tables.map((it) => `${it.name}: ${it.origin}`);

async function imported(table, text) {
  const file = { id: table, table, fileName: `${table}.csv`, columns: [{ name: "id", type: "BIGINT" }], rowCount: 2 };
  await storeFile({ ...file, bytes: new Blob([text]), options: {} });
  return file;
}

test("counts set by hand reach sample, created and made-up tables, and change no result", async () => {
  const sizes = ["orders", "t", "unknown_table"].map((table) => ({ table, count: 6e9 }));
  for (const sql of ["FROM orders", "CREATE TABLE t AS SELECT 1 AS a; FROM t"]) {
    expect(await estimate(sql, { sizes })).toBe(6e9);
  }
  expect(await estimate("SELECT a FROM unknown_table", { sizes, dataset: MADE_UP })).toBe(6e9);
  expect(await rows("SELECT count(*) FROM orders", { sizes })).toEqual([["5000"]]);
});

test.each([
  ["CREATE TEMP TABLE t AS FROM orders; FROM t", true],
  ["SELECT 1; SELECT 2", true],
  ["CREATE TABLE t (a INT); INSERT INTO t VALUES (1); CREATE VIEW v AS FROM t; FROM v", false],
  ["FROM orders", false],
])("whether the plans of %s leave out earlier queries", async (sql, expected) => {
  const reports = [];
  const job = { signal: new AbortController().signal, report: (event) => reports.push(event) };
  await runCalls.run(job, scenario(sql));
  expect(reports.find(({ plans }) => plans).plans.followsQueries).toBe(expected);
  expect((await runCalls.plan(job, scenario(sql))).followsQueries).toBe(expected);
});

test("a stored file is read with the answers given at its import", async () => {
  await storeFile(versionOne.file);
  expect(await rows("FROM visits", { files: [versionOne.file] })).toEqual([["2024-02-01"]]);
});

test("a file that is gone fails only the queries that name it", async () => {
  const files = [{ ...versionOne.file, id: "gone" }];
  expect(await rows("SELECT 1", { files })).toEqual([["1"]]);
  await expect(rows("FROM visits", { files })).rejects.toThrow(/removed or replaced/);
});

test("a table that is only described plans at its size, whatever its types", async () => {
  const types = ["DECIMAL(15,2)", "character varying(20)", "NUMERIC(76,38)", "ARRAY<INT64>", ""];
  const files = [{ table: "big", rowCount: 1e7, columns: types.map((type, i) => ({ name: `c${i}`, type })) }];
  expect(await estimate("FROM big", { files })).toBe(1e7);
  expect(await rows("SELECT count(c0), max(c1) FROM big", { files })).toEqual([["0", null]]);
});

test("the smallest scale that a link can ask for still gives tables", async () => {
  expect(await rows("SELECT count(*) FROM region", { dataset: { name: "tpch", scale: 1e-300 } })).toEqual([["5"]]);
});

test.each([
  ["SELECT cust_id FROM orders", "cust_id"],
  ["SELECT sum(qty) FROM order_items", "qty"],
  ['FROM orders WHERE status = "delivered"', '"delivered"'],
  ["WITH per_channel AS (FROM orders) FROM per_chanel", "per_chanel"],
  ["FROM orders JOIN shipments USING (id)", "shipments"],
  ["FROM 'services.csv'", "'services.csv'"],
])("beside a sample, %s is an error at %s", async (sql, place) => {
  const { span } = await rows(sql).catch((error) => error);
  expect(sql.slice(span.start, span.end)).toBe(place);
});

test("a name means the script's own table, then the file, then the sample's", async () => {
  const files = [await imported("orders", "id\n1\n2\n")];
  const count = "SELECT count(*) FROM orders";
  expect(await rows(count)).toEqual([["5000"]]);
  expect(await rows(count, { files })).toEqual([["2"]]);
  expect(await rows("SELECT count(*) FROM 'orders.csv'", { files })).toEqual([["2"]]);
  for (const data of [{}, { files }]) {
    expect(
      await rows(`CREATE TABLE IF NOT EXISTS orders (a INT); INSERT INTO orders VALUES (7); ${count}`, data),
    ).toEqual([["1"]]);
    expect(await rows(`CREATE VIEW orders AS SELECT 1; ${count}`, data)).toEqual([["1"]]);
    expect(await rows(`CREATE TABLE orders AS FROM orders WHERE id = 2; ${count}`, data)).toEqual([["1"]]);
  }
});

test("the name of a removed file does not pass to the sample", async () => {
  const files = [{ ...(await imported("orders", "id\n1\n")), id: undefined, source: "removed" }];
  await expect(rows("FROM orders", { files })).rejects.toThrow('Table "orders" does not exist');
  await expect(rows("FROM 'orders.csv'", { files })).rejects.toThrow("has been removed");
});

test("each table that a query reads is listed with its origin", async () => {
  const columns = [{ name: "id", type: "INTEGER" }];
  const files = [
    await imported("mine", "id\n1\n"),
    { table: "model", source: "catalog", columns, rowCount: 9 },
    { table: "theirs", columns, rowCount: 9 },
  ];
  const sql = "CREATE TABLE own AS SELECT id FROM orders; SELECT 1 FROM own, mine, model WHERE EXISTS (FROM theirs)";
  const others = ["mine: file", "model: catalog", "own: script", "theirs: link"];
  expect((await origins(sql, { files })).sort()).toEqual([...others, "orders: sample"].sort());
  expect((await origins(sql, { files, dataset: MADE_UP })).sort()).toEqual([...others, "orders: made up"].sort());
});

test("the options that the script sets are told apart from the page's", async () => {
  const sql = "SET filter_pushdown = false; SET top_k = false; RESET top_k; SET work_mem = '1GB'; SELECT 1";
  expect((await runCalls.plan(new AbortController(), scenario(sql))).scriptOptions).toEqual({ filter_pushdown: false });
});

test("made-up tables outlast a toggle of the optimizer, but no change of what they depend on", async () => {
  const given = scenario("SELECT a, {{ var('b', 'b') }} FROM unknown_table WHERE a > 3", { dataset: MADE_UP });
  const tableUnder = async (options, changes = {}) =>
    (await planScenario({ ...given, options, ...changes })).inference.tables[0];
  const first = await tableUnder({});
  expect(await tableUnder({ cte_policy: "inline", filter_pushdown: false })).toBe(first);
  expect(await tableUnder({ timezone: "Europe/Berlin" })).not.toBe(first);
  expect((await tableUnder({ vars: "{b: c}" })).columns.map(({ name }) => name)).toEqual(["a", "c"]);
  const files = [await imported("unknown_table", "a,b\n4,5\n")];
  expect((await planScenario({ ...given, data: { ...given.data, files } })).inference).toBeUndefined();
});
