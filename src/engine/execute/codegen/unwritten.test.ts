import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { expectAsDuckDB } from "../../testing/oracle.ts";
import { rows } from "../../testing/sql.ts";

const SETUP = `
  CREATE TABLE t AS
  SELECT i, CASE WHEN i % 7 > 0 THEN (i * 7919 % 613 - 300) * pow(10, i % 17)::BIGINT END AS n,
         (i - 1500)::HUGEINT * 999999999999999999999999999 + i % 3 * 999999999 AS huge,
         CASE WHEN i % 5 > 0 THEN ((i * 31 % 2003 - 1000) * pow(7, i % 12) / 1000)::DECIMAL(18, 3) END AS amount,
         CASE i % 101 WHEN 0 THEN NULL WHEN 1 THEN 'infinity' WHEN 2 THEN '0044-03-15 (BC) 12:00:00.5'
           ELSE TIMESTAMP '1969-12-01' + to_microseconds(i * i * 1000037 * 1000 + i % 4 * 10) END AS seen,
         CASE WHEN i % 11 > 0 THEN ['a', 'é', '東', '😀', '', '\uffff'][i % 6 + 1] || i % 1201 END AS name
  FROM range(3000) r(i)`;

const TEXTS = [
  "n::VARCHAR",
  "huge::VARCHAR",
  "amount::VARCHAR",
  "seen::VARCHAR",
  "seen::DATE::VARCHAR",
  "strftime(seen, '%d·%m %Y %-H:%M:%S.%f %b')",
  "hex(n)",
  "hex(huge)",
  "bin(n)",
  "hex(name || n)",
  "name || '-' || n || '→' || amount",
  "concat(name, ':', n, amount)",
  "concat_ws('--', n, name, amount)",
  "concat_ws('-', amount, i, name)",
  "md5(coalesce(n::VARCHAR, '_null_') || '-' || coalesce(name, '') || '-' || coalesce(seen::VARCHAR, ''))",
  "'x' || sha1(md5(name) || sha256(n::VARCHAR))",
  "name || reverse(name || n)",
];

test.each(TEXTS)("%s is the same as a value, a key and an extreme", async (text) => {
  await expectAsDuckDB(`SELECT ${text} FROM t ORDER BY i`, SETUP);
  await expectAsDuckDB(`SELECT ${text} AS k, count(*) FROM t GROUP BY k ORDER BY k`, SETUP);
  await expectAsDuckDB(
    `SELECT i % 3, min(k), max(k), count(k), count(DISTINCT k) FROM (SELECT i, ${text} AS k FROM t) GROUP BY 1 ORDER BY 1`,
    SETUP,
  );
  await expectAsDuckDB(
    `SELECT count(*), sum(a.i - 2 * b.i) FROM (SELECT i, ${text} AS k FROM t) a JOIN (SELECT i, ${text} AS k FROM t) b USING (k)`,
    SETUP,
  );
});

test("MD5 is right at each length around its blocks, and past the writer's usual room", async () => {
  const lengths = [...Array(200).keys(), 511, 512, 513, 70_000];
  const digests = await rows(`SELECT md5(repeat('x', n)) FROM unnest([${lengths}]) u(n)`);
  expect(digests).toEqual(lengths.map((length) => [createHash("md5").update("x".repeat(length)).digest("hex")]));
});

test("whole numbers are written rightly on both sides of each power of ten and of two", async () => {
  const edges = [...Array(38).keys()].flatMap((n) => [
    10n ** BigInt(n),
    2n ** BigInt(2 * n),
    18n * 10n ** BigInt(n >> 1),
  ]);
  const numbers = edges.flatMap((edge) => [edge - 1n, edge, edge + 1n, -edge]);
  const texts = await rows(`SELECT concat('', n, '') FROM unnest([${numbers.map((n) => `'${n}'`)}]::HUGEINT[]) u(n)`);
  expect(texts.flat()).toEqual(numbers.map(String));
});

test("stored 64-bit numbers are written rightly from their words", async () => {
  const edges = [...Array(19).keys()].flatMap((n) => [10n ** BigInt(n), 2n ** BigInt(3 * n + 8)]);
  const numbers = [...edges.flatMap((edge) => [edge - 1n, edge, -edge, -edge - 1n]), 2n ** 63n - 1n, -(2n ** 63n)];
  const table = `CREATE TABLE t AS SELECT n FROM unnest([${numbers.map((n) => `'${n}'`)}]::BIGINT[]) u(n)`;
  expect((await rows(`${table}; SELECT concat('', n, '') FROM t`)).flat()).toEqual(numbers.map(String));
});

test("a text that each projection doubles does not double the code", async () => {
  const nested = Array.from({ length: 30 }).reduce(
    (inner) => `SELECT md5(k || '-' || k) AS k FROM (${inner})`,
    "SELECT i::VARCHAR AS k FROM range(3) r(i)",
  );
  await expectAsDuckDB(`SELECT max(k) FROM (${nested})`);
});
