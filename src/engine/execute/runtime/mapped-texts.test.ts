import { test } from "vitest";
import { expectAsDuckDB } from "../../testing/oracle.ts";

/** Texts of several blocks. Some rows repeat an earlier block's text, and one block is too long to convert. */
const SETUP = `
  CREATE TABLE t AS
  SELECT i, CASE WHEN i % 53 > 0 THEN 'Og/' || k || CASE WHEN k % 2500 = 1 THEN 'İßΣ😀ŉᾳ' WHEN k % 7 = 0 THEN 'BloG' ELSE '' END
         || repeat('x', (k BETWEEN 4000 AND 5000)::INTEGER * 400 + k % 5) || '/bL' END AS url
  FROM (SELECT i, CASE WHEN i % 11 = 0 THEN i // 3 ELSE i END AS k FROM range(9000) r(i))`;

test("texts that are mapped, searched or encoded by the block give what each gives alone", () =>
  expectAsDuckDB(
    `SELECT lower(url), upper(url), md5(url), hex(url), reverse(url), md5(i || url || '-' || url) FROM t ORDER BY i
    SELECT i, lower(url) LIKE '%blog%', upper(url) LIKE '%BLOG%', contains(lower(url), 'ißσ'), upper(url) LIKE '%ẞΣ%' FROM t
    SELECT i, lower(url) LIKE '%BloG%', lower(url) ILIKE '%BLOG%', upper(url) LIKE '%XXXXX/B%' FROM t
    SELECT lower(url), length(lower(url)), upper(url), CASE WHEN i % 2 = 0 THEN upper(url) ELSE lower(url) END FROM t
    SELECT a.i, lower(a.url), lower(b.url) FROM t a JOIN t b ON b.i = 8999 - a.i
    SELECT a.i, lower(b.url), md5(b.url) FROM t a JOIN t b ON b.i = a.i * 7919 % 9000
    SELECT a.i, upper(b.url), hex(b.url) FROM t a LEFT JOIN t b ON b.i = a.i * 2`,
    SETUP,
  ));

test("bytes of a changed case group, compare and join as their strings do", () =>
  expectAsDuckDB(
    `SELECT lower(word), count(*) FROM w GROUP BY ALL
    SELECT i, md5(upper(word)), hex(lower(word) || '@Z['), md5(lower(url)) FROM w JOIN t USING (i)
    SELECT count(DISTINCT upper(url)), count(DISTINCT url || word), min(word || url), max(url || i) FROM w JOIN t USING (i)
    SELECT count(*) FROM w a JOIN w b ON lower(a.word) = lower(b.word) AND a.i < 50`,
    `${SETUP}; CREATE TABLE w AS SELECT i, CASE WHEN i % 31 > 0 THEN repeat(chr((i % 127 + 1)::INTEGER), i % 6) END AS word FROM t`,
  ));

test("a top few by a computed text are those of the whole sort, in whatever order the rows come", () =>
  expectAsDuckDB(
    ["lower(url)", "url || i", "lpad(i::VARCHAR, 5, '0')", "chr((65000 + i)::INTEGER)", "left(url, 4) || i % 2"]
      .flatMap((key) => [key, `${key} DESC`, `${key} DESC NULLS FIRST`])
      .map((order) => `SELECT i FROM t ORDER BY ${order}, i LIMIT 7 OFFSET 3`)
      .join("\n"),
    SETUP,
  ));

test("labels and patterns that vary keep to their own rows", () =>
  expectAsDuckDB(
    `SELECT k, count(*), count(url) FROM (SELECT 'a' AS k, url FROM t UNION ALL SELECT NULL, 'b' FROM t WHERE i % 3 = 0 UNION ALL SELECT url, NULL FROM t) GROUP BY k
    SELECT p, count(*) FROM t JOIN (VALUES ('%BloG%'), ('Og/1%'), ('%x/bL')) v(p) ON url LIKE p GROUP BY p
    SELECT count(*) FROM t WHERE url LIKE '%/' || i || '%'`,
    SETUP,
  ));

test("an element of a split is the one that the whole list has", () =>
  expectAsDuckDB(
    `SELECT i, split(url, '/')[1], split(url, '/')[3], split(url, '/')[4], split(url, '/')[0], split(url, '/')[-1] FROM t
    SELECT a, b, split(a, b)[1], split(a, b)[2], split(a, b)[3] FROM unnest(['', 'é😀,', ',,', NULL]) x(a), unnest(['', ',', ',,', NULL]) y(b)`,
    SETUP,
  ));

test("computed text is found in a list whatever its ends", () =>
  expectAsDuckDB(
    `SELECT i, left(url, i % 6) IN ('', 'O', 'Og/1', 'Og/29', 'Ox/31'), left(url, i % 6) NOT IN ('Og', 'Og/', '😀', NULL) FROM t`,
    SETUP,
  ));
