import { expect, it } from "vitest";
import { catalogOf, explain, value } from "../../testing/sql.ts";

const catalog = await catalogOf(`
  CREATE TABLE days AS SELECT i::INTEGER AS id, (i // 100)::INTEGER AS season FROM range(5000) r(i);
  CREATE TABLE people AS
    SELECT i::INTEGER AS id, (i % 23)::INTEGER AS town, 'name ' || i AS name, nullif(i % 4, 0) AS rank FROM range(20000) r(i);
  CREATE TABLE skewed AS SELECT CASE WHEN i % 10 = 0 THEN i * 1000 ELSE i END AS n FROM range(3000) r(i);
  CREATE TABLE visits AS
    SELECT (1000 + i % 500)::INTEGER AS day, (i % 1000 * 20)::INTEGER AS person, (i % 7)::INTEGER AS door FROM range(7000) r(i)`);

it.each([
  ["an equality", "FROM people WHERE town = 3"],
  ["both ends of a range", "FROM people WHERE id >= 5000 AND id < 5200"],
  ["a range into which the values crowd", "FROM skewed WHERE n < 5000"],
  ["a list", "FROM people WHERE town IN (1, 2, 3)"],
  ["an OR", "FROM people WHERE town = 1 OR id < 2000"],
  ["NULLs", "FROM people WHERE rank IS NULL"],
  ["a pattern, from a sample", "FROM people WHERE name LIKE 'name 1%'"],
  ["groups", "SELECT town, count(*) FROM people GROUP BY town"],
  ["groups that a key of the table decides", "SELECT DISTINCT id, season FROM days, range(9)"],
  ["groups by a function with few results", "SELECT count(*) FROM people GROUP BY id // 4000"],
  ["grouping sets", "SELECT count(*) FROM visits GROUP BY CUBE (day, door)"],
  ["a join on a foreign key", "FROM visits JOIN people ON id = person"],
  ["a filter on a table that the foreign keys spread over", "FROM visits JOIN people ON id = person WHERE town = 3"],
  ["a filter on a table of which they cover a narrow range", "FROM visits JOIN days ON id = day WHERE season = 12"],
  ["a semi join", "FROM people WHERE id IN (SELECT person FROM visits)"],
  ["the padding of an outer join", "FROM people LEFT JOIN days USING (id) WHERE season IS NULL"],
  ["a reader of a CTE", "WITH c AS MATERIALIZED (FROM people WHERE id < 4600) FROM c WHERE town = 1"],
  ["a limit", "FROM people LIMIT 500 OFFSET 19900"],
])("is within a factor of two for %s", async (_, sql) => {
  const { estimatedRows } = (await explain(sql, {}, catalog)).logical;
  const actual = Number(await value(`SELECT count(*) FROM (${sql})`, {}, catalog));
  expect(estimatedRows / actual).toBeGreaterThan(0.5);
  expect(estimatedRows / actual).toBeLessThan(2);
});
