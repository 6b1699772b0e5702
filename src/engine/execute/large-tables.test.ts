import { describe, expect, test } from "vitest";
import { Catalog } from "../catalog/catalog.ts";
import { runScript } from "../session/script.ts";
import { expectAsDuckDB } from "../testing/oracle.ts";
import { value } from "../testing/sql.ts";

const SETUP = `
  CREATE TABLE visits AS
  SELECT i, (i * 7919 % 1511) * 4000000000000007 AS person, i * 900000000000001 AS own,
         CASE WHEN i % 7 > 0 THEN (i * i % 997 - 500) * 9000000000000001 END AS maybe,
         CASE i % 9 WHEN 0 THEN 'nan'::DOUBLE WHEN 1 THEN -0.0::DOUBLE WHEN 2 THEN 0 ELSE i % 401 / 4 END AS score,
         i * 31 % 2003 AS place, 'tag ' || i % 613 AS tag
  FROM range(9000) r(i);
  CREATE TABLE people AS SELECT i AS n, i * 4000000000000007 AS person FROM range(0, 2000, 3) r(i)`;

// Each query comes after those that give its columns their codes.
test("scattered keys group, join and partition alike by their dictionary codes", () =>
  expectAsDuckDB(
    `SELECT person, count(*) FROM visits GROUP BY ALL
    SELECT maybe, count(*) FROM visits GROUP BY ALL
    SELECT score + 0, count(*) FROM visits GROUP BY score
    SELECT own, place, tag, count(*) FROM visits GROUP BY ALL
    SELECT DISTINCT maybe, person FROM visits
    SELECT maybe, person % 2, count(*) FROM visits GROUP BY ROLLUP (1, 2)
    SELECT b.maybe, count(*) FROM visits a LEFT JOIN visits b ON a.i = 2 * b.i GROUP BY ALL
    SELECT b.own, b.place, a.i % 2, count(*) FROM visits a LEFT JOIN visits b ON a.i // 3 = 2 * b.i GROUP BY ALL
    SELECT i, row_number() OVER (PARTITION BY maybe, person ORDER BY i) FROM visits
    SELECT n, sum(i) FROM visits JOIN people USING (person) GROUP BY n
    SELECT p.person, n % 2, count(i) FROM people p LEFT JOIN visits v ON n = place GROUP BY ALL
    SELECT p.person, n, v.tag, count(*) FROM people p FULL JOIN visits v ON n = place GROUP BY ALL
    SELECT p.person, n, count(*) FROM (FROM visits v JOIN people p ON n = place // 3 * 3 ORDER BY i LIMIT 8999) p GROUP BY ALL
    SELECT count(*), count(n) FROM visits v LEFT JOIN people p ON v.maybe = p.person
    SELECT count(*), sum(a.i - b.i) FROM visits a JOIN visits b ON a.maybe = b.maybe AND a.i % 2 = 0
    SELECT count(*) FROM visits a JOIN visits b ON a.maybe IS NOT DISTINCT FROM b.maybe
    SELECT count(*) FROM visits a JOIN visits b ON a.person = b.maybe
    SELECT count(*) FROM visits a JOIN visits b ON a.person + 0 * a.i = b.person
    SELECT maybe FROM visits WHERE i > 700 EXCEPT SELECT maybe FROM visits WHERE i % 4 = 1 AND i < 6000
    SELECT count(*) FROM visits WHERE maybe NOT IN (SELECT person FROM visits)`,
    SETUP,
  ));

test("DISTINCT aggregates agree, whether pairs are in a bitmap, held or hashed", () =>
  expectAsDuckDB(
    `SELECT count(DISTINCT person), count(DISTINCT maybe), count(DISTINCT own), count(DISTINCT score) FROM visits
    SELECT i % 5, count(DISTINCT person), sum(DISTINCT place) FROM visits GROUP BY ALL
    SELECT place % 700, count(DISTINCT person), count(DISTINCT maybe), count(DISTINCT tag) FROM visits GROUP BY ALL
    SELECT place % 700, count(DISTINCT own // 7000000000000000) FILTER (i % 700 < 9) FROM visits GROUP BY ALL
    SELECT place % 700, count(DISTINCT person), sum(DISTINCT person) FROM visits GROUP BY ALL
    SELECT place, count(DISTINCT (tag, maybe)) FROM visits GROUP BY ROLLUP (place)
    SELECT count(DISTINCT person) FROM visits WHERE i < 0`,
    SETUP,
  ));
