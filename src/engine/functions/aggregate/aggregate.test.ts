import { expect, test } from "vitest";
import { expectAsDuckDB } from "../../testing/oracle.ts";
import { failure, rows, value } from "../../testing/sql.ts";

const over = (call, values) => `SELECT ${call} FROM (VALUES ${values.map((item) => `(${item})`)}) t(x)`;

test.each([
  ["median(x)", ["-5.00", "-1.61"], "-3.31"],
  ["median(x::DECIMAL(30,3))", ["-5.000", "-1.589"], "-3.294"],
  ["quantile_cont(x, -0.5)", ["1.00", "1.01"], "1.01"],
  ["median(x)", ["DATE '2020-01-01'", "DATE '2020-01-02'"], "2020-01-01 12:00:00"],
  ["median(x)", ["INTERVAL 1 DAY", "INTERVAL 2 MONTH"], "1 day"],
  ["quantile_disc(x, 0.07)", [...Array(100).keys()], "6"],
  ["avg(x)", ["INTERVAL 1 MONTH", "INTERVAL 1 DAY", "INTERVAL 4 MICROSECOND"], "10 days 08:00:00.000002"],
  ["sum(x::DOUBLE ORDER BY x)", ["9007199254740992", "1", "1"], "9007199254740994.0"],
  ["mode(x)", ["2", "1", "1", "2"], "2"],
  ["first(x)", ["NULL", "1"], null],
  ["any_value(x)", ["NULL", "1"], "1"],
  ["string_agg(DISTINCT x, '-' ORDER BY x DESC)", ["'a'", "NULL", "'b'", "'a'"], "b-a"],
  ["sum0(x) FILTER (WHERE x > 5)", ["1"], "0"],
  ["max(x::DOUBLE)", ["'nan'", "'inf'"], "nan"],
  ["max(x)", ["'a'", "chr(65533)", "'😀'", "chr(65534)", "'b'"], "😀"],
  ["min(x)", ["'😀'", "chr(65534)", "'😁'"], "\ufffe"],
  ["bit_xor(x)", ["-9007199254740991", "1", "4294967296"], "-9007194959773696"],
  ["stddev(x)", ["1"], null],
])("%s has the value that DuckDB gives", async (call, values, expected) => {
  expect(await value(over(call, values))).toBe(expected);
});

test("means, medians and spreads of times agree with DuckDB where nothing divides evenly", () =>
  expectAsDuckDB(
    `SELECT k, avg(gap), avg(mixed), avg(-mixed), avg(seen), avg(seen::TIME), avg(seen::DATE) FROM t GROUP BY ROLLUP (k)
    SELECT k, median(gap), quantile_disc(gap, 0.37), median(seen), quantile_cont(seen, 0.37), mad(seen) FROM t GROUP BY k
    SELECT avg(to_days((i > 0)::INTEGER)) FROM range(200003) r(i)`,
    `CREATE TABLE t AS SELECT i % 7 AS k, seen, seen - TIMESTAMP '2024-02-01' AS gap,
       to_months(i % 5) + to_days(i % 11 - 3) + to_microseconds(i * i) AS mixed
     FROM (SELECT i::INTEGER AS i, TIMESTAMP '2024-01-01' + to_microseconds(i * i * 7654321) AS seen FROM range(1003) r(i))`,
  ));

test.each([
  ["numbers", "(i * 7919 % 10007) / 3"],
  ["few distinct numbers", "i % 3"],
  ["numbers with NaN", "CASE WHEN i % 3 = 0 THEN 'nan'::DOUBLE ELSE i * 7919 % 10007 END"],
  ["integers that turn wide", "i * i * i * 4000000"],
  ["texts", "(i * 7919 % 10007)::VARCHAR"],
])("the quantiles of many %s are those that sorting gives", async (_, x) => {
  const source = `(SELECT ${x} AS x FROM range(2000) r(i))`;
  const sorted = (await rows(`SELECT x FROM ${source} ORDER BY x`)).flat();
  const calls = [0, 0.1, 0.5, 0.9, 1].map((fraction) => `quantile_disc(x, ${fraction})`);
  expect(await rows(`SELECT ${calls} FROM ${source}`)).toEqual([[0, 199, 999, 1799, 1999].map((at) => sorted[at])]);
});

test("a sliding median follows a frame of many numbers", async () => {
  const medians = "SELECT i, median(-i) OVER (ORDER BY i ROWS 99 PRECEDING) AS m FROM range(500) r(i)";
  expect(await value(`SELECT count(*) FROM (${medians}) WHERE m = (greatest(i - 99, 0) + i) / -2`)).toBe("500");
});

test.each(["sum(x)", "avg(x)"])("%s fails when the total passes 128 bits", async (call) => {
  const { kind } = await failure(over(call, ["170141183460469231731687303715884105727", "1"]));
  expect(kind).toBe("out_of_range");
});
