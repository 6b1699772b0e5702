USE WAREHOUSE reporting;
USE SCHEMA analytics.sales;
SET cutoff = '2024-01-01';
// Opportunities by stage
CREATE OR REPLACE TRANSIENT TABLE analytics.sales.pipeline COPY GRANTS AS (
WITH raw AS (
  SELECT
    payload:id::VARCHAR AS opportunity_id,
    payload:account.name::STRING AS account_name,
    payload:"Amount"::NUMBER(18, 2) AS amount,
    payload['stage']::TEXT AS stage,
    TRY_TO_DATE(payload:closeDate::STRING, 'YYYY-MM-DD') AS close_date,
    CONVERT_TIMEZONE('UTC', 'America/Chicago', loaded_at::TIMESTAMP_NTZ) AS loaded_at,
    item.value:sku::VARCHAR sku,
    item.index AS line_number
  FROM raw.crm.opportunities o, LATERAL FLATTEN(INPUT => o.payload:items, OUTER => TRUE) item
  WHERE o.loaded_at >= DATEADD(MONTH, -13, DATE_TRUNC(MONTH, CURRENT_DATE())) AND o.loaded_at > $cutoff
  QUALIFY ROW_NUMBER() OVER (PARTITION BY opportunity_id, sku ORDER BY o.loaded_at DESC) = 1
), spine AS (
  SELECT DATEADD('day', SEQ4(), '2023-01-01'::DATE) AS date_day FROM TABLE(GENERATOR(ROWCOUNT => 1000))
), staged AS (
  SELECT r.*,
    IFF(stage ILIKE ANY ('%won%', '%lost%'), TRUE, FALSE) AS is_closed,
    DECODE(stage, 'Closed Won', 1, 'Closed Lost', 0, 0.3) AS weight,
    DATEDIFF(day, close_date, CURRENT_DATE) AS days_late,
    ZEROIFNULL(amount) * weight AS weighted,
    LAG(stage) IGNORE NULLS OVER (PARTITION BY opportunity_id ORDER BY loaded_at) AS previous_stage
  FROM raw r
  WHERE account_name NOT RLIKE '.*test.*'
)
SELECT s.date_day, stage,
  COUNT(DISTINCT opportunity_id, sku) AS lines,
  DIV0(SUM(weighted), COUNT_IF(NOT is_closed)) AS average,
  LISTAGG(DISTINCT account_name, ', ') WITHIN GROUP (ORDER BY account_name) AS accounts,
  ARRAY_AGG(OBJECT_CONSTRUCT('id', opportunity_id)) WITHIN GROUP (ORDER BY amount DESC) AS detail,
  RATIO_TO_REPORT(SUM(amount)) OVER (PARTITION BY s.date_day) AS share,
  NVL(MAX(days_late), 0) AS worst, LAST_DAY(s.date_day, 'month') AS month_end
FROM spine s LEFT JOIN staged ON s.date_day = staged.close_date
GROUP BY ALL
);
