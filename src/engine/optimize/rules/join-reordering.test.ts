import { expect, it } from "vitest";
import { checksOf, planOf, sortedRows } from "../testing/plans.ts";

const { fires, spares } = checksOf("join_reordering");

it("joins the selective table first", async () => {
  expect(
    await fires(
      "SELECT count(*) FROM sales JOIN shops ON shop = shops.id JOIN goods ON good = goods.id WHERE kind = 3",
    ),
  ).toMatchInlineSnapshot(`
    "Aggregate count(*)
      Join sales.shop = shops.id
        Join sales.good = goods.id
          Scan sales
          Filter goods.kind = 3
            Scan goods
        Scan shops"
  `);
});

it("links tables through an equality that is only implied", async () => {
  expect(await fires("SELECT count(*) FROM sales JOIN a ON a.k = shop JOIN b ON b.k = shop")).toMatchInlineSnapshot(`
    "Aggregate count(*)
      Join sales.shop = a.k
        Scan sales
        Join a.k = b.k
          Scan a
          Scan b"
  `);
});

it("brings a scalar subquery to the one table that is compared with it", async () => {
  expect(
    await fires("SELECT count(*) FROM sales JOIN goods ON good = goods.id WHERE kind = (SELECT k FROM a WHERE x = 10)"),
  ).toMatchInlineSnapshot(`
    "Aggregate count(*)
      Join sales.good = goods.id
        Scan sales
        Join goods.kind = a.k
          Scan goods
          Single join
            Single row
            Filter a.x = 10
              Scan a"
  `);
});

it.each([
  ["two tables", "SELECT count(*) FROM shops JOIN sales ON shop = id"],
  [
    "an order that is already the best",
    "SELECT count(*) FROM sales JOIN goods ON good = goods.id JOIN shops ON shop = shops.id WHERE kind = 3",
  ],
  [
    "cross joins of single rows",
    "SELECT * FROM (SELECT min(x) FROM a), (SELECT max(y) FROM b), (SELECT count(*) FROM shops)",
  ],
  [
    "joins under a hint",
    "SELECT /*+ ORDERED */ count(*) FROM shops, goods, sales WHERE shop = shops.id AND good = goods.id",
  ],
  ["outer joins", "SELECT count(*) FROM shops LEFT JOIN sales ON shop = shops.id LEFT JOIN goods ON good = goods.id"],
])("leaves alone %s", (_, sql) => spares(sql));

it("does not take an input of three branches for a join", async () => {
  await fires(`SELECT count(*) FROM a JOIN b ON a.k < b.k
    JOIN (SELECT id FROM shops UNION ALL SELECT id FROM goods UNION ALL SELECT good FROM sales) ON y = id`);
});

it("never crosses two tables that a third one links", async () => {
  const plan = await fires(
    "SELECT count(*) FROM shops, goods, sales WHERE shop = shops.id AND good = goods.id AND town = 1 AND kind = 1",
  );
  expect(plan).not.toContain("Cross");
});

it("links all of a run that is too long to search", async () => {
  const tables = Array.from({ length: 14 }, (_, i) => `shops s${i}`).join(", ");
  const links = Array.from({ length: 13 }, (_, i) => `s${i}.id = s13.town`).join(" AND ");
  const sql = `SELECT count(*) FROM ${tables} WHERE ${links}`;
  expect(await planOf(sql)).not.toContain("Cross");
  expect(await sortedRows(sql)).toEqual(["20"]);
});
