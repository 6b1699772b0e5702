import { expect, test } from "vitest";
import { expectAsDuckDB } from "../../testing/oracle.ts";
import { value } from "../../testing/sql.ts";

const SETUP = `
  CREATE TABLE hits AS
  SELECT i, i * 7919 % 5003 * 1000003 AS a, CASE WHEN i % 11 > 0 THEN i * i % 997 * 2000003 END AS b, i % 300 AS page,
         i / 7 AS score, CASE WHEN i % 13 > 0 THEN [i % 5, NULL, i % 41] END AS path
  FROM range(9000) r(i);
  CREATE TABLE pairs AS SELECT i AS n, i % 5003 * 1000003 AS a, i % 997 * 2000003 AS b FROM range(0, 40000, 3) r(i);
  CREATE TABLE few AS SELECT i % 300 AS page, i * 3000017 AS tag FROM range(900) r(i);
  CREATE TABLE many AS SELECT CASE WHEN i < 700 THEN 7 ELSE i % 300 END AS page, i * 3000017 AS tag FROM range(1000) r(i)`;

test("rows keep their values past one split or several, however many each source row becomes", () =>
  expectAsDuckDB(
    `SELECT a, b, count(*), sum(i), max(score > 9), min(i * 900000000000001) FROM hits WHERE i * i % 3 > 0 GROUP BY ALL
    SELECT a + i % 2, b, sum(n), min(score) FROM hits LEFT JOIN pairs USING (a, b) GROUP BY ALL
    SELECT a, tag, count(*), sum(i) FROM hits JOIN few USING (page) GROUP BY ALL
    SELECT a, tag, count(*), sum(i) FROM hits JOIN many USING (page) GROUP BY ALL
    SELECT b, a % 7, tag, count(n) FROM hits JOIN few USING (page) LEFT JOIN pairs USING (a, b) GROUP BY ALL
    SELECT h.i, m.tag FROM hits h JOIN pairs USING (a, b) JOIN many m USING (page)
    SELECT b || '-' || page, a % 3, count(DISTINCT a || 'x'), count(DISTINCT score) FROM hits GROUP BY ROLLUP (1, 2)
    SELECT path, count(*), count(DISTINCT [a::VARCHAR, '']) FROM hits GROUP BY ALL
    SELECT count(*) FROM hits WHERE (a, b) NOT IN (SELECT (a, b) FROM pairs) OR b || '' IN (SELECT b || '' FROM pairs)`,
    SETUP,
  ));

test("a split kernel stops for long values on either side of the split, and loses no row", () =>
  expectAsDuckDB(
    `SELECT count(*), sum(n) FROM (SELECT sum(i) AS n FROM hits GROUP BY repeat('x', 3000 + i % 7) || a)
    SELECT a, b, sum(length(replace(repeat('xy', 2000 + i % 5), 'x', ''))) FROM hits GROUP BY ALL
    SELECT count(DISTINCT [repeat('x', 3000), i::VARCHAR]), max(md5(repeat('z', 2000) || tag)) FROM hits JOIN few USING (page)
    SELECT count(*) FROM (SELECT max(length(repeat('z', 900 + i % 3) || tag)) FROM hits JOIN many USING (page) GROUP BY repeat('x', 400) || a)`,
    SETUP,
  ));

test("hundreds of hashed keys need no more variables than a kernel may have", async () => {
  const keys = Array.from({ length: 600 }, (_, n) => `(i % 70 + ${n}) / 7`);
  expect(
    await value(`SELECT count(*) FROM (SELECT DISTINCT ${keys.map((key) => `${key} || 'x'`)} FROM range(5000) r(i))`),
  ).toBe("70");
});

test("a batch of long keys takes no more memory than a few of them", async () => {
  const query = "SELECT count(DISTINCT [t, (i % 3)::VARCHAR]) FROM range(5000) r(i), (SELECT repeat('x', 100000) AS t)";
  expect(await value(`SET memory_limit = '32MB'; ${query}`)).toBe("3");
});
