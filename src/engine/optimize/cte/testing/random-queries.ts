import fc from "fast-check";

export const SCHEMA = `
  CREATE TABLE loans (k INTEGER, v INTEGER); INSERT INTO loans VALUES (1, 5), (2, NULL), (2, 7), (3, 1), (NULL, 9), (9, 2);
  CREATE TABLE books (k INTEGER, v INTEGER); INSERT INTO books VALUES (1, 1), (2, 8), (3, NULL), (NULL, 3), (9, 9);`;

/** Every shape gives the columns k and v. A and B stand for sources. */
const SHAPES = [
  "SELECT k, v FROM A",
  "SELECT k, v FROM A WHERE v > 2",
  "SELECT x.k, y.v FROM A x JOIN B y ON x.k = y.k",
  "SELECT x.k, y.v FROM A x JOIN B y ON x.k = y.v",
  "SELECT x.k, y.v FROM A x LEFT JOIN B y ON x.k = y.k",
  "SELECT k, max(v) AS v FROM A GROUP BY k",
  "SELECT DISTINCT k, v FROM A",
  "SELECT k, max(v) OVER (PARTITION BY k) AS v FROM A",
  "SELECT k, v FROM A UNION ALL SELECT k, v FROM B",
  "SELECT k, v FROM A UNION SELECT k, v FROM B",
  "SELECT k, v FROM A WHERE k IN (SELECT v FROM B)",
  "SELECT k, v FROM A WHERE v < (SELECT max(v) FROM B)",
  "SELECT k, v FROM A o WHERE EXISTS (SELECT 1 FROM B i WHERE i.v = o.k)",
  "SELECT k, max(v) AS v FROM A GROUP BY k HAVING max(v) > (SELECT min(v) FROM B)",
  "SELECT 1 AS k, (SELECT max(v) FROM A) AS v",
];

export const VOLATILE_SHAPES = [
  "SELECT k, v FROM A WHERE random() < 0.5",
  "SELECT k, CASE WHEN 1 = 0 THEN random()::INTEGER ELSE v END AS v FROM A",
];

export const LIMITS = [" LIMIT 3", " ORDER BY 2 LIMIT 3", " OFFSET 1"];

const DIRECTIVES = ["", "", "", "", "", "MATERIALIZED ", "NOT MATERIALIZED "];

/** Seeded queries with chained and nested CTEs, each with a name of its own. */
export function randomQueries(count: number, seed: number, shapes: string[] = [], endings: string[] = []): string[] {
  const dice = fc.sample(fc.noBias(fc.array(fc.nat(), { minLength: 400, maxLength: 400 })), { numRuns: count, seed });
  return dice.map((rolls) => {
    let rolled = 0;
    let named = 0;
    const pick = <T>(choices: readonly T[]): T => choices[rolls[rolled++ % rolls.length] % choices.length];
    const source = (visible: string[], depth: number): string =>
      depth > 0 && pick([1, 0, 0, 0, 0, 0])
        ? `(${query(visible, depth - 1, pick([0, 1]))})`
        : pick([...visible, ...visible, ...visible.slice(-2), ...visible.slice(-1), pick(["loans", "books"])]);
    const query = (outer: string[], depth: number, ctes: number): string => {
      const visible = [...outer];
      const definitions = Array.from({ length: ctes }, () => {
        const name = `c${++named}`;
        const body = query(visible, depth - 1, depth > 0 ? pick([0, 0, 0, 1, 2]) : 0);
        visible.push(name);
        return `${name} AS ${pick(DIRECTIVES)}(${body})`;
      });
      const select = pick([...SHAPES, ...shapes]).replace(
        /\b[AB]\b( [xyoi]\b)?/g,
        (_, alias = " s") => source(visible, depth) + alias,
      );
      return `${ctes > 0 ? `WITH ${definitions.join(", ")} ` : ""}${select}${pick(["", "", "", ...endings])}`;
    };
    return query([], 2, pick([1, 2, 3, 4]));
  });
}
