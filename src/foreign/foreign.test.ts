import { PGlite } from "@electric-sql/pglite";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { startNodeDuckDb } from "../check/duckdb/node.ts";
import { viewNodes } from "../engine/explain/view-tree.ts";
import { SqlError } from "../engine/types/errors.ts";
import { planImage } from "../ui/plan/plan-image.tsx";
import { readForeignPlan } from "./index.ts";

const TABLE = "CREATE TABLE t AS SELECT g AS a, g % 5 AS b FROM generate_series(1, 1000) s(g)";
const QUERIES = {
  shared: "WITH c AS (SELECT b, count(*) n FROM t GROUP BY b) SELECT * FROM c x JOIN c y ON x.b = y.b",
  recursive: "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 5) SELECT * FROM r",
  shadowed: `WITH c AS MATERIALIZED (SELECT a FROM t)
    SELECT * FROM c, (WITH c AS MATERIALIZED (SELECT max(a) m FROM c) SELECT m FROM c) s WHERE a = m`,
  idle: "SELECT a FROM t WHERE a > 5000 AND b = (SELECT max(b) FROM t)",
};

const output = { PostgreSQL: {}, DuckDB: {} };

beforeAll(async () => {
  const [postgres, duckDb] = [new PGlite(), await startNodeDuckDb()];
  const engines = {
    PostgreSQL: async (sql) => JSON.stringify((await postgres.query(sql)).rows[0]?.["QUERY PLAN"], null, 2),
    DuckDB: async (sql) => (await duckDb.query(sql)).values()[1]?.[0],
  };
  for (const [engine, ask] of Object.entries(engines)) {
    await ask(TABLE);
    for (const [name, sql] of Object.entries(QUERIES)) {
      output[engine][name] = await ask(`EXPLAIN (FORMAT JSON) ${sql}`);
      output[engine][`${name} analyzed`] = await ask(`EXPLAIN (ANALYZE, FORMAT JSON) ${sql}`);
    }
  }
  await Promise.all([postgres.close(), duckDb.close()]);
});

const withRole = ({ plan }, role) => viewNodes(plan).filter((view) => view.cteRole === role);

describe.each(["PostgreSQL", "DuckDB"])("real output of %s", (engine) => {
  const read = (name) => readForeignPlan(output[engine][name]);

  test("a materialized CTE has one producer, tied to its two readers", () => {
    const foreign = read("shared");
    const [producer] = withRole(foreign, "producer");
    expect(foreign).toMatchObject({
      engine,
      profile: undefined,
      ctes: [{ name: "c", materialized: true, readers: 2 }],
    });
    expect(withRole(foreign, "reader").map((view) => view.cteId)).toEqual([producer.cteId, producer.cteId]);
    expect(viewNodes(producer).at(-1).table).toBe("t");
  });

  test("ANALYZE gives actual rows", () => {
    const foreign = read("shared analyzed");
    const [producer] = withRole(foreign, "producer");
    expect([producer, viewNodes(producer).at(-1)].map((view) => foreign.profile.rows[view.id])).toEqual([5, 1000]);
  });

  test("a recursion is tied to its working table, whose rows are summed over the rounds", () => {
    const foreign = read("recursive analyzed");
    const [[recursion], [working]] = [withRole(foreign, "recursion"), withRole(foreign, "working")];
    expect([recursion.cte, working.cte, foreign.profile.rows[recursion.id]]).toEqual(["r", "r", 5]);
    expect(foreign.profile.rows[working.id]).toBeGreaterThanOrEqual(4);
  });

  test("CTEs of one name are told apart", () => {
    expect(
      read("shadowed")
        .ctes.map((cte) => cte.readers)
        .sort(),
    ).toEqual([1, 2]);
  });
});

test("a PostgreSQL node that was never executed has no rows", () => {
  const { plan, profile } = readForeignPlan(output.PostgreSQL["idle analyzed"]);
  expect(viewNodes(plan).map((view) => profile.rows[view.id])).toEqual([0, undefined, undefined]);
});

test("psql's heading, line ends and row count are passed over", () => {
  const json = output.PostgreSQL.shared;
  const printed = `   QUERY PLAN\n------------\n ${json.replaceAll("\n", "   +\r\n ")}\n(1 row)\n`;
  expect(readForeignPlan(printed)).toEqual(readForeignPlan(json));
});

test.each([
  ["Seq Scan on t  (cost=0.00..18.00 rows=1000)", "not JSON"],
  ['[{"Plan": {"Node Type": "Result"', "cut short"],
  ['{"a": 1}', "not a plan"],
  ['[{"Plan": {"Plans": []}}]', '"Node Type"'],
  ['[{"name": "FILTER", "children": [7]}]', "not an object"],
])("%s is refused with its cause", (text, cause) => {
  expect(() => readForeignPlan(text)).toThrow(cause);
});

test("a text past the limit is refused by name", () => {
  expect(() => readForeignPlan(" ".repeat(10_000_001))).toThrow("limit");
});

test("a plan 20,000 deep is read", () => {
  const text = `${'{"name":"FILTER","children":['.repeat(20_000)}${"]}".repeat(20_000)}`;
  expect(viewNodes(readForeignPlan(text).plan)).toHaveLength(20_000);
});

test("mutated output is either drawn or refused, and never breaks anything", () => {
  const texts = Object.values(output).flatMap(Object.values);
  const outcomes = { drawn: 0, refused: 0 };
  const replaceValue = (text, at, value) => {
    let count = 0;
    const places = text.split(":").length;
    return JSON.stringify(JSON.parse(text), (_, old) => (count++ === at % places ? value : old));
  };
  const cutOut = (text, at, length) => text.slice(0, at % text.length) + text.slice((at % text.length) + length);
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom("CTE", "CTE c", "CTE Scan", "CTE_SCAN", "__proto__", 1e308),
  );
  const mutants = fc.oneof(
    fc.tuple(fc.constantFrom(...texts), fc.nat(), odd).map((args) => replaceValue(...args)),
    fc.tuple(fc.constantFrom(...texts), fc.nat(), fc.nat(200)).map((args) => cutOut(...args)),
  );
  const survives = (text) => {
    try {
      const { plan, profile } = readForeignPlan(text);
      expect(planImage(plan, profile, { css: "" }).svg).not.toMatch(/="[^"]*NaN/);
      outcomes.drawn++;
    } catch (error) {
      if (!(error instanceof SqlError)) throw error;
      outcomes.refused++;
    }
  };
  fc.assert(fc.property(mutants, survives), { seed: 1, numRuns: 800 });
  expect(Math.min(outcomes.drawn, outcomes.refused)).toBeGreaterThan(100);
});
