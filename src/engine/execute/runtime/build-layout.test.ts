import { test } from "vitest";
import { expectAsDuckDB } from "../../testing/oracle.ts";

const SETUP = `
  CREATE TABLE t AS
  SELECT i, CASE WHEN i % 17 > 0 THEN i * 7919 % 7001 END AS k, CASE WHEN i % 5 > 0 THEN i * 31 % 1000 END AS v,
         'tag ' || i % 300 AS tag, i * 200000000000003 AS id, [i % 3] AS list
  FROM range(40000) r(i)`;

test("a build side whose chains are clustered gives the same pairs", () =>
  expectAsDuckDB(
    `SELECT b.tag, count(*), sum(a.i - b.i), max(b.id), sum(b.list[1]) FROM t a JOIN t b ON a.k = b.k AND a.v < b.v GROUP BY ALL
    SELECT count(*), count(b.v), sum(b.i) FROM t a LEFT JOIN t b ON a.k = b.k AND a.v + b.v > 1500
    SELECT count(*), sum(i) FROM t a WHERE NOT EXISTS (FROM t b WHERE a.k IS NOT DISTINCT FROM b.k AND b.v > a.v AND b.i <> a.i + 1)
    SELECT count(*), sum(b.i) FROM t a JOIN t b ON a.k * 1000003 = b.k * 1000003 AND a.i % 2 = b.i % 2 AND a.v <> b.v`,
    SETUP,
  ));

test("patterns that are made from a small build side keep to their rows", () =>
  expectAsDuckDB(
    `SELECT p, count(*) FROM t JOIN (SELECT CASE WHEN n > 0 THEN 'g ' || n % 3 END AS p FROM range(6) r(n)) ON tag LIKE '%' || p || '%' GROUP BY p`,
    SETUP,
  ));
