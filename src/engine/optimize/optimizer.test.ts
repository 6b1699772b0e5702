import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { rules } from "./rules/index.ts";
import { planned, sortedRows, trace } from "./testing/plans.ts";

it("has each rule in docs/optimizer.md, in the order in which they run", () => {
  const page = readFileSync(new URL("../../../docs/optimizer.md", import.meta.url), "utf8");
  const listed = [...page.matchAll(/^\| `(\w+)` +\| (.+?) +\|/gm)].map(([, name, summary]) => ({ name, summary }));
  expect(listed).toEqual(rules.map(({ name, summary }) => ({ name, summary })));
});

const BUSY = `
  WITH c AS MATERIALIZED (FROM goods), v AS (SELECT x AS m FROM a UNION ALL SELECT NULL FROM b UNION ALL SELECT 1 WHERE false)
  SELECT town + 1, sum(price) FROM shops, c, sales
  WHERE shop = shops.id AND good = c.id AND kind < 2 + 3 AND price < (SELECT sum(m) FROM v) AND town IN (SELECT k FROM a WHERE x = 10)
  GROUP BY ROLLUP (town) ORDER BY 2, 1 LIMIT 3`;

it.each(rules.map(({ name }) => name))("gives the same rows, and no such step, with %s off", async (name) => {
  expect(await trace(BUSY, { [name]: false })).not.toContain(name);
  expect(await sortedRows(BUSY, { [name]: false })).toEqual(await sortedRows(BUSY));
});

it("lists only the steps that change the plan", async () => {
  const { written, steps } = (await planned(BUSY)).explanation;
  const plans = [written, ...steps.map((step) => step.plan)].map((plan) => JSON.stringify(plan));
  expect(steps.length).toBeGreaterThan(8);
  expect(new Set(plans).size).toBe(plans.length);
});

function list(count: number, item: (i: number) => string, separator = ", "): string {
  return Array.from({ length: count }, (_, i) => item(i)).join(separator);
}

function chain(length: number, link: (previous: string, i: number) => string): string {
  const links = list(length, (i) => `c${i + 1} AS (${link(`c${i}`, i)})`);
  return `WITH c0 AS (FROM shops), ${links} SELECT sum(town) FROM c${length}`;
}

function joined(count: number, partner: (i: number) => number): string {
  return `SELECT count(*) FROM shops s0 ${list(count - 1, (i) => `JOIN shops s${i + 1} ON s${i + 1}.id = s${partner(i)}.id`, " ")}`;
}

it.each([
  ["a sum of 5,000 terms", `SELECT max(${list(5000, () => "town", " + ")}) FROM shops`, 20_000],
  [
    "the same in WHERE",
    `SELECT count(*) FROM shops JOIN goods USING (id) WHERE ${list(5000, () => "town", " + ")} > 0`,
    16,
  ],
  [
    "2,000 branches",
    `SELECT count(*) FROM (${list(2000, (i) => `SELECT id + ${i} AS n FROM shops`, " UNION ALL ")}) WHERE n = 99`,
    20,
  ],
  ["500 chained CTEs", chain(500, (last, i) => `SELECT id, town + 1 AS town FROM ${last} WHERE id <> ${i + 1}`), 500],
  [
    "30 CTEs that each read the last twice",
    chain(30, (last) => `SELECT p.id, q.town FROM ${last} p JOIN ${last} q USING (id)`),
    40,
  ],
  ["60 tables joined to one", joined(60, () => 0), 20],
  [
    "1,000 columns",
    `SELECT c999 FROM (SELECT ${list(1000, (i) => `sum(id + ${i}) AS c${i}`)} FROM shops) WHERE c0 > 0`,
    20_170,
  ],
  [
    "a list of 10,000",
    `SELECT count(*) FROM shops JOIN goods USING (id) WHERE id IN (${list(10_000, (i) => `${2 * i}`)})`,
    10,
  ],
])(
  "handles %s",
  async (_, sql, result) => {
    expect(await sortedRows(sql)).toEqual([String(result)]);
  },
  30_000,
);

it("reorders 500 tables", async () => {
  const { steps } = (await planned(joined(500, (i) => i >> 1))).optimized;
  expect(steps.map(({ rule }) => rule)).toContain("join_reordering");
}, 30_000);

it("leaves a run of 1,024 tables as it is written", async () => {
  const sql = chain(10, (last) => `SELECT p.id, q.town FROM ${last} p JOIN ${last} q USING (id)`);
  const { steps } = (await planned(sql, { cte_policy: "inline" })).optimized;
  expect(steps.map(({ rule }) => rule)).not.toContain("join_reordering");
}, 30_000);