test("aggregates that pick a row keep its number, and medians take their group's values at once", () =>
  expectAsDuckDB(
    `SELECT place, arg_min(tag, own), arg_max(maybe, i), min(tag), max(maybe), min(maybe) FROM visits GROUP BY ALL
    SELECT max(tag), min(tag), max(own), arg_max(tag, i / 7), max(own - person) FROM visits
    SELECT min(tag) FILTER (i < 0), arg_min(tag, own) FILTER (i < 0), first(tag) FILTER (i < 0) FROM visits
    SELECT place, first(maybe), last(maybe), any_value(maybe), first(tag) FILTER (i > 8000) FROM visits GROUP BY ALL
    SELECT place, max(p.person), arg_min(p.person, own) FROM visits LEFT JOIN people p ON n = i GROUP BY ALL
    SELECT place, median(i), quantile_disc(i, [0.2, 0.9]), median(i) FILTER (i > 8000), median(tag) FROM visits GROUP BY ALL`,
    SETUP,
  ));

test("an ordered aggregate keeps its best row by several keys, or sorts the rows that it has held", () =>
  expectAsDuckDB(
    ["first", "last", "any_value"]
      .flatMap((name) => [
        `SELECT place, ${name}(maybe ORDER BY score DESC, own), ${name}(tag ORDER BY maybe NULLS FIRST, i DESC) FROM visits GROUP BY ALL`,
        `SELECT ${name}(i ORDER BY tag DESC, maybe DESC NULLS LAST, own - person), ${name}(i + 1 ORDER BY tag, i) FROM visits`,
      ])
      .concat(
        "SELECT i % 99, arg_min(i, tag ORDER BY own DESC), arg_max(i, i % 2 ORDER BY person, i) FROM visits GROUP BY ALL",
        "SELECT place, string_agg(tag, '/'), string_agg(tag ORDER BY maybe, i), max(i, 2), min_by(tag, own, 3) FROM visits GROUP BY ALL",
        "SELECT max(i % 4000, 3), min_by(i, own, 20), list(i) FILTER (i < 0) FROM visits",
        "SELECT place, bool_or(maybe > 0), bool_and(maybe < 0), max(i > 8000), bool_or(true) FILTER (i < 9) FROM visits GROUP BY ALL",
        "SELECT place, quantile_cont(i, 0.9), quantile_cont(i, [0.5, 0.1]), mad(i), mad(i / 4) FROM visits GROUP BY ALL",
      )
      .join("\n"),
    SETUP,
  ));

test("approx_count_distinct is exact", async () => {
  const differs = (column) => `approx_count_distinct(${column}) <> count(DISTINCT ${column})`;
  const groups = `SELECT ${["maybe", "tag", "score"].map(differs).join(" OR ")} AS wrong FROM visits GROUP BY ROLLUP (i % 7)`;
  expect(await value(`${SETUP}; SELECT count(*) FILTER (NOT wrong) FROM (${groups})`)).toBe("8");
});

test("CASE and COALESCE pass on dictionary codes and 64-bit words", () =>
  expectAsDuckDB(
    `SELECT CASE WHEN i % 3 = 0 THEN 'b' WHEN maybe > 0 THEN 'a' WHEN i > 8000 THEN 'b' END AS k, count(*) FROM visits GROUP BY k
    SELECT nullif(tag, 'tag 3'), CASE WHEN i % 2 = 0 THEN tag ELSE 'tag 7' END, CASE WHEN i % 2 = 0 THEN tag ELSE 'other' END FROM visits
    SELECT coalesce(maybe, -i), CASE WHEN i % 2 = 0 THEN own - person WHEN i % 3 = 0 THEN -9223372036854775807 END FROM visits
    SELECT coalesce(maybe, person, 1) AS k, count(*), count(DISTINCT CASE WHEN i % 3 = 0 THEN own END) FROM visits GROUP BY k
    SELECT n, count(*) FROM visits v JOIN people p ON coalesce(maybe, 0) + 12000000000000021 = p.person GROUP BY n`,
    SETUP,
  ));

