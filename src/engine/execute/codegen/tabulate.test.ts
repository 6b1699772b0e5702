import { expect, test } from "vitest";
import { Catalog } from "../../catalog/catalog.ts";
import { runScript } from "../../session/script.ts";
import { expectAsDuckDB } from "../../testing/oracle.ts";
import { failure, rows } from "../../testing/sql.ts";

/** Twenty days around 1970 in rows enough to tabulate, with the same values as text, which hides their bounds. */
const EVENTS = `
  CREATE TABLE events AS
  SELECT t, t::DATE AS d, n, t::VARCHAR AS written, n || '.' || repeat('0', i) AS digits
  FROM (SELECT i, nullif(i % 9 - 4, 3) AS n,
               CASE WHEN i % 7 > 0 THEN TIMESTAMP '1969-12-20' + to_minutes(i * 14) END AS t FROM range(2000) r(i));`;

test.each([
  "year(t)",
  "week(d)",
  "hour(t)",
  "dayname(t)",
  "date_trunc('month', t)",
  "date_trunc('hour', t)",
  "strftime(t, '%Y-%m')",
  "strftime('%d %H', t)",
  "d + INTERVAL 1 MONTH",
  "t + INTERVAL 1 MONTH",
  "INTERVAL 5 HOUR + t",
  "d::VARCHAR",
  "n::VARCHAR",
  "n // 2",
])("%s is the same whether or not its argument has bounds", async (call) => {
  const hidden = { t: "written::TIMESTAMP", d: "written::DATE", n: "digits::BIGINT" };
  const unbounded = call.replace(/(?<!%)\b[tdn]\b/, (column) => hidden[column]);
  const counts = (key) => rows(`${EVENTS} SELECT ${key}, count(*) FROM events GROUP BY 1 ORDER BY 1`);
  const expected = await counts(unbounded);
  expect(expected.length).toBeGreaterThan(2);
  expect(await counts(call)).toEqual(expected);
});

test("a day within the bounds that no row reaches cannot fail the query", async () => {
  const days = "CREATE TABLE days AS SELECT DATE '5881580-07-10' - (i % 9)::INTEGER AS d, i FROM range(900) r(i);";
  expect(await rows(`${days} SELECT max(d + 5) FROM days WHERE i % 9 > 4`)).toEqual([["5881580-07-10"]]);
});

test("an overflow is placed in the query, although infinity beside it does not overflow", async () => {
  const days = "CREATE TABLE days (d DATE); INSERT INTO days VALUES ('2000-01-01'), ('5881580-07-10'), ('infinity');";
  expect((await failure(`${days} SELECT d + 5 FROM days`)).at).toBe("d + 5");
});

test("a hundred million numbers are not tabulated before the first row", async () => {
  expect(await rows("SELECT i FROM range(10000000000) r(i) WHERE hex(i % 100000000) = 'FF' LIMIT 1")).toEqual([
    ["255"],
  ]);
});

test("a call is not tabulated if its constants could make the table large", async () => {
  const isCalledPerRow = async (characters) => {
    const sql = `SELECT max(split_part('${"x".repeat(characters)}', ',', i % 1000)) FROM range(20000) r(i)`;
    const { profile } = await runScript(Catalog.empty, sql);
    return profile.pipelines.some(({ code }) => code?.includes("splitpart_"));
  };
  expect([await isCalledPerRow(10), await isCalledPerRow(10_000)]).toEqual([false, true]);
});

test("results are kept for the entries of a dictionary that is too large to tabulate", async () => {
  const texts = `CREATE TABLE texts AS SELECT i, CASE i % 3000 WHEN 1 THEN NULL WHEN 2 THEN 'nan' WHEN 3 THEN 'x'
    WHEN 4 THEN '9007199254740993' WHEN 5 THEN '-0.0' ELSE (i % 3000)::VARCHAR END AS t FROM range(9000) r(i)`;
  const { profile } = await runScript(Catalog.empty, `${texts}; SELECT max(try_cast(t AS DOUBLE)) FROM texts`);
  expect(profile.pipelines.some(({ code }) => code?.includes("known_"))).toBe(true);
  await expectAsDuckDB(
    `SELECT try_cast(t AS DOUBLE), try_cast(t AS BIGINT), length(concat(t, 'a')), t LIKE '%1' FROM texts WHERE i % 100 < 9
     SELECT sum(CASE WHEN i % 3000 > 5 THEN t::INTEGER END), count(DISTINCT strpos(t, '7')) FROM texts
     SELECT sum(t::INTEGER) FROM texts -- error`,
    texts,
  );
});
