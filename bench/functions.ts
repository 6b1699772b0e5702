/** One query for each commonly used function or cast, on a made-up web log. */

export function logTable(rows: number): string {
  return `
    CREATE TABLE log AS
    SELECT *, happened::VARCHAR AS happened_text, score::VARCHAR AS score_text, amount::VARCHAR AS amount_text,
           id::VARCHAR AS id_text
    FROM (
      SELECT mixed * 4000000007 + i AS id,
             (mixed % ${rows / 10}) * 922337203685 AS visitor,
             (mixed % 5000)::INTEGER AS bytes,
             TIMESTAMP '2024-01-01' + to_seconds(mixed % 7862400) AS happened,
             TIMESTAMP '2024-01-01' + to_microseconds(mixed % 7862400 * 1000000 + mixed % 7200011 * 1000) AS ended,
             'http' || CASE WHEN mixed % 5 > 0 THEN 's' ELSE '' END || '://' || CASE WHEN mixed % 3 = 0 THEN 'www.' ELSE '' END
               || 'site' || mixed % 997 || '.example.com/' || ['News', 'shop', 'blog/posts', 'google'][mixed % 31 % 4 + 1]
               || '/' || hex(mixed) || '?id=' || i || '&ref=' || mixed % 89 AS url,
             CASE WHEN mixed % 8 = 0 THEN ' How to find ' || mixed % 200003 || ' things ' ELSE '' END AS phrase,
             (mixed % 1000003) / 7.0 AS score,
             (mixed % 1000000 * 0.01)::DECIMAL(12,2) AS amount
      FROM (SELECT i, (i * 48271 + 11) * (i % 1009 + 7919) % 2147483647 AS mixed FROM range(${rows}) r(i)))`;
}

/** Comparing reads the text, which `length` would let an engine skip making. */
function greatest(expression: string): string {
  return `SELECT max(${expression}) FROM log`;
}

function total(expression: string): string {
  return `SELECT sum(${expression}) FROM log`;
}

function counted(condition: string): string {
  return `SELECT count(*) FROM log WHERE ${condition}`;
}

function grouped(key: string): string {
  return `SELECT ${key} AS k, count(*) AS n FROM log GROUP BY k ORDER BY n DESC, k LIMIT 10`;
}

function inFewGroups(call: string): string {
  return `SELECT bytes % 50, ${call} FROM log GROUP BY 1`;
}

function perVisitor(call: string): string {
  return `SELECT count(x), max(x) FROM (SELECT ${call} AS x FROM log GROUP BY visitor)`;
}

function overWindow(call: string): string {
  return `SELECT count(x), max(x) FROM (SELECT ${call} AS x FROM log WINDOW w AS (PARTITION BY visitor ORDER BY happened, id))`;
}