test("ASOF joins find the nearest row in each direction, with few keys or none", () =>
  expectAsDuckDB(
    [">=", ">", "<=", "<"]
      .flatMap((operator) => [
        `SELECT i, n FROM visits v ASOF LEFT JOIN people p ON v.maybe ${operator} p.person`,
        `SELECT i, n FROM visits v ASOF JOIN people p ON v.i % 3 = p.n % 2 AND p.n ${operator} v.place`,
      ])
      .join("\n"),
    SETUP,
  ));

test("a top ten is thinned out by each of its keys in turn", () =>
  expectAsDuckDB(
    `SELECT i FROM visits ORDER BY i % 2 DESC, tag, i LIMIT 9
    SELECT i FROM visits ORDER BY maybe NULLS FIRST, i % 1 DESC, own DESC LIMIT 7 OFFSET 3
    SELECT i FROM visits ORDER BY score DESC, i > 5, maybe DESC NULLS LAST, i LIMIT 5
    SELECT i FROM visits ORDER BY score, [i % 2], i DESC LIMIT 5
    SELECT i % 2 FROM visits ORDER BY 1 LIMIT 3
    SELECT count(*) FROM visits WHERE tag <> 'tag 612' AND tag <> 'none' AND i % 613 > 609`,
    SETUP,
  ));

test("large dictionaries are ordered by abbreviated keys, and matched by hash, as their texts are", async () => {
  await expectAsDuckDB(
    `SELECT min(url), max(url), min(nullif(url, '')) FROM pages
     SELECT i % 7, min(url), max(url) FROM pages WHERE i > 9 GROUP BY 1 ORDER BY 1
     SELECT i % 3001, min(url), max(url), arg_min(i, url ORDER BY i), last(i ORDER BY url NULLS FIRST, i) FROM pages GROUP BY 1
     SELECT count(*) FILTER (url < 'http://è'), count(*) FILTER ('http://\uffff' <= url), count(*) FILTER (url > 'http://😀' || i) FROM pages
     SELECT count(*) FILTER (a.url < b.url), count(*) FILTER (a.url >= b.url) FROM pages a JOIN copies b ON a.i = b.i + 6
     SELECT url FROM pages ORDER BY url LIMIT 30
     SELECT url FROM pages WHERE i > 9 ORDER BY url DESC LIMIT 30
     SELECT url FROM pages ORDER BY url DESC NULLS FIRST LIMIT 30
     SELECT min(b.url), max(b.url) FROM pages a LEFT JOIN pages b ON b.i = a.i * 7 % 20011 AND b.i > 9
     SELECT max(b.url) FROM pages a JOIN pages b ON b.i = a.i * 7 % 20011 AND a.i + b.i < 0
     SELECT count(*), sum(a.i - 2 * b.i) FROM pages a JOIN copies b USING (url)`,
    `CREATE TABLE pages AS SELECT i, CASE WHEN i < 10 THEN ['', 'h', 'http://', 'http:/', 'http:0', 'a', 'z', 'é', 'http://\u007f~', NULL][i + 1]
       WHEN i % 997 > 0 THEN 'http://' || ['é', 'è', '😀', '\uffff', 'same start', '\u007f'][i % 6 + 1] || i * 7919 % 19001 END AS url
       FROM range(20000) r(i);
     CREATE TABLE copies AS SELECT i, url || '' AS url FROM pages WHERE i % 3 > 0 ORDER BY i DESC`,
  );
});

