import { describe, expect, it } from "vitest";
import { Catalog } from "../../catalog/catalog.ts";
import { planScript } from "../../session/script.ts";
import { catalogOf, explain, value } from "../../testing/sql.ts";
import { walkPlan } from "../node-tree.ts";
import { estimateRows } from "./index.ts";

const catalog = await catalogOf(`
  CREATE TABLE days AS SELECT i::INTEGER AS id, (i // 100)::INTEGER AS season FROM range(5000) r(i);
  CREATE TABLE people AS
    SELECT i::INTEGER AS id, (i % 23)::INTEGER AS town, 'name ' || i AS name, nullif(i % 4, 0) AS rank FROM range(20000) r(i);
  CREATE TABLE skewed AS SELECT CASE WHEN i % 10 = 0 THEN i * 1000 ELSE i END AS n FROM range(3000) r(i);
  CREATE TABLE hits AS SELECT TIMESTAMP '2024-01-01' + to_seconds(i * 500) AS seen FROM range(20000) r(i);
  CREATE TABLE visits AS
    SELECT (1000 + i % 500)::INTEGER AS day, (i % 1000 * 20)::INTEGER AS person, (i % 7)::INTEGER AS door FROM range(7000) r(i)`);

it.each([
  ["an equality", "FROM people WHERE town = 3"],
  ["both ends of a range", "FROM people WHERE id >= 5000 AND id < 5200"],
  ["a range into which the values crowd", "FROM skewed WHERE n < 5000"],
  ["a list", "FROM people WHERE town IN (1, 2, 3)"],
  ["an OR", "FROM people WHERE town = 1 OR id < 2000"],
  ["NULLs", "FROM people WHERE rank IS NULL"],
  ["a pattern, from a sample", "FROM people WHERE name LIKE 'name 1%'"],
  ["groups", "SELECT town, count(*) FROM people GROUP BY town"],
  ["groups that a key of the table decides", "SELECT DISTINCT id, season FROM days, range(9)"],
  ["groups by a function with few results", "SELECT count(*) FROM people GROUP BY id // 4000"],
  ["groups by a remainder", "SELECT count(*) FROM people GROUP BY id % 300"],
  ["groups by a quotient", "SELECT count(*) FROM people GROUP BY id // 50"],
  ["groups by the day", "SELECT count(*) FROM hits GROUP BY seen::DATE"],
  ["groups by the hour's label", "SELECT count(*) FROM hits GROUP BY upper(strftime(seen, '%d %b %H'))"],
  ["a series of timestamps", "FROM range(TIMESTAMP '2024-01-01', TIMESTAMP '2025-01-01', INTERVAL 6 HOUR)"],
  [
    "a join of a calendar",
    "FROM generate_series(DATE '2024-01-01', DATE '2024-05-01', INTERVAL 1 DAY) g(d) JOIN hits ON date_trunc('day', seen) = d",
  ],
  ["grouping sets", "SELECT count(*) FROM visits GROUP BY CUBE (day, door)"],
  ["a join on a foreign key", "FROM visits JOIN people ON id = person"],
  ["a filter on a table that the foreign keys spread over", "FROM visits JOIN people ON id = person WHERE town = 3"],
  ["a filter on a table of which they cover a narrow range", "FROM visits JOIN days ON id = day WHERE season = 12"],
  ["the keys that a join leaves", "SELECT DISTINCT person FROM visits JOIN people ON id = person WHERE town = 3"],
  ["a semi join", "FROM people WHERE id IN (SELECT person FROM visits)"],
  ["the padding of an outer join", "FROM people LEFT JOIN days USING (id) WHERE season IS NULL"],
  ["a reader of a CTE", "WITH c AS MATERIALIZED (FROM people WHERE id < 4600) FROM c WHERE town = 1"],
  ["a limit", "FROM people LIMIT 500 OFFSET 19900"],
])("is within a factor of two for %s", async (_, sql) => {
  const { estimatedRows } = (await explain(sql, {}, catalog)).logical;
  const actual = Number(await value(`SELECT count(*) FROM (${sql})`, {}, catalog));
  expect(estimatedRows / actual).toBeGreaterThan(0.5);
  expect(estimatedRows / actual).toBeLessThan(2);
});

const skew = await catalogOf(`
  CREATE TABLE users AS SELECT i::INTEGER AS id, (100000 // (i + 1))::INTEGER AS fame, 'u' || i AS login FROM range(20000) r(i);
  CREATE TABLE posts AS
    SELECT i::INTEGER AS id, floor(20000 * pow(i * 7919 % 60000 / 60000, 4))::INTEGER AS author,
           CASE WHEN i % 20 = 0 THEN if(i % 40 = 0, 'open', 'void') ELSE 'paid' END AS status,
           (i * 31 % 1000)::INTEGER AS score, (i * 31 % 1000 // 10)::INTEGER AS grade, DATE '2020-01-01' + (i // 50)::INTEGER AS day
    FROM range(60000) r(i);
  CREATE TABLE badges AS
    SELECT floor(20000 * pow(i * 613 % 30000 / 30000, 3))::INTEGER AS owner, 'u' || owner AS login FROM range(30000) r(i)`);

