import type { Example } from "./example.ts";

/** Lessons on what materializing a CTE gains and loses. */

export const computeOnce: Example = {
  id: "compute-once",
  title: "Compute it once, or twice?",
  lesson:
    "The query reads spending twice. Materialized, its join and aggregate run once and both readers share the rows.",
  watch: "The solid frame becomes two dashed copies, and twice as many rows are scanned.",
  sql: `-- Customers who spend far more than is usual in their country
WITH spending AS (
  SELECT c.name, c.country, sum(o.total) AS spent
  FROM customers c
  JOIN orders o ON o.customer_id = c.id
  GROUP BY c.id, c.name, c.country
),
usual AS (
  SELECT country, avg(spent) AS average
  FROM spending
  GROUP BY country
)
SELECT s.name, s.country, s.spent
FROM spending s
JOIN usual u ON u.country = s.country
WHERE s.spent > 2 * u.average
ORDER BY s.spent DESC, s.name;
`,
  dataset: { name: "shop" },
  options: {},
  flip: { option: "cte_policy", value: "inline", label: "Inline every CTE" },
};

export const optimizationFence: Example = {
  id: "optimization-fence",
  title: "When materializing hurts",
  lesson:
    "Each reader wants one order. Inlined, its filter reaches the tables. PostgreSQL materializes any CTE with two references and pushes nothing into it.",
  watch: "The CTE now stores every order line, and the filters are stuck above its readers.",
  source: "PostgreSQL",
  sql: `-- The lines of two orders, side by side
WITH lines AS (
  SELECT i.order_id, p.name, i.quantity
  FROM order_items i
  JOIN products p ON p.id = i.product_id
)
SELECT name, quantity FROM lines WHERE order_id = 17
UNION ALL
SELECT name, quantity FROM lines WHERE order_id = 42
ORDER BY name, quantity;
`,
  dataset: { name: "shop" },
  options: { cte_policy: "inline" },
  flip: { option: "cte_policy", value: "postgres", label: "Decide as PostgreSQL does" },
};

export const twoSamples: Example = {
  id: "two-samples",
  title: "One sample, or two?",
  lesson:
    "A CTE that calls random() must run once, or its readers see different rows. Trino inlines every CTE, so there the answer changes.",
  watch: "The two counts stop agreeing, and a warning appears on the CTE.",
  source: "Trino",
  sql: `WITH sample AS (
  SELECT id FROM orders WHERE random() < 0.1
)
SELECT count(a.id) AS sampled, count(b.id) AS found_again
FROM sample a
LEFT JOIN sample b ON b.id = a.id;
`,
  dataset: { name: "shop" },
  options: {},
  flip: { option: "cte_policy", value: "trino", label: "Decide as Trino does" },
};