export const FUNCTION_QUERIES: Record<string, string> = {
  "regexp_replace group": grouped(String.raw`regexp_replace(url, '^https?://(?:www\.)?([^/]+)/.*$', '\1')`),
  "regexp_replace all": greatest("regexp_replace(url, '[0-9]+', '#', 'g')"),
  "regexp_extract group": grouped("regexp_extract(url, '[?&]ref=([^&]*)', 1)"),
  "regexp_extract repeat": greatest(String.raw`regexp_extract(url, '//((?:\w+\.)+)com', 1)`),
  regexp_matches: counted("regexp_matches(url, '/(shop|blog)/.*ref=1')"),
  "regexp_matches caseless": counted("regexp_matches(url, 'news/[0-9]+a', 'i')"),
  "like infix": counted("url LIKE '%google%'"),
  "like infixes": counted("url LIKE '%shop%ref=7%'"),
  "like suffix": counted("url LIKE '%ref=42'"),
  "like prefix": counted("url LIKE 'https://www.%'"),
  "like underscore": counted("url LIKE '%site_7.%'"),
  "like mostly empty": counted("phrase LIKE '%find 12%'"),
  ilike: counted("url ILIKE '%news%'"),
  contains: counted("contains(url, '/posts/')"),
  strpos: total("strpos(url, '?')"),
  split_part: grouped("split_part(url, '/', 3)"),
  "split_part last": greatest("split_part(url, '=', -1)"),
  "unnest split": "SELECT count(*), max(part) FROM (SELECT unnest(string_split(url, '/')) AS part FROM log)",
  "split element": grouped("string_split(url, '/')[4]"),
  substring: greatest("substring(url, 12, 20)"),
  left: grouped("left(url, 14)"),
  right: grouped("right(url, 6)"),
  replace: greatest("replace(url, 'example.com', 'example.org')"),
  lower: greatest("lower(url)"),
  upper: greatest("upper(url)"),
  trim: greatest("trim(phrase)"),
  "trim characters": greatest("trim(url, 'htps:/0123456789')"),
  reverse: greatest("reverse(url)"),
  length: total("length(url)"),
  strlen: total("strlen(url)"),
  lpad: greatest("lpad(bytes::VARCHAR, 8, '0')"),
  hex: greatest("hex(id)"),
  "hex text": greatest("hex(url)"),
  "concat operator": greatest("url || '#' || phrase"),
  concat: greatest("concat(phrase, ':', bytes, ':', id_text)"),
  concat_ws: greatest("concat_ws('-', visitor, bytes, phrase)"),
  "min max text": "SELECT min(url), max(url) FROM log",
  "md5 key": greatest(
    "md5(coalesce(id::VARCHAR, '') || '-' || coalesce(happened::VARCHAR, '') || '-' || coalesce(bytes::VARCHAR, ''))",
  ),
  md5: greatest("md5(url)"),
  sha256: greatest("sha256(url)"),
  levenshtein: total("levenshtein(id_text, score_text)"),
  printf: greatest("printf('%d: %.2f', bytes, score)"),
  "strftime month": grouped("strftime(happened, '%Y-%m')"),
  "strftime hour": grouped("strftime(happened, '%Y-%m-%d %H:00')"),
  "strftime minute": grouped("strftime(happened, '%H:%M')"),
  "strftime second": greatest("strftime(happened, '%d/%m/%Y %H:%M:%S')"),
  strptime: greatest("strptime(happened_text, '%Y-%m-%d %H:%M:%S')"),
  "timestamp to text": greatest("ended::VARCHAR"),
  "text to timestamp": greatest("happened_text::TIMESTAMP"),
  "text to date": greatest("left(happened_text, 10)::DATE"),
  "bigint to text": greatest("id::VARCHAR"),
  "text to bigint": greatest("id_text::BIGINT"),
  "double to text": greatest("score::VARCHAR"),
  "text to double": greatest("score_text::DOUBLE"),
  "decimal to text": greatest("amount::VARCHAR"),
  "text to decimal": total("amount_text::DECIMAL(12,2)"),
  "try_cast failing": "SELECT count(try_cast(score_text AS DATE)), count(try_cast(url AS INTEGER)) FROM log",
  "double to decimal": total("score::DECIMAL(18,3)"),
  "double to integer": total("score::INTEGER"),
  "timestamp to date": grouped("happened::DATE"),
  "date_trunc minute": grouped("date_trunc('minute', happened)"),
  "date_trunc hour": grouped("date_trunc('hour', happened)"),
  "date_trunc week": grouped("date_trunc('week', happened)"),
  time_bucket: grouped("time_bucket(INTERVAL 15 MINUTE, happened)"),
  hour: grouped("hour(happened)"),
  "extract minute": grouped("extract(minute FROM happened)"),
  "extract dow": grouped("extract(dow FROM happened)"),
  epoch: greatest("epoch(happened)"),
  "add interval": counted("happened + INTERVAL 30 MINUTE < ended"),
  "add months": greatest("happened + INTERVAL 1 MONTH"),
  "add varying interval": greatest("happened + INTERVAL (bytes) SECOND"),
  "interval comparison": counted("ended - happened > INTERVAL 30 MINUTE"),
  "interval epoch": greatest("epoch(ended - happened)"),
  "interval max": greatest("ended - happened"),
  "interval column": `SELECT count(*) FROM (SELECT ended - happened AS took FROM log ORDER BY took LIMIT 500000)
    WHERE took > INTERVAL 5 MINUTE`,
  "date_diff second": total("date_diff('second', happened, ended)"),
  "date_diff day": total("date_diff('day', happened, ended)"),
  "round double": greatest("round(score, 2)"),
  "round decimal": total("round(amount, 1)"),
  floor: grouped("floor(score / 1000)"),
  "ln sqrt pow": greatest("ln(score + 1) + sqrt(score) + pow(score, 2)"),
  "abs greatest": total("greatest(abs(bytes - 2500), 100)"),
  "integer division": grouped("bytes // 100"),
  "64-bit remainder": grouped("id % 16"),
  "case nullif": grouped(
    "CASE WHEN nullif(phrase, '') IS NULL THEN 'none' WHEN bytes > 99 THEN 'big' ELSE 'small' END",
  ),
  "coalesce text": greatest("coalesce(nullif(phrase, ''), url)"),
  "compare text": counted("url > 'https://site5'"),
  "distinct lower": "SELECT count(DISTINCT lower(url)) FROM log",
  "interval to text": greatest("(ended - happened)::VARCHAR"),
  age: greatest("age(ended, happened)"),
  make_date: grouped("make_date(year(happened), month(happened), 1)"),
  log10: grouped("floor(log10(score + 1))"),
  "64-bit quotient": greatest("id // 1000"),
  "64-bit to double": greatest("id::DOUBLE"),
  "64-bit mask": total("id & 255"),
  "64-bit abs": greatest("abs(id - visitor)"),
  "64-bit list": counted("visitor IN (922337203685, 9223372036850, 92233720368500000, 7)"),
  "64-bit case": inFewGroups("count(DISTINCT CASE WHEN score > 50000 THEN visitor END)"),
  "quantile by hour": "SELECT date_trunc('hour', happened), quantile_cont(score, 0.95) FROM log GROUP BY 1",
  "quantile list": inFewGroups("quantile_cont(amount, [0.5, 0.9, 0.99])"),
  "median interval": inFewGroups("median(ended - happened)"),
  "avg interval": inFewGroups("avg(ended - happened)"),
  mad: inFewGroups("mad(score)"),
  corr: inFewGroups("corr(score, bytes)"),
  histogram: inFewGroups("cardinality(histogram(bytes % 7))"),
  "max of three": inFewGroups("max(score, 3)"),
  bool_or: perVisitor("bool_or(bytes > 4000)"),
  "first ordered": perVisitor("first(url ORDER BY happened, id)"),
  "min text by group": perVisitor("min(url)"),
  "64-bit sum": perVisitor("sum(id)"),
  string_agg: perVisitor("length(string_agg(amount_text, ','))"),
  "lead text": overWindow("lead(url) OVER w"),
  "fill forward": overWindow("last_value(nullif(phrase, '') IGNORE NULLS) OVER w"),
  "partition by text": overWindow("row_number() OVER (PARTITION BY url ORDER BY id)"),
  "share of total": overWindow("amount / sum(amount) OVER ()"),
};
