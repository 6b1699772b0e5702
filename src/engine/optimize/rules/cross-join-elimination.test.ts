import { expect, it } from "vitest";
import { checksOf } from "../testing/plans.ts";

const { fires, spares } = checksOf("cross_join_elimination", { join_reordering: false });

const LINKS = "shop = shops.id AND good = goods.id";

it("lets the large table probe both small ones", async () => {
  expect(await fires(`SELECT * FROM shops, goods, sales WHERE ${LINKS}`)).toMatchInlineSnapshot(`
    "Join sales.good = goods.id
      Join sales.shop = shops.id
        Scan sales
        Scan shops
      Scan goods"
  `);
});

it("finds the cross join on the right, with no other rule's help", async () => {
  expect(
    await fires(`SELECT count(*) FROM sales JOIN (shops CROSS JOIN goods) ON ${LINKS}`, { filter_pushdown: false }),
  ).toMatchInlineSnapshot(`
    "Aggregate count(*)
      Join sales.good = goods.id
        Join sales.shop = shops.id
          Scan sales
          Scan shops
        Scan goods"
  `);
});

it.each([
  ["a residual condition", `SELECT count(*) FROM shops, goods, sales WHERE ${LINKS} AND price > town`],
  ["a condition between the small tables", `SELECT count(*) FROM shops, goods, sales WHERE ${LINKS} AND town < kind`],
  [
    "a null-safe equality",
    "SELECT count(*) FROM shops, goods, sales WHERE shop = shops.id AND good IS NOT DISTINCT FROM goods.id",
  ],
  ["a table without a link", "SELECT count(*) FROM shops, goods, sales WHERE shop = shops.id"],
  [
    "a table that is larger than the linking one",
    "SELECT count(*) FROM shops, sales, goods WHERE kind = shops.id AND good = goods.id",
  ],
  ["an outer join", `SELECT count(*) FROM shops CROSS JOIN goods LEFT JOIN sales ON ${LINKS}`],
  ["a join hint", `SELECT /*+ ORDERED */ count(*) FROM shops, goods, sales WHERE ${LINKS}`],
  ["an order that LIMIT picks by", `SELECT price FROM shops, goods, sales WHERE ${LINKS} LIMIT 3`],
  ["an order that an aggregate sees", `SELECT first(price) FROM shops, goods, sales WHERE ${LINKS}`],
  ["a sorted input", `SELECT price FROM (FROM shops ORDER BY town) shops, goods, sales WHERE ${LINKS}`],
])("leaves alone %s", (_, sql) => spares(sql));

it("fires below a sort, which makes the order of the join irrelevant", async () => {
  await fires(`SELECT price FROM shops, goods, sales WHERE ${LINKS} ORDER BY price LIMIT 3`);
});
