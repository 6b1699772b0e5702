import { expect, test } from "vitest";
import { planScript, runScript } from "../../../session/script.ts";
import { value } from "../../../testing/sql.ts";
import { CteHistory } from "../index.ts";
import {
  AGGREGATE,
  decisions,
  doublingChain,
  FILTER,
  JOIN,
  library,
  nodesOf,
  planOf,
  RANDOM,
  reason,
  twice,
} from "../testing/decisions.ts";

const selective = `WITH c AS (SELECT p.id AS k, q.id AS v FROM loans p JOIN loans q ON q.reader = p.reader)
  SELECT v FROM c WHERE k = 7 UNION ALL SELECT k FROM c WHERE v = 9`;

test("stores an aggregate that is read twice, and says why", async () => {
  const sql = `WITH c AS (${AGGREGATE}) ${twice("c")}`;
  expect(await decisions(sql)).toBe("c materialized");
  expect(await reason(sql)).toMatch(/^Read twice and its body aggregates/);
});

test("inlines what is read once, and a bare table", async () => {
  expect(await decisions(`WITH c AS (${AGGREGATE}) FROM c`)).toBe("c inlined");
  expect(await decisions(`WITH c AS (SELECT id AS k, days AS v FROM loans) ${twice("c")}`)).toBe("c inlined");
});

test("counts the pushdown that storing would lose", async () => {
  expect(await decisions(selective)).toBe("c inlined");
  expect(await decisions(selective, { filter_pushdown: false })).toBe("c materialized");
});

test.each([
  ["read twice", `WITH c AS (${RANDOM}) SELECT count(*) FROM c x JOIN c y USING (k, v)`],
  [
    "read through a reader",
    `WITH c AS (${RANDOM}), d AS NOT MATERIALIZED (FROM c) SELECT count(*) FROM d x JOIN d y USING (k, v)`,
  ],
  ["nested in its reader", `WITH d AS (WITH c AS (${RANDOM}) FROM c) SELECT count(*) FROM d x JOIN d y USING (k, v)`],
  ["hidden in a view", `CREATE VIEW w AS ${RANDOM}; WITH d AS (FROM w) SELECT count(*) FROM d x JOIN d y USING (k, v)`],
])("runs a volatile CTE once when it is %s", async (_, sql) => {
  expect(await value(sql, {}, library)).toBe("200");
});

test("runs a volatile CTE once for all rounds of a recursion", async () => {
  const sql = `WITH RECURSIVE c AS (SELECT random() AS x),
    r AS (SELECT 0 AS n, NULL::DOUBLE AS x UNION ALL SELECT n + 1, c.x FROM r, c WHERE n < 5) SELECT count(DISTINCT x) FROM r`;
  expect(await value(sql)).toBe("1");
});

test("stores a body with a LIMIT, so that its readers agree on the rows", async () => {
  expect(await reason(`WITH c AS (${FILTER} LIMIT 9) ${twice("c")}`)).toContain("LIMIT");
});

test("keeps a doubling chain linear", async () => {
  expect(nodesOf((await planOf(doublingChain(30))).logical).length).toBeLessThan(600);
  expect(await value(doublingChain(30))).toBe(String(2 ** 30));
});

/** Plans the statement, and records a made-up run of that plan. */
async function measure(history, sql, options, executeMs, producers = []) {
  const { planned } = await planScript(library, sql, options, { history });
  planned.optimized.record({ executeMs, producers });
  return planned.explanation.ctes[0];
}

test("with use_history, a choice that measured slower is not made again", async () => {
  const history = new CteHistory();
  const sql = `WITH c AS (${AGGREGATE}) ${twice("c")}`;
  await measure(history, sql.replace("c AS", "c AS NOT MATERIALIZED"), {}, 5);
  expect((await measure(history, sql, { use_history: true }, 50)).decision).toBe("materialized");
  expect((await measure(history, sql, { use_history: true }, 5)).reason).toContain("inlining it was faster");
  expect((await measure(history, sql, {}, 50)).decision).toBe("materialized");
  expect((await measure(history, `${sql} WHERE x.k > 0`, { use_history: true }, 50)).decision).toBe("materialized");
});

test("with use_history, a difference within noise changes nothing", async () => {
  const history = new CteHistory();
  const sql = `WITH c AS (${AGGREGATE}) ${twice("c")}`;
  await measure(history, sql, { cte_policy: "inline" }, 49);
  await measure(history, sql, {}, 50);
  expect((await measure(history, sql, { use_history: true }, 50)).decision).toBe("materialized");
});

test("with use_history, measured rows replace the estimate of a producer", async () => {
  const history = new CteHistory();
  const sql = `WITH c AS MATERIALIZED (${JOIN} WHERE l.id + l.days < b.shelf) ${twice("c")}`;
  const [{ rows }] = (await runScript(library, sql, {}, { history })).profile.producers;
  const estimate = async (options) => {
    const { planned } = await planScript(library, sql, options, { history });
    return nodesOf(planned.explanation.logical).find((node) => node.cteRole === "reader").estimatedRows;
  };
  expect(await estimate({})).toBeGreaterThan(10 * rows);
  expect(await estimate({ use_history: true })).toBeCloseTo(rows);
});
