WITH RECURSIVE months(month) AS (
  SELECT date_trunc('month', min(started_at))::date FROM billing.subscriptions
  UNION ALL
  SELECT (month + interval '1 month')::date FROM months WHERE month < date_trunc('month', CURRENT_DATE)
),
days AS (SELECT d::date AS day FROM generate_series($1::timestamptz, now(), '1 day'::interval) AS d),
active AS MATERIALIZED (
  SELECT m.month, s.account_id, sum(s.amount_cents)::float8 / 100 AS mrr,
         bool_or((s.metadata ->> 'trial')::boolean) AS on_trial,
         string_agg(DISTINCT s.metadata #>> '{plan,name}', ', ') AS plans
  FROM months m
  JOIN billing.subscriptions s ON s.started_at < m.month + '1 mon'::interval
   AND COALESCE(s.ended_at, 'infinity'::timestamp without time zone) >= m.month
  WHERE s.status::text <> ALL ('{draft,void}'::text[]) AND s.tags @> ARRAY['paid']::varchar[] AND s.tenant = :tenant
  GROUP BY m.month, s.account_id
),
movements AS (
  SELECT coalesce(cur.month, prev.month + interval '1 month') AS month,
         coalesce(cur.account_id, prev.account_id) AS account_id,
         coalesce(cur.mrr, 0) - coalesce(prev.mrr, 0) AS delta,
         CASE WHEN prev.mrr ISNULL THEN 'new' WHEN cur.mrr IS NULL THEN 'churn' ELSE 'change' END AS kind
  FROM active cur FULL OUTER JOIN active prev
    ON prev.account_id = cur.account_id AND prev.month + interval '1 month' = cur.month
)
SELECT mv.month, kind, round(sum(delta)::numeric, 2) AS delta, count(DISTINCT a.id) accounts,
       sum(sum(delta)) OVER w AS running, json_agg(json_build_object('id', a.id, 'tag', t.value)) AS detail,
       (SELECT count(*) FROM days) AS n_days
FROM movements mv
JOIN public."Accounts" a ON a.id = mv.account_id
CROSS JOIN LATERAL jsonb_array_elements_text(a.labels) WITH ORDINALITY AS t(value, n)
WHERE NOT EXISTS (SELECT FROM billing.exclusions x WHERE x.account_id = a.id)
GROUP BY ROLLUP (mv.month, kind)
WINDOW w AS (PARTITION BY kind ORDER BY mv.month ROWS UNBOUNDED PRECEDING)
ORDER BY 1, 2
FETCH FIRST 100 ROWS ONLY;
