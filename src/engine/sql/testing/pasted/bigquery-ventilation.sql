WITH settings AS (
  SELECT ce.stay_id, ce.charttime
    , MAX(CASE WHEN itemid = 720 AND value != 'Other/Remarks' THEN 1 ELSE 0 END) AS mech_vent
    , STRING_AGG(DISTINCT value, "; ") AS modes
  FROM `physio-data.icu.chartevents` ce
  WHERE ce.value IS NOT NULL AND REGEXP_CONTAINS(LOWER(value), '^[a-z]+')
  GROUP BY ce.stay_id, ce.charttime
)
, gaps AS (
  SELECT stay_id, charttime, mech_vent
    , DATETIME_DIFF(charttime, LAG(charttime, 1) OVER (PARTITION BY stay_id ORDER BY charttime), MINUTE) / 60 AS gap
    , LAST_VALUE(modes IGNORE NULLS) OVER (PARTITION BY stay_id ORDER BY charttime) AS modes
  FROM settings
)
, numbered AS (
  SELECT *, SUM(CASE WHEN gap IS NULL OR gap > 8 THEN 1 ELSE 0 END) OVER (PARTITION BY stay_id ORDER BY charttime) AS episode
  FROM gaps
)
, hourly AS (
  SELECT ie.stay_id, hr, DATETIME_ADD(DATETIME_TRUNC(ie.intime, HOUR), INTERVAL CAST(hr AS INT64) HOUR) AS endtime
  FROM `physio-data`.icu.icustays ie
  CROSS JOIN UNNEST(GENERATE_ARRAY(-24, CEIL(DATETIME_DIFF(ie.outtime, ie.intime, HOUR)))) AS hr WITH OFFSET AS n
  WHERE ie.intime >= DATETIME(2008, 1, 1, 0, 0, 0) AND DATE(ie.intime) < DATE '2020-01-01'
)
SELECT n.stay_id, episode, MIN(charttime) AS starttime, MAX(charttime) AS endtime, COUNT(h.hr) AS hours
  , APPROX_QUANTILES(gap, 100)[OFFSET(50)] AS median_gap, ANY_VALUE(modes HAVING MAX charttime) AS last_mode
FROM numbered n
LEFT JOIN hourly h ON h.stay_id = n.stay_id AND n.charttime > DATETIME_SUB(h.endtime, INTERVAL '1' HOUR) AND n.charttime <= h.endtime
GROUP BY n.stay_id, episode
HAVING MIN(charttime) != MAX(charttime)
UNION DISTINCT
SELECT stay_id, 0, NULL, NULL, 0, NULL, CAST(NULL AS STRING) FROM hourly WHERE hr = 0
