/** Queries whose text is large and whose data is not. */

function list(count: number, item: (i: number) => string, separator = ", "): string {
  return Array.from({ length: count }, (_, i) => item(i)).join(separator);
}

export const SIZE_TABLES = `
  CREATE TABLE t AS SELECT i::INTEGER AS id, (i * 7 % 1000)::INTEGER AS next FROM range(1000) r(i);
  CREATE TABLE broad AS SELECT ${list(1000, (i) => `(id + ${i}) AS c${i}`)} FROM t`;

export const SIZE_QUERIES: Record<string, string> = {
  "200 CTEs": `WITH c0 AS (FROM t), ${list(199, (i) => `c${i + 1} AS (SELECT id, next + 1 AS next FROM c${i} WHERE id <> ${i})`)}
    SELECT count(*), sum(next) FROM c199`,
  "60 tables": `SELECT count(*) FROM t t0 ${list(59, (i) => `JOIN t t${i + 1} ON t${i + 1}.id = t${i}.next`, " ")}`,
  "1,000 columns": "SELECT * FROM broad WHERE c0 % 2 = 0",
  "1,000 sums": `SELECT ${list(1000, (i) => `sum(c${i})`)} FROM broad`,
  "IN of 10,000": `SELECT count(*) FROM t WHERE id IN (${list(10_000, (i) => String(i * 3))})`,
  "500 branches": `SELECT count(*), sum(id) FROM (${list(500, (i) => `SELECT id FROM t WHERE next = ${i}`, " UNION ALL ")})`,
  "10,000 VALUES": `SELECT count(*), max(b) FROM (VALUES ${list(10_000, (i) => `(${i}, 'row ${i}', ${i}.5)`)}) v(a, b, c)`,
};
