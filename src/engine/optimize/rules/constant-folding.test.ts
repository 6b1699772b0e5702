import { expect, it } from "vitest";
import { checksOf } from "../testing/plans.ts";

const { fires, spares } = checksOf("constant_folding");

it("computes constants and puts them on the right", async () => {
  expect(await fires("SELECT x FROM a WHERE 1 + 1 < k AND true")).toMatchInlineSnapshot(`
    "Filter a.k > 2
      Scan a"
  `);
});

it("turns equalities into a list", async () => {
  expect(await fires("SELECT x FROM a WHERE k = 1 OR k = 2")).toMatchInlineSnapshot(`
    "Filter a.k IN (1, 2)
      Scan a"
  `);
});

it("takes what all branches of an OR share out of it", async () => {
  expect(
    await fires("SELECT x FROM a, b WHERE (a.k = b.k AND x = 10) OR (a.k = b.k AND y = 3)"),
  ).toMatchInlineSnapshot(`
    "Join a.k = b.k AND (a.x = 10 OR b.y = 3)
      Scan a
      Scan b"
  `);
});

it("drops the branches of a CASE that are never taken", async () => {
  expect(await fires("SELECT CASE WHEN 1 = 2 THEN 0 WHEN 2 = 2 THEN x ELSE 1 END AS c FROM a")).toMatchInlineSnapshot(`
    "Project c
      Scan a"
  `);
});

it.each([
  ["a volatile call", "SELECT random() AS r"],
  ["what fails, since no row may get there", "SELECT CASE WHEN k > 9 THEN 'x'::INTEGER ELSE k END FROM a"],
  ["a condition that is already simple", "SELECT x FROM a WHERE k > 1"],
])("leaves alone %s", (_, sql) => spares(sql));
