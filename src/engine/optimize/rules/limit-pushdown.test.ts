import { expect, it } from "vitest";
import { checksOf } from "../testing/plans.ts";

const { fires, spares } = checksOf("limit_pushdown");

it("limits before computing", async () => {
  expect(await fires("SELECT id + 1 AS n FROM shops LIMIT 2 OFFSET 1")).toMatchInlineSnapshot(`
    "Project shops.id + 1 AS n
      Limit 2 offset 1
        Scan shops"
  `);
});

it.each([
  ["a volatile select list", "SELECT random() FROM a LIMIT 2"],
  ["a limit over a filter", "SELECT * FROM a WHERE k > 1 LIMIT 2"],
])("leaves alone %s", (_, sql) => spares(sql));
