/** One query for each feature, on made-up events that look nothing like TPC-H. */

export function featureTables(rows: number): string {
  return `
    CREATE TABLE events AS
    SELECT i::INTEGER AS id,
           (mixed % ${rows / 10})::INTEGER AS person,
           (mixed % 23)::INTEGER AS kind,
           CASE WHEN mixed % 10 < 8 THEN 0 ELSE mixed % ${rows / 10} END::INTEGER AS skewed,
           CASE WHEN mixed % 10 = 3 THEN mixed % 1000 END::INTEGER AS rare,
           mixed * 4099 AS sparse,
           mixed * 4000000007 AS wide,
           (mixed % 100000) / 7.0 AS score,
           (mixed % 1000000 * 0.01)::DECIMAL(12,2) AS amount,
           (mixed::HUGEINT * 1000000000000000000 + i)::DECIMAL(38,4) AS huge,
           TIMESTAMP '2020-01-01' + to_seconds(mixed % 100000000) AS happened,
           'page-' || mixed % 500 AS page,
           'https://example.com/' || md5(i::VARCHAR) || '/item?id=' || mixed AS url
    FROM (SELECT i, (i * 48271 + 11) * (i % 1009 + 7919) % 2147483647 AS mixed FROM range(${rows}) r(i));
    CREATE TABLE people AS
    SELECT i::INTEGER AS id, (i // 3)::INTEGER AS boss, 'team ' || i % 40 AS team FROM range(${rows / 10}) r(i);
    CREATE TABLE visits AS SELECT url || '' AS url, sparse, wide, kind FROM events ORDER BY score, id;
    CREATE TABLE baskets AS
    SELECT id, [kind, person % 100, rare, id % 7][:id % 5] AS items, string_split(page || '-' || kind, '-') AS tags,
           {page: page, amount: amount, place: {kind: kind, score: score}} AS detail, MAP {'kind': kind, page: person} AS extras
    FROM events;
    CREATE TABLE bands AS SELECT i * 100 AS low, i * 100 + 100 AS high FROM range(100) r(i)`;
}

function overWindow(call: string): string {
  return `SELECT min(w), max(w), count(w) FROM (SELECT ${call} AS w FROM events)`;
}

