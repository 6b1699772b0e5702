/** Queries on the shop data for the tests of the trees and tabs. */

export const SHARED = `WITH spending AS (
  SELECT customer_id, sum(total) AS spent
  FROM orders
  GROUP BY customer_id
)
SELECT count(*) AS above_average
FROM spending
WHERE spent > (SELECT avg(spent) FROM spending)`;

export const JOINED = `SELECT c.name, o.total
FROM orders o JOIN customers c ON c.id = o.customer_id
WHERE c.country = 'Kenya'`;

/** Three nodes for each branch. */
export function wideUnion(branches: number): string {
  return Array.from(
    { length: branches },
    (_, i) => `SELECT id + ${i} AS n FROM categories WHERE id <> ${7000 + i}`,
  ).join("\nUNION ALL ");
}