test("packed texts are parsed where they lie, each without its neighbours", () =>
  expectAsDuckDB(
    `SELECT ${["BIGINT", "SMALLINT", "UINTEGER", "HUGEINT", "DECIMAL(18, 2)", "DOUBLE"].map((type) => `try_cast(n AS ${type})`)} FROM t
     SELECT try_cast(seen AS TIMESTAMP), try_cast(day AS DATE), try_strptime(seen, ['%Y-%m-%d %H:%M:%S', '%Y-%m-%d']) FROM t
     SELECT try_strptime(named, '%d %b'), try_strptime(named, '%d %B'), try_strptime(named, ['%d %Y', '%d %A']) FROM t
     SELECT sum(n::SMALLINT) FROM t WHERE i % 8 = 0 -- error
     SELECT max(strptime(seen, '%Y-%m-%d %H:%M:%S')) FROM t -- error`,
    `CREATE TABLE t AS SELECT i,
       [(i * 9)::VARCHAR, '-' || i * 1000000000000007, (i / 7)::VARCHAR, ' ' || i, i || 'e2', i || '.', NULL, i || '.255'][i % 8 + 1] AS n,
       nullif(left((TIMESTAMP '1969-12-01' + to_microseconds(i * 987654321001))::VARCHAR, 26 - i % 3 * 7 - i % 2 * 9), '1969-12-01 00:00:00') AS seen,
       (DATE '1999-01-01' + i::INTEGER) || repeat(' ', i % 2) AS day,
       left(i % 28 + 1 || ' ' || [monthname(day::DATE), upper(dayname(day::DATE))][i % 2 + 1] || repeat(' ', i % 5), 5 + i % 11) AS named
       FROM range(5000) r(i)`,
  ));

test("computed texts that repeat are stored as codes, and those that stop repeating as they are", () =>
  expectAsDuckDB(
    ["nullif(i % 5, 3)", "i // 3", "if(i < 20000, 0, i * i)", "repeat('x', if(i = 30000, 999, 1))"]
      .flatMap((part) => [
        `SELECT a, b, count(*) FROM (SELECT k AS a, lag(k) OVER (ORDER BY k DESC, i) AS b FROM (SELECT i, upper('k' || ${part}) AS k FROM range(50000) r(i))) GROUP BY ALL`,
        `SELECT count(*), max(k), sum(n) FROM (SELECT upper('k' || ${part}) AS k, i % 9001, count(*) AS n FROM range(50000) r(i) GROUP BY ALL)`,
      ])
      .join("\n"),
  ));

test("lag and lead move values of any form, within partitions of many texts", () =>
  expectAsDuckDB(
    `SELECT i, lag(tag) OVER w, lead(maybe, i % 3) OVER w, lag(maybe IGNORE NULLS) OVER w, lag(tag, 2, 'none') OVER w, nth_value([tag], 2) OVER w, first_value(maybe > 0) OVER w FROM visits WINDOW w AS (PARTITION BY place ORDER BY own)
     SELECT i, lag(tag) OVER (ORDER BY tag, i), last_value(maybe ORDER BY -i) OVER (PARTITION BY place) FROM visits
     SELECT i, rank() OVER (PARTITION BY label ORDER BY i) FROM labelled`,
    `${SETUP}; CREATE TABLE labelled AS SELECT i, 'place ' || nullif(place, 7) AS label FROM visits`,
  ));

