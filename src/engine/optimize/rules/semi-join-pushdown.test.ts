import { expect, it } from "vitest";
import { checksOf } from "../testing/plans.ts";

const { fires, spares } = checksOf("semi_join_pushdown");

it("tests the one table before it is joined", async () => {
  expect(
    await fires("SELECT count(*) FROM sales JOIN goods ON good = goods.id WHERE kind IN (SELECT k FROM b)"),
  ).toMatchInlineSnapshot(`
    "Aggregate count(*)
      Join sales.good = goods.id
        Scan sales
        Semi join goods.kind = b.k
          Scan goods
          Scan b"
  `);
});

it.each([
  [
    "a test that keeps most rows",
    "SELECT count(*) FROM sales JOIN goods ON good = goods.id WHERE good IN (SELECT id FROM goods)",
  ],
  [
    "a test of both tables",
    "SELECT count(*) FROM sales JOIN goods ON good = goods.id WHERE kind + shop IN (SELECT k FROM b)",
  ],
  [
    "a test that the join may be guarding",
    "SELECT count(*) FROM a JOIN shops ON k = id WHERE s::INTEGER IN (SELECT k FROM b)",
  ],
])("leaves alone %s", (_, sql) => spares(sql));