export const FEATURE_QUERIES: Record<string, string> = {
  "sort numbers": "SELECT id FROM events ORDER BY score, id",
  "sort text": "SELECT id FROM events ORDER BY url",
  "sort mixed": "SELECT id FROM events ORDER BY page DESC, rare, happened, id",
  topk: "SELECT id, url FROM events ORDER BY score DESC, id LIMIT 20",
  "topk text": "SELECT id FROM events ORDER BY url LIMIT 20",
  "window rank": overWindow("rank() OVER (PARTITION BY person ORDER BY amount)"),
  "window lag": overWindow("amount - lag(amount) OVER (PARTITION BY kind ORDER BY happened, id)"),
  "window running": overWindow("sum(amount) OVER (PARTITION BY kind ORDER BY id)"),
  "window total": overWindow("avg(amount) OVER (PARTITION BY person)"),
  "window wide sum": overWindow("sum(amount) OVER (ORDER BY id ROWS 5000 PRECEDING)"),
  "window wide max": overWindow("max(score) OVER (ORDER BY id ROWS BETWEEN 900 PRECEDING AND 900 FOLLOWING)"),
  "window range": overWindow("count(*) OVER (ORDER BY amount RANGE BETWEEN 5 PRECEDING AND 5 FOLLOWING)"),
  "window median": overWindow("median(amount) OVER (ORDER BY id ROWS 100 PRECEDING)"),
  "count distinct": "SELECT kind, count(DISTINCT person), count(DISTINCT page) FROM events GROUP BY kind",
  median: "SELECT kind, median(score), stddev(score) FROM events GROUP BY kind",
  "median per person": "SELECT max(m) FROM (SELECT median(score) AS m FROM events GROUP BY person)",
  string_agg: "SELECT max(length(s)) FROM (SELECT string_agg(page, ',' ORDER BY id) AS s FROM events GROUP BY person)",
  cube: "SELECT kind, page, rare IS NULL, sum(amount), count(*) FROM events GROUP BY CUBE (1, 2, 3)",
  pivot: "PIVOT events ON kind USING sum(amount) GROUP BY page",
  "pivot wide": "PIVOT events ON page USING count(*) GROUP BY kind",
  "pivot per person":
    "SELECT max(a), max(c) FROM (SELECT person, kind, amount FROM events) PIVOT (sum(amount) FOR kind IN (1 a, 2 b, 3 c))",
  unpivot:
    "SELECT name, sum(value) FROM (UNPIVOT (SELECT id, kind, rare, person FROM events) ON kind, rare, person) GROUP BY name",
  union: "SELECT count(*) FROM (SELECT person, kind FROM events UNION SELECT skewed, kind FROM events)",
  "except all": "SELECT count(*) FROM (SELECT person FROM events EXCEPT ALL SELECT skewed FROM events)",
  "union labelled": `SELECT label, count(*), max(at_time) FROM (SELECT 'seen' AS label, happened AS at_time FROM events
    UNION ALL SELECT 'rare', happened FROM events WHERE rare IS NOT NULL) GROUP BY label`,
  "union text": "SELECT count(*) FROM (SELECT url FROM events UNION SELECT url FROM visits)",
  "sum for each period": `SELECT kind, ${Array.from({ length: 12 }, (_, i) => `sum(amount) FILTER (id // 90000 = ${i})`)}
    FROM events GROUP BY kind`,
  "topk computed": "SELECT id FROM events ORDER BY upper(url) LIMIT 10",
  "count of earlier": `SELECT max((SELECT count(*) FROM events b WHERE b.person = a.person AND b.happened < a.happened))
    FROM events a`,
  intersect:
    "SELECT count(*) FROM (SELECT url FROM events WHERE kind < 15 INTERSECT SELECT url FROM visits WHERE kind > 5)",
  "recursion wide": `WITH RECURSIVE below AS (SELECT 1 AS id, 0 AS depth UNION ALL
    SELECT p.id, depth + 1 FROM people p JOIN below b ON p.boss = b.id) SELECT depth, count(*) FROM below GROUP BY depth`,
  "recursion deep": `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n
    WHERE i < (SELECT count(*) // 10 FROM people)) SELECT sum(i) FROM n`,
  correlated:
    "SELECT count(*) FROM events e WHERE amount > (SELECT avg(amount) FROM events o WHERE o.person = e.person)",
  "not in": "SELECT count(*) FROM events WHERE person NOT IN (SELECT skewed FROM events WHERE kind = 3)",
  like: "SELECT count(*) FROM events WHERE url LIKE '%ab%c_/item%'",
  ilike: "SELECT count(*) FROM events WHERE url ILIKE '%ABC%'",
  regexp: "SELECT count(*) FROM events WHERE regexp_matches(url, '[0-9]{3}[a-f]/item')",
  "regexp extract": "SELECT max(regexp_extract(url, 'id=([0-9]+)', 1)) FROM events",
  "text functions": "SELECT max(upper(substr(url, 21, 8)) || '-' || replace(page, 'page', 'p')) FROM events",
  dates: "SELECT date_trunc('month', happened), dayname(happened), count(*) FROM events GROUP BY ALL",
  casts: "SELECT max(amount::VARCHAR), sum(id::VARCHAR::BIGINT), max(strftime(happened, '%Y-%m')) FROM events",
  "group long text": "SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM events GROUP BY url)",
  "group sparse": "SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM events GROUP BY sparse)",
  "group 64-bit": "SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM events GROUP BY wide)",
  "group two keys": "SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM events GROUP BY person, happened)",
  "group nulls": "SELECT rare, count(*), sum(rare), max(happened) FROM events GROUP BY rare",
  "join long text": "SELECT count(*), sum(b.kind) FROM events a JOIN visits b USING (url) WHERE a.kind < 12",
  "join sparse": "SELECT count(*), sum(b.kind) FROM events a JOIN visits b USING (sparse) WHERE a.kind < 12",
  "join 64-bit": "SELECT count(*), sum(b.kind) FROM events a JOIN visits b USING (wide) WHERE a.kind < 12",
  "join on patterns": `SELECT pattern, count(*) FROM events
    JOIN (VALUES ('%/a%'), ('%id=1%'), ('%77')) v(pattern) ON url LIKE pattern GROUP BY pattern`,
  "join within groups": `SELECT count(*) FROM events a JOIN events b
    ON a.person = b.person AND a.happened < b.happened AND a.score > b.score`,
  "join skewed": "SELECT team, sum(amount) FROM events e JOIN people p ON p.id = e.skewed GROUP BY team",
  "join full": "SELECT count(e.id), count(p.id) FROM events e FULL JOIN people p ON p.id = e.rare",
  "join bands": "SELECT low, count(*) FROM events JOIN bands ON amount >= low AND amount < high GROUP BY low",
  "join nearby": "SELECT count(*) FROM people a JOIN people b ON b.id BETWEEN a.id - 2 AND a.id + 2",
  unnest: "SELECT item, count(*) FROM (SELECT unnest(items) AS item FROM baskets) GROUP BY item",
  "unnest lateral": "SELECT tag, max(n), sum(id) FROM baskets, unnest(tags) WITH ORDINALITY u(tag, n) GROUP BY tag",
  "unnest split": "SELECT count(*), max(part) FROM (SELECT unnest(string_split(url, '/')) AS part FROM events)",
  "list per person": "SELECT max(len(l)), sum(l[1]) FROM (SELECT list(id) AS l FROM events GROUP BY person)",
  "list ordered": "SELECT max(l[2]) FROM (SELECT list(page ORDER BY happened, id) AS l FROM events GROUP BY person)",
  "list of structs": "SELECT max(l[1].s) FROM (SELECT list({k: kind, s: score}) AS l FROM events GROUP BY person)",
  "list functions": "SELECT sum(list_sum(items)), count(*) FILTER (list_contains(tags, '7')) FROM baskets",
  "list lambda": "SELECT sum(len([x * 2 FOR x IN items IF x > id % 20])) FROM baskets",
  "group list": "SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM baskets GROUP BY items)",
  "sort list": "SELECT id FROM baskets ORDER BY items, id",
  "struct fields": "SELECT detail.page, sum(detail.amount) FROM baskets WHERE detail.place.kind < 9 GROUP BY ALL",
  "map lookup": "SELECT sum(extras['kind']), count(extras['page-7']) FROM baskets",
  "38 digits": "SELECT kind, sum(huge), max(huge + amount) FROM events GROUP BY kind",
};
