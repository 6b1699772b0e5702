INSTALL httpfs;
LOAD httpfs;
SET threads = 4;
PRAGMA enable_progress_bar;
CREATE OR REPLACE TEMP VIEW requests AS
FROM read_parquet('logs/*.parquet', hive_partitioning = true, filename := true)
SELECT ts, path, status, bytes, headers.agent AS agent, string_split(path, '/')[2] AS section;
WITH buckets AS (
  SELECT bucket: time_bucket(INTERVAL 5 MINUTE, ts), section, hits: count(), errors: count() FILTER (status >= 500),
    list(DISTINCT agent)[1:3] AS agents, quantile_cont(bytes, [0.5, 0.99]) AS sizes, {'n': count(*), 's': sum(bytes)} AS totals
  FROM requests WHERE path.lower().starts_with('/api') GROUP BY ALL
), owners AS (SELECT * EXCLUDE (notes) FROM 'owners.csv'),
deploys AS (SELECT deployed_at, version, unnest(sections) AS section FROM read_json_auto('deploys.json'))
SELECT b.bucket, b.section, o.team, d.version, errors / hits AS error_rate, [upper(a) FOR a IN agents IF a IS NOT NULL] AS agents,
  list_transform(sizes, x -> x // 1024) AS kilobytes, totals.n, printf('%.2f', error_rate) AS shown
FROM buckets b
ASOF LEFT JOIN deploys d ON d.section = b.section AND b.bucket >= d.deployed_at
LEFT JOIN owners o ON o.section = b.section
QUALIFY error_rate > 2 * avg(error_rate) OVER (PARTITION BY b.section ORDER BY b.bucket RANGE BETWEEN INTERVAL 1 HOUR PRECEDING AND CURRENT ROW)
ORDER BY ALL;