async function qError(sql, tables = skew) {
  const { estimatedRows } = (await explain(sql, {}, tables)).logical;
  const actual = Number(await value(`SELECT count(*) FROM (${sql})`, {}, tables));
  return Math.max(estimatedRows / actual, actual / estimatedRows);
}

it.each([
  ["a frequent value", "FROM posts WHERE status = 'paid'"],
  ["a rare value", "FROM posts WHERE status = 'void'"],
  ["all but one value", "FROM posts WHERE status <> 'paid'"],
  ["a list with a value that no row has", "FROM posts WHERE status IN ('open', 'lost')"],
  ["a narrow range", "FROM posts WHERE score > 10 AND score <= 12"],
  ["dates against a timestamp", "FROM posts WHERE day < TIMESTAMP '2020-01-09 12:00:00'"],
  ["whole numbers against a fraction", "FROM posts WHERE score < 2.5"],
])("is exact for %s", async (_, sql) => {
  expect(await qError(sql)).toBeCloseTo(1, 6);
});

it.each([
  ["columns that depend on each other", "FROM posts WHERE score < 100 AND grade < 10"],
  ["a filter that picks the heavy keys", "FROM posts JOIN users ON users.id = author WHERE fame > 500"],
  ["a filter that drops them", "FROM posts JOIN users ON users.id = author WHERE fame < 10"],
  ["keys that are heavy on both sides", "FROM posts JOIN badges ON owner = author"],
  ["three tables", "FROM posts, badges, users WHERE owner = users.id AND author = users.id AND fame < 2000"],
  ["keys of text", "FROM badges JOIN users USING (login) WHERE fame > 500"],
  ["a condition on two tables", "FROM posts JOIN users ON users.id = author AND (score < 100 OR fame > 5000)"],
  ["keys that depend on each other", "SELECT DISTINCT grade, score FROM posts"],
  [
    "one group, however many rows it had",
    "FROM (SELECT DISTINCT ON (score) score, random() FROM posts LIMIT 5000) WHERE score = 7",
  ],
  ["the first rows of each partition", "FROM posts QUALIFY row_number() OVER (PARTITION BY score) <= 3"],
  ["a part of a series", "FROM range(10000) r(i) WHERE i < 500"],
])("is within a quarter for %s", async (_, sql) => {
  expect(await qError(sql)).toBeLessThan(1.25);
});

it("survives a condition that fails on the sample", async () => {
  expect((await explain("FROM users WHERE login::INTEGER > 0", {}, skew)).logical.estimatedRows).toBe(6000);
});

it("keeps a reader's estimate in a copy of the reader", async () => {
  const { planned } = await planScript(skew, "WITH c AS MATERIALIZED (FROM posts) FROM c");
  const readers = [];
  walkPlan(planned.optimized.query.plan, (node) => {
    if (node.kind === "cteScan") readers.push(node);
  });
  expect(estimateRows({ ...readers[0] })).toBe(60000);
});

describe.each([
  ["no rows", ""],
  [
    "a few rows",
    "INSERT INTO customers SELECT i, 'a' FROM range(50) r(i); INSERT INTO orders SELECT i, i, 'a' FROM range(50) r(i)",
  ],
])("at assumed sizes, with %s", async (_, rows) => {
  const sizes = { orders: 45e6, customers: 2e6 };
  const tables = (
    await catalogOf(`
      CREATE TABLE customers (number INTEGER, region VARCHAR);
      CREATE TABLE orders (id INTEGER, customer INTEGER, status VARCHAR); ${rows}`)
  ).mapTables((table) => ({
    ...table,
    assumed: { rows: sizes[table.name], distinct: table.name === "orders" ? { 2: 5 } : { 1: 10 } },
  }));

  it.each([
    ["FROM orders JOIN customers ON number = customer", 45e6],
    ["FROM orders JOIN customers ON number = customer WHERE region = 'a'", 4.5e6],
    ["FROM orders LEFT JOIN customers ON number = customer", 45e6],
    ["FROM orders WHERE status = 'b'", 9e6],
    ["FROM orders WHERE id = 7", 1],
    ["FROM orders WHERE customer IN (SELECT number FROM customers)", 45e6],
    ["SELECT status, count(*) FROM orders GROUP BY status", 5],
  ])("%s", async (sql, expected) => {
    expect((await explain(sql, {}, tables)).logical.estimatedRows).toBeCloseTo(expected, 0);
  });
});

it("does not take the few keys of made-up rows for those of a table of the assumed size", async () => {
  const sizes = { orders: 45e6, customers: 2e6 };
  const assume = (table) => ({ ...table, assumed: { rows: sizes[table.name] } });
  const rowsOf = async (sql) =>
    (await planScript(Catalog.empty, sql, { infer_tables: true }, { assume })).planned.explanation.logical
      .estimatedRows;
  expect(await rowsOf("SELECT 1 FROM orders o JOIN customers c ON c.id = o.customer_id")).toBeCloseTo(45e6, 0);
  expect(await rowsOf("SELECT 1 FROM orders o JOIN customers c ON c.customer_id = o.customer_id")).toBeCloseTo(45e6, 0);
  expect(await rowsOf("SELECT customer_id, count(*) FROM orders GROUP BY 1")).toBeGreaterThan(1e6);
});
