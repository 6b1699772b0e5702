-- One row for each stay, with the worst readings of its first day.
DROP TABLE IF EXISTS derived.first_day_score CASCADE;
CREATE TABLE derived.first_day_score AS
WITH stays AS (
  SELECT s.patient_id, s.admission_id, s.stay_id, s.intime, s.outtime
    , EXTRACT(EPOCH FROM s.outtime - s.intime) / 3600.0 AS hours_in_unit
    , DENSE_RANK() OVER (PARTITION BY s.patient_id ORDER BY s.intime) AS stay_seq
    , ROUND((CAST(a.admittime AS date) - CAST(p.dob AS date)) / 365.242, 4) AS age
  FROM icu.stays s
  INNER JOIN hosp.admissions a ON s.admission_id = a.admission_id
  INNER JOIN hosp.patients p USING (patient_id)
  WHERE a.has_chart_data = 1 AND s.outtime IS NOT NULL
), hours AS (
  SELECT stay_id, generate_series(0, ceil(hours_in_unit)::int) AS hr FROM stays
), readings AS (
  SELECT st.stay_id, ce.charttime
    , CASE WHEN itemid IN (211, 220045) AND valuenum > 0 AND valuenum < 300 THEN 1
           WHEN itemid IN (51, 442, 455) AND valuenum BETWEEN 0 AND 400 THEN 2
           WHEN itemid = ANY (ARRAY[223761, 678]) THEN 3 ELSE NULL END AS vital_id
    , CASE WHEN itemid IN (223761, 678) THEN (valuenum - 32) / 1.8 ELSE valuenum END AS valuenum
  FROM stays st
  LEFT JOIN icu.chartevents ce
    ON st.stay_id = ce.stay_id
   AND ce.charttime BETWEEN st.intime - interval '6' hour AND st.intime + INTERVAL '1 day'
   AND ce.error IS DISTINCT FROM 1
), worst AS (
  SELECT stay_id
    , min(CASE WHEN vital_id = 1 THEN valuenum END) heart_rate_min
    , max(valuenum) FILTER (WHERE vital_id = 1) heart_rate_max
    , percentile_cont(0.5) WITHIN GROUP (ORDER BY valuenum) AS median_reading
    , array_agg(DISTINCT vital_id ORDER BY vital_id) AS seen
  FROM readings GROUP BY 1
), notes AS (
  SELECT DISTINCT ON (admission_id) admission_id, substring(text FROM 'EF: ([0-9]+)%')::numeric AS ejection
  FROM hosp.notes
  WHERE category ILIKE '%echo%' AND text ~* 'ejection' AND text !~ '^\s*$'
  ORDER BY admission_id, chartdate DESC NULLS LAST
)
SELECT st.*, w.heart_rate_min, w.heart_rate_max, w.median_reading, n.ejection, last_lab.valuenum AS last_creatinine
  , (SELECT count(*) FROM hours h WHERE h.stay_id = st.stay_id) AS n_hours
  , COALESCE(CASE WHEN w.heart_rate_max >= 160 THEN 7 WHEN w.heart_rate_min < 40 THEN 11 END, 0)
    + (st.age > 80)::int * 18 AS score
  , to_char(st.intime AT TIME ZONE 'UTC', 'YYYY-MM') AS month
FROM stays st
LEFT JOIN worst w ON w.stay_id = st.stay_id
LEFT JOIN notes n ON n.admission_id = st.admission_id
LEFT JOIN LATERAL (
  SELECT le.valuenum FROM hosp.labevents le
  WHERE le.admission_id = st.admission_id AND le.itemid = 50912 ORDER BY le.charttime DESC LIMIT 1
) last_lab ON TRUE
ORDER BY st.stay_id;
CREATE INDEX first_day_score_stay ON derived.first_day_score (stay_id);
GRANT SELECT ON derived.first_day_score TO analysts;
