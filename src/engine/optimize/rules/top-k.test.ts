import { expect, it } from "vitest";
import { checksOf } from "../testing/plans.ts";

const { fires, spares } = checksOf("top_k");

it("merges a sort and a limit", async () => {
  expect(await fires("SELECT x FROM a ORDER BY x DESC LIMIT 2 OFFSET 1")).toMatchInlineSnapshot(`
    "TopK 2 offset 1 by a.x DESC
      Scan a"
  `);
});

it.each([
  ["an OFFSET alone", "SELECT x FROM a ORDER BY x OFFSET 1"],
  ["a limit without a sort", "SELECT x FROM a LIMIT 1"],
])("leaves alone %s", (_, sql) => spares(sql));
