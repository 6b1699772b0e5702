#standardSQL
# Sessions and their first conversion
DECLARE start_date DATE DEFAULT DATE_SUB(CURRENT_DATE(), INTERVAL 30 DAY);
CREATE TEMP FUNCTION is_bot(agent STRING) RETURNS BOOL AS (REGEXP_CONTAINS(agent, r'(?i)bot|spider'));
CREATE OR REPLACE TABLE `my-project.marts.sessions`
PARTITION BY session_date CLUSTER BY source OPTIONS (description = "One row a session") AS
WITH events AS (
  SELECT
    user_pseudo_id,
    PARSE_DATE('%Y%m%d', event_date) AS event_date,
    TIMESTAMP_MICROS(event_timestamp) AS event_time,
    event_name,
    (SELECT value.int_value FROM UNNEST(event_params) WHERE key = 'ga_session_id') AS session_id,
    (SELECT p.value.string_value FROM UNNEST(event_params) AS p WHERE p.key = "page_location") AS page,
    traffic_source.source AS source,
    device.category,
    SAFE_CAST(ecommerce.purchase_revenue AS FLOAT64) AS revenue,
  FROM `my-project.analytics_123.events_*`
  WHERE _TABLE_SUFFIX BETWEEN FORMAT_DATE('%Y%m%d', start_date) AND FORMAT_DATE("%Y%m%d", @run_date)
    AND NOT is_bot(device.web_info.browser)
    AND geo.country != 'Cote d\'Ivoire'
),
sessions AS (
  SELECT
    user_pseudo_id, session_id,
    MIN(event_date) AS session_date,
    ARRAY_AGG(STRUCT(page, event_time AS ts) ORDER BY event_time LIMIT 1)[OFFSET(0)].page AS landing_page,
    ARRAY_AGG(source IGNORE NULLS ORDER BY event_time)[SAFE_OFFSET(0)] AS source,
    TIMESTAMP_DIFF(MAX(event_time), MIN(event_time), SECOND) AS seconds,
    COUNTIF(event_name = 'page_view') AS views,
    LOGICAL_OR(event_name IN ('purchase', 'sign_up')) AS converted,
    IFNULL(SUM(revenue), 0) AS revenue
  FROM events
  GROUP BY user_pseudo_id, session_id
),
calendar AS (
  SELECT day, DATE_TRUNC(day, WEEK(MONDAY)) AS week, EXTRACT(DAYOFWEEK FROM day) AS weekday
  FROM UNNEST(GENERATE_DATE_ARRAY('2024-01-01', CURRENT_DATE('Europe/Berlin'), INTERVAL 1 DAY)) day
)
SELECT
  s.* EXCEPT (seconds) REPLACE (ROUND(revenue, 2) AS revenue),
  c.week,
  SAFE_DIVIDE(seconds, views) AS seconds_per_view,
  DATE_DIFF(session_date, FIRST_VALUE(session_date) OVER by_user, DAY) AS days_since_first,
  SPLIT(landing_page, '?')[ORDINAL(1)] AS path,
  NET.HOST(landing_page) AS host,
  SAFE.PARSE_DATE('%F', REGEXP_EXTRACT(landing_page, r"\d{4}-\d\d-\d\d")) AS article_date,
  IF(source IN UNNEST(['google', 'bing']), 'search', 'other') AS channel
FROM sessions s
LEFT JOIN calendar c ON c.day = s.session_date
LEFT JOIN my-project.crm.users u ON u.pseudo_id = s.user_pseudo_id
WHERE TRUE
QUALIFY ROW_NUMBER() OVER by_user <= 100
WINDOW by_user AS (PARTITION BY s.user_pseudo_id ORDER BY session_date)