test("64-bit numbers and durations keep their values through every operator", async () => {
  await expectAsDuckDB(
    `SELECT * FROM spans ORDER BY took DESC, id LIMIT 20
     SELECT * FROM spans ORDER BY id NULLS FIRST, i LIMIT 20 OFFSET 1280
     SELECT took, id FROM (FROM spans UNION ALL FROM spans WHERE i < 9) ORDER BY ALL
     SELECT id, took FROM spans WHERE i < 9 UNION ALL SELECT 1, INTERVAL 1 MONTH ORDER BY ALL
     SELECT b.id, b.took, b.id + 1, b.id = a.id FROM spans a LEFT JOIN spans b ON b.i = 2 * a.i ORDER BY a.i
     SELECT a.i, b.id, b.took FROM spans a LEFT JOIN (FROM spans WHERE i % 7 > 9 ORDER BY i LIMIT 5) b ON b.i = a.i ORDER BY a.i
     SELECT min(id), max(id), sum(id), min(took), max(took), count(DISTINCT took), median(took) FROM spans
     SELECT lag(id) OVER w, lag(took) OVER w FROM spans WINDOW w AS (ORDER BY took, i) ORDER BY i
     SELECT i % 1500, median(took), quantile_disc(took, 0.9), quantile_disc(took, [0.5]), first(i ORDER BY took, i) FROM spans GROUP BY 1
     SELECT CASE WHEN i % 2 = 0 THEN took END AS k, to_seconds(i % 3), count(*) FROM spans GROUP BY ALL
     SELECT list(id ORDER BY i)[:9], list(took ORDER BY i)[:9] FROM spans
     SELECT i FROM spans WHERE id = 2000000000000001 OR id = -9000000000000004500 OR took = INTERVAL 0 DAY ORDER BY i`,
    `CREATE TABLE spans AS SELECT i, CASE WHEN i % 7 > 0 THEN (i - 4500) * 2000000000000001 END AS id,
       CASE WHEN i % 11 > 0 THEN TIMESTAMP '2024-01-01' + to_seconds(i * 7919 % 9001 * 1234) - TIMESTAMP '2024-03-01' END AS took
       FROM range(9000) r(i)`,
  );
});

test("differences of dates and rounded doubles are the same where their arguments have bounds", async () => {
  const parts = ["microsecond", "second", "hour", "day", "week", "month", "quarter", "year", "decade", "isoyear"];
  await expectAsDuckDB(
    `SELECT ${parts.map((part) => `date_diff('${part}', a, b), date_diff('${part}', a::DATE, b::DATE)`)} FROM t ORDER BY i
     SELECT x::INTEGER, x::SMALLINT, round(x::DECIMAL(9, 2), 1), round(x::DECIMAL(9, 2), -1) FROM t ORDER BY i
     SELECT (x + 31643)::SMALLINT FROM t ORDER BY i -- error`,
    `CREATE TABLE t AS SELECT i, TIMESTAMP '1970-01-20' + to_seconds(i * 7919 % 9001 * 1234) AS a,
       CASE WHEN i % 11 > 0 THEN TIMESTAMP '1970-01-01' + to_seconds(i * 9871) END AS b,
       CASE WHEN i % 13 > 0 THEN (i - 4500) / 4 END AS x FROM range(9001) r(i)`,
  );
});

describe("a join whose matches are only counted", () => {
  const JOINS = "FROM visits a JOIN visits b USING (tag) LEFT JOIN visits c ON c.place = a.place AND c.i < 5000";

  test("gives the counts of one that makes each row", async () => {
    await expectAsDuckDB(
      `SELECT count(*), count(a.maybe), min(a.maybe), count(*) FILTER (a.i < 99), max(DISTINCT a.i) ${JOINS}
       SELECT a.i % 5, count(*), max(a.tag) ${JOINS} WHERE a.i < 3000 GROUP BY ROLLUP (1) ORDER BY ALL
       SELECT count(*), count(c.i), count(DISTINCT a.i), sum(a.i) ${JOINS} WHERE a.i < 300`,
      SETUP,
    );
  });

  test("reports its real rows, and says what it did", async () => {
    const run = (calls) => runScript(Catalog.empty, `${SETUP}; SELECT ${calls} ${JOINS}`, { join_reordering: false });
    const [counted, made] = [(await run("count(*)")).profile, (await run("sum(1)")).profile];
    expect(counted.rows).toEqual(made.rows);
    const labels = ({ refinements }) => Object.values(refinements).flatMap((own) => own.map(({ label }) => label));
    expect(labels(counted)).toContain("counted its matches");
    expect(labels(made)).not.toContain("counted its matches");
  });

  test("is exact up to 2^53, and refuses to round beyond", async () => {
    const copies = (count) => `CREATE TABLE t AS SELECT i // 9001 AS k FROM range(9001) r(i);
      SELECT count(*) FROM t ${Array.from({ length: count }, (_, n) => `LEFT JOIN t t${n} ON t${n}.k = t.k`).join(" ")}`;
    expect(await value(copies(3))).toBe(String(9001n ** 4n));
    await expect(value(copies(4))).rejects.toMatchObject({ kind: "limit" });
  });
});
