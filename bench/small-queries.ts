/** Everyday queries on the shop dataset, where planning and start-up are most of the time. */
export const SMALL_QUERIES: Record<string, string> = {
  constant: "SELECT 1 + 1",
  lookup: "SELECT name, price FROM products WHERE id = 7",
  group: "SELECT country, count(*) FROM customers GROUP BY country ORDER BY country",
  join: "SELECT c.name, p.name FROM products p JOIN categories c ON c.id = p.category_id ORDER BY 1, 2",
  subquery:
    "SELECT name FROM products p WHERE price > (SELECT avg(price) FROM products WHERE category_id = p.category_id)",
  window: "SELECT name, rank() OVER (PARTITION BY category_id ORDER BY price DESC) FROM products",
  cte: `WITH spent AS (SELECT customer_id, sum(total) AS total FROM orders GROUP BY customer_id)
    SELECT count(*) FROM spent WHERE total > (SELECT avg(total) FROM spent)`,
  recursion: `WITH RECURSIVE tree AS (SELECT id, name FROM categories WHERE parent_id IS NULL UNION ALL
    SELECT c.id, t.name || ' / ' || c.name FROM categories c JOIN tree t ON c.parent_id = t.id) FROM tree`,
  report: `SELECT p.name, sum(quantity * unit_price) AS revenue FROM order_items i JOIN products p ON p.id = i.product_id
    JOIN orders o ON o.id = i.order_id WHERE status = 'delivered' GROUP BY 1 ORDER BY 2 DESC LIMIT 5`,
};
