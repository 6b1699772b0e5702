import type { Example } from "./example.ts";

/** Lessons on rules that save work without any CTE being materialized. */

export const nullBranches: Example = {
  id: "null-branches",
  title: "A branch that cannot count",
  lesson:
    "Each branch of the union fills one measure and pads the other with NULL. A sum ignores NULL, so the branch that reads reviews cannot change the result.",
  watch: "The union and the scan of reviews come back.",
  source: "Apache Calcite",
  sql: `WITH activity AS (
  SELECT customer_id, sum(total) AS spent, NULL AS reviews
  FROM orders GROUP BY customer_id
  UNION ALL
  SELECT customer_id, NULL, count(*)
  FROM reviews GROUP BY customer_id
)
SELECT sum(spent) AS revenue, max(spent) AS best_customer
FROM activity;
`,
  dataset: { name: "shop" },
  options: {},
  flip: { option: "union_null_branch_pruning", value: false, label: "Keep every branch" },
};

export const crossJoin: Example = {
  id: "cross-join",
  title: "A cross join in disguise",
  lesson:
    "As written, every part is paired with every supplier before lineitem links them. With join reordering off, one narrow rule still turns that into two linked joins.",
  watch: "A cross join of part and supplier appears, far larger than either.",
  source: "Flink on DataFusion",
  sql: `SELECT p_mfgr, s_nationkey, sum(l_quantity) AS quantity
FROM part, supplier, lineitem
WHERE p_partkey = l_partkey
  AND s_suppkey = l_suppkey
GROUP BY p_mfgr, s_nationkey
ORDER BY quantity DESC, p_mfgr, s_nationkey
LIMIT 10;
`,
  dataset: { name: "tpch", scale: 0.01 },
  options: { join_reordering: false },
  flip: { option: "cross_join_elimination", value: false, label: "Leave the cross join in" },
};

export const viewUsedTwice: Example = {
  id: "view-used-twice",
  title: "A view used twice",
  lesson:
    "No CTE is written here, yet the plan holds the same aggregate twice. The optimizer finds identical subplans and runs them once.",
  watch: "The shared result goes, and order_items is scanned twice.",
  source: "Flink on DataFusion",
  sql: `CREATE VIEW product_revenue AS
SELECT product_id, sum(quantity * unit_price) AS revenue
FROM order_items
GROUP BY product_id;

SELECT p.name, r.revenue
FROM products p
JOIN product_revenue r ON r.product_id = p.id
WHERE r.revenue = (SELECT max(revenue) FROM product_revenue);
`,
  dataset: { name: "shop" },
  options: {},
  flip: { option: "subplan_reuse", value: false, label: "Turn reuse off" },
};

export const filterThroughCopies: Example = {
  id: "filter-through-copies",
  title: "What inlining is for",
  lesson:
    "A CTE with one reference is inlined, so a filter written at the very end can travel through the aggregate and the join to the table.",
  watch: "The filter on country climbs back to the top, and every order is joined and grouped.",
  sql: `WITH sales AS (
  SELECT c.country, o.channel, o.total
  FROM orders o
  JOIN customers c ON c.id = o.customer_id
),
summary AS (
  SELECT country, channel, sum(total) AS revenue
  FROM sales
  GROUP BY country, channel
)
SELECT channel, revenue
FROM summary
WHERE country = 'Brazil'
ORDER BY channel;
`,
  dataset: { name: "shop" },
  options: {},
  flip: { option: "filter_pushdown", value: false, label: "Turn filter pushdown off" },
};
