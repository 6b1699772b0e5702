import { expect, test } from "vitest";
import { Catalog } from "../catalog/catalog.ts";
import { runScript } from "../session/script.ts";

const { catalog: own } = await runScript(
  Catalog.empty,
  "CREATE TABLE orders (id INT, customer_id INT, total INT); CREATE TABLE customers (id INT, name TEXT)",
);
const samples = own.mapTables((table) => ({ ...table, sample: true }));
const run = (sql, catalog = samples) => runScript(catalog, sql, { infer_tables: true });

test.each([
  ["SELECT total FROM orders", undefined],
  ["SELECT order_date, totl FROM orders", ["orders"]],
  ["WITH o AS (SELECT * FROM orders) SELECT o.status, c.name FROM o JOIN customers c ON c.id = o.user_id", ["orders"]],
  ["SELECT first_name, order_date FROM orders, customers", ["orders", "customers"]],
  ["SELECT region FROM customer", ["customer"]],
  ["SELECT total, amount FROM orders JOIN payments USING (id)", ["payments"]],
])("beside sample tables, %s makes up %j", async (sql, names) => {
  expect((await run(sql)).inference?.tables.map(({ name }) => name)).toEqual(names);
});

test("the warning says why a sample table was not used", async () => {
  const { inference } = await run("SELECT order_date FROM orders");
  expect(inference.warnings[0].message).toContain("the sample data lacks in orders");
});

test("a typing error stays one", async () => {
  await expect(run("SELECT totl FROM orders")).rejects.toThrow('Did you mean "total"?');
  await expect(run("SELECT total FROM ordrs")).rejects.toThrow('Did you mean "orders"?');
});

test("a user's own table is never replaced", async () => {
  await expect(run("SELECT order_date FROM orders", own)).rejects.toThrow('Column "order_date" does not exist');
});
