import { expect, test } from "vitest";
import { Catalog } from "../engine/catalog/catalog.ts";
import { rows } from "../engine/testing/sql.ts";
import { loadDataset } from "./datasets.ts";
import { textOf } from "./testing/text-of.ts";

async function catalogFor(dataset) {
  return (await loadDataset(dataset)).reduce((catalog, table) => catalog.with(table), Catalog.empty);
}

const shop = await catalogFor({ name: "shop" });
const tpch = await catalogFor({ name: "tpch", scale: 0.01 });

test.each([
  [
    "an order's total is the sum of its items",
    "FROM orders WHERE total <> (SELECT sum(quantity * unit_price) FROM order_items WHERE order_id = id)",
  ],
  [
    "nobody orders before signing up",
    "FROM orders o LEFT JOIN customers c ON c.id = customer_id WHERE NOT coalesce(signed_up <= ordered_on, false)",
  ],
  ["no two customers share a name", "SELECT name FROM customers GROUP BY name HAVING count(*) > 1"],
])("in the shop, %s", async (_, violations) => {
  expect(await rows(violations, {}, shop)).toEqual([]);
});

test.each([
  [
    "each line's part comes from one of its suppliers",
    "FROM lineitem ANTI JOIN partsupp ON l_partkey = ps_partkey AND l_suppkey = ps_suppkey",
  ],
  [
    "a part has four different suppliers",
    "SELECT ps_partkey FROM partsupp GROUP BY 1 HAVING count(DISTINCT ps_suppkey) <> 4",
  ],
  [
    "every third customer never orders",
    "FROM orders WHERE o_custkey % 3 = 0 OR o_custkey NOT IN (SELECT c_custkey FROM customer)",
  ],
  [
    "a finished order has no open line",
    "FROM orders JOIN lineitem ON l_orderkey = o_orderkey WHERE o_orderstatus = 'F' AND l_linestatus = 'O'",
  ],
])("in the TPC-H shape, %s", async (_, violations) => {
  expect(await rows(violations, {}, tpch)).toEqual([]);
});

test("a descriptor always gives the same rows", async () => {
  const again = await loadDataset({ name: "tpch", scale: 0.01 });
  expect(textOf(again[3])).toEqual(textOf(tpch.tables()[3]));
  expect(await rows("SELECT count(*) FROM orders", {}, tpch)).toEqual([["15000"]]);
});

test("generating reports progress, and can be cancelled", async () => {
  const controller = new AbortController();
  const loading = loadDataset(
    { name: "tpch", scale: 1 },
    { signal: controller.signal, onProgress: () => controller.abort() },
  );
  await expect(loading).rejects.toMatchObject({ kind: "cancelled" });
});

test("a scale past the limit is refused", async () => {
  await expect(loadDataset({ name: "tpch", scale: 1000 })).rejects.toThrow(/limit/);
});
