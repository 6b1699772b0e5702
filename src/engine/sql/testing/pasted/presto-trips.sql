SET SESSION cte_materialization_strategy = 'HEURISTIC';
WITH fees (city, fee) AS (VALUES ('sf', DECIMAL '1.50'), ('ny', DOUBLE '2.75')),
kinds AS (SELECT * FROM (VALUES 'pool', 'solo') AS t (kind)),
trips AS (
  SELECT t.trip_id, t.driver_id, t.city, CAST(t.fare AS double) AS fare, from_unixtime(t.requested_ms / 1000) AS requested,
    json_extract_scalar(t.context, '$.surge') AS surge, element_at(t.flags, 'kind') AS kind, stop.name AS stop_name,
    CAST(ROW(t.lat, t.lng) AS ROW(lat double, lng double)) AS origin,
    cardinality(filter(t.ratings, r -> r < 3)) AS bad_ratings, TRY(1 / t.distance) AS density
  FROM hive.rides.trips t
  CROSS JOIN UNNEST(t.stops) WITH ORDINALITY AS stop (name, position)
  WHERE t.datestr >= date_format(date_add('day', -28, current_date), '%Y-%m-%d')
    AND regexp_like(t.status, 'done|paid') AND t.requested_ms > to_unixtime(TIMESTAMP '2024-01-01 00:00:00') * 1000
),
weekly AS (
  SELECT date_trunc('week', requested) AS week, city, approx_distinct(driver_id) AS drivers,
    approx_percentile(fare, 0.9) AS p90, max_by(trip_id, fare) AS priciest, count_if(bad_ratings > 0) AS complaints,
    map_agg(kind, fare) AS fares, arbitrary(surge) AS surge
  FROM trips WHERE kind IN (SELECT kind FROM kinds)
  GROUP BY 1, 2
)
SELECT a.week, a.city, a.drivers, 1e0 * a.drivers / NULLIF(b.drivers, 0) AS growth, a.p90 + f.fee AS p90_with_fee,
  date_diff('day', a.week, current_timestamp) AS days_ago, a.fares['pool'] AS pool_fare
FROM weekly a
LEFT JOIN weekly b ON b.city = a.city AND b.week = a.week - INTERVAL '7' DAY
JOIN fees f ON f.city = a.city
ORDER BY a.week DESC OFFSET 5 LIMIT 20
