import { expect, test } from "vitest";
import { expectAsDuckDB } from "../../testing/oracle.ts";
import { rows } from "../../testing/sql.ts";

const SETUP = `CREATE TABLE t AS
  SELECT i, i // 10000 AS month, CASE WHEN i % 9 = 0 THEN 'none' ELSE (i % 50)::VARCHAR END AS text, i % 9 AS kind
  FROM range(120000) r(i)`;

const byMonth = (value) =>
  Array.from({ length: 12 }, (_, month) => `sum(CASE WHEN month = ${month} THEN ${value} END)`);

test("a rehearsal leaves nothing in the result, and may fail on rows that the filter keeps out", () =>
  expectAsDuckDB(
    `SELECT kind, count(DISTINCT i * 7), ${byMonth("i")} FROM t GROUP BY kind
    SELECT ${byMonth("text::INTEGER")} FROM t WHERE kind > 0
    SELECT ${byMonth("text::INTEGER + 1")} FROM t -- error`,
    SETUP,
  ));

test("a call that several branches share is computed ahead of them, unless it can fail", () =>
  expectAsDuckDB(
    `SELECT ${byMonth("i % 7")}, ${byMonth("i // kind")} FROM t
    SELECT ${[1, 2, 3].map((n) => `CASE WHEN i < ${n}0 THEN i::TINYINT + i % 7 END`)} FROM t WHERE i < 9000`,
    SETUP,
  ));

test("a rehearsal draws nothing from a sequence", async () => {
  const script = `${SETUP}; CREATE SEQUENCE s; SELECT max(nextval('s')), ${byMonth("kind")} FROM t`;
  expect((await rows(script))[0][0]).toBe("120000");
});
