/**
 * Other dialects' calls, and what each is in DuckDB's. A name alone is another name for a function. In a call, `part`
 * is a date part, bare or quoted, and `PART` is a bare one; either fills in PART on the right. Nothing here may change
 * the meaning of a call that DuckDB accepts.
 */
const TABLE: readonly (readonly [foreign: string, duckDb: string])[] = [
  // MySQL, StarRocks
  ["rand", "random"],
  ["std", "stddev_pop"],
  ["mid", "substring"],
  ["space(n)", "repeat(' ', $1)"],
  ["locate(a, b)", "strpos($2, $1)"],
  ["isnull(a)", "($1 IS NULL)"],
  ["datediff(a, b)", "date_diff('day', CAST($2 AS DATE), CAST($1 AS DATE))"],
  ["timestampdiff(part, a, b)", "date_sub('PART', $2, $3)"],
  ["timestampadd(part, n, a)", "($3 + INTERVAL ($2) PART)"],
  ["date_sub(a, b)", "($1 - $2)"],
  ["adddate(a, b)", "($1 + $2)"],
  ["subdate(a, b)", "($1 - $2)"],
  ["from_unixtime(a)", "epoch_ms(CAST($1 * 1000.0 AS BIGINT))"],
  ["unix_timestamp(a)", "CAST(floor(epoch($1)) AS BIGINT)"],
  ["truncate(a, b)", "trunc($1, $2)"],

  // PostgreSQL
  ["btrim", "trim"],
  ["every", "bool_and"],
  ["lpad(a, n)", "lpad($1, $2, ' ')"],
  ["rpad(a, n)", "rpad($1, $2, ' ')"],

  // Presto, Trino
  ["date_add(part, n, a)", "($3 + INTERVAL ($2) PART)"],
  ["day_of_week(a)", "isodow($1)"],
  ["day_of_month(a)", "day($1)"],
  ["day_of_year(a)", "dayofyear($1)"],
  ["week_of_year(a)", "week($1)"],
  ["last_day_of_month(a)", "last_day($1)"],
  ["to_unixtime(a)", "epoch($1)"],
  ["from_iso8601_date(a)", "CAST($1 AS DATE)"],
  ["regexp_like(a, b)", "regexp_matches($1, $2)"],
  ["codepoint", "unicode"],
  ["levenshtein_distance", "levenshtein"],
  ["is_nan", "isnan"],
  ["is_finite", "isfinite"],

  // Snowflake, Redshift
  ["iff(a, b, c)", "CASE WHEN $1 THEN $2 ELSE $3 END"],
  ["iif(a, b, c)", "CASE WHEN $1 THEN $2 ELSE $3 END"],
  ["nvl", "coalesce"],
  ["isnull(a, b)", "coalesce($1, $2)"],
  ["nvl2(a, b, c)", "CASE WHEN $1 IS NOT NULL THEN $2 ELSE $3 END"],
  ["zeroifnull(a)", "coalesce($1, 0)"],
  ["nullifzero(a)", "nullif($1, 0)"],
  ["div0(a, b)", "CASE WHEN $2 = 0 THEN 0 ELSE $1 / $2 END"],
  ["div0null(a, b)", "CASE WHEN coalesce($2, 0) = 0 THEN 0 ELSE $1 / $2 END"],
  ["equal_null(a, b)", "($1 IS NOT DISTINCT FROM $2)"],
  ["dateadd(part, n, a)", "($3 + INTERVAL ($2) PART)"],
  ["timeadd(part, n, a)", "($3 + INTERVAL ($2) PART)"],
  ["add_months(a, n)", "($1 + INTERVAL ($2) month)"],
  ["datediff(PART, a, b)", "date_diff('PART', $2, $3)"],
  ["date_part(PART, a)", "date_part('PART', $2)"],
  ["datepart(PART, a)", "date_part('PART', $2)"],
  ["to_date(a)", "CAST($1 AS DATE)"],
  ["try_to_date(a)", "TRY_CAST($1 AS DATE)"],
  ["to_timestamp_ntz(a)", "CAST($1 AS TIMESTAMP)"],
  ["try_to_timestamp(a)", "TRY_CAST($1 AS TIMESTAMP)"],
  ["to_varchar(a)", "CAST($1 AS VARCHAR)"],
  ["to_char(a)", "CAST($1 AS VARCHAR)"],
  ["to_double(a)", "CAST($1 AS DOUBLE)"],
  ["to_number(a)", "CAST($1 AS DECIMAL(38, 0))"],
  ["try_to_number(a)", "TRY_CAST($1 AS DECIMAL(38, 0))"],
  ["date_from_parts", "make_date"],
  ["time_from_parts", "make_time"],
  ["timestamp_from_parts", "make_timestamp"],
  ["dayofweekiso", "isodow"],
  ["weekiso", "week"],
  ["editdistance", "levenshtein"],
  ["uuid_string()", "CAST(uuid() AS VARCHAR)"],
  ["bitand(a, b)", "($1 & $2)"],
  ["bitor(a, b)", "($1 | $2)"],
  ["charindex(a, b)", "strpos($2, $1)"],
  ["startswith", "starts_with"],
  ["endswith", "ends_with"],
  ["booland_agg", "bool_and"],
  ["boolor_agg", "bool_or"],
  ["square(a)", "pow($1, 2)"],

  // BigQuery
  ["logical_and", "bool_and"],
  ["logical_or", "bool_or"],
  ["safe_divide(a, b)", "($1 / nullif($2, 0))"],
  ["ieee_divide(a, b)", "(CAST($1 AS DOUBLE) / $2)"],
  ["div(a, b)", "($1 // $2)"],
  ["regexp_contains", "regexp_matches"],
  ["generate_uuid()", "CAST(uuid() AS VARCHAR)"],
  ["byte_length", "strlen"],
  ["is_inf", "isinf"],
  ["unix_millis(a)", "epoch_ms(CAST($1 AS TIMESTAMP))"],
  ["unix_micros", "epoch_us"],
  ["unix_date(a)", "(CAST($1 AS DATE) - DATE '1970-01-01')"],
  ["date(y, m, d)", "make_date($1, $2, $3)"],
  ["timestamp(a)", "CAST($1 AS TIMESTAMP)"],
  ["datetime(a)", "CAST($1 AS TIMESTAMP)"],
  ["date_trunc(a, PART)", "date_trunc('PART', $1)"],
  ["datetime_trunc(a, PART)", "CAST(date_trunc('PART', $1) AS TIMESTAMP)"],
  ["timestamp_trunc(a, PART)", "CAST(date_trunc('PART', $1) AS TIMESTAMP)"],
  ["date_diff(a, b, PART)", "date_diff('PART', $2, $1)"],
  ["datetime_diff(a, b, PART)", "date_diff('PART', $2, $1)"],
  ["timestamp_diff(a, b, PART)", "date_sub('PART', $2, $1)"],
  ["datetime_add(a, b)", "($1 + $2)"],
  ["timestamp_add(a, b)", "($1 + $2)"],
  ["datetime_sub(a, b)", "($1 - $2)"],
  ["timestamp_sub(a, b)", "($1 - $2)"],
  ["time_diff(a, b, PART)", "date_sub('PART', $2, $1)"],
  ["last_day(a, part)", "CAST(date_trunc('PART', $1) + INTERVAL 1 PART - INTERVAL 1 day AS DATE)"],
  ["datetime(y, m, d, h, n, s)", "make_timestamp($1, $2, $3, $4, $5, $6)"],
  ["parse_datetime(f, a)", "strptime($2, $1)"],
  ["format_date(f, a)", "strftime($2, $1)"],
  ["format_datetime(f, a)", "strftime($2, $1)"],
  ["format_timestamp(f, a)", "strftime($2, $1)"],
  ["parse_date(f, a)", "CAST(strptime($2, $1) AS DATE)"],
  ["parse_timestamp(f, a)", "strptime($2, $1)"],
  ["timestamp_seconds(a)", "epoch_ms(CAST($1 AS BIGINT) * 1000)"],
  ["timestamp_millis(a)", "epoch_ms(CAST($1 AS BIGINT))"],
  ["timestamp_micros(a)", "make_timestamp(CAST($1 AS BIGINT))"],
  ["unix_seconds(a)", "CAST(floor(epoch($1)) AS BIGINT)"],

  // Snowflake again: after BigQuery's, so that date_trunc(day, month) truncates the column `day`.
  ["date_trunc(PART, a)", "date_trunc('PART', $2)"],
];

const DATE_PARTS: Readonly<Record<string, string>> = {
  year: "years yy yyyy yr yrs",
  quarter: "quarters qq qtr",
  month: "months mm mon mons",
  week: "weeks wk ww isoweek weekiso",
  day: "days dd",
  hour: "hours hh hr hrs",
  minute: "minutes mi min mins",
  second: "seconds ss sec secs",
  millisecond: "milliseconds ms msec",
  microsecond: "microseconds us usec",
  dow: "dayofweek dw weekday",
  doy: "dayofyear dy",
  isodow: "dayofweekiso",
  isoyear: "yearofweekiso",
  epoch: "epoch_second",
};

export interface Spelling {
  /** The template is only a function's name, and takes any arguments. */
  readonly renames: boolean;
  readonly parameters: readonly string[];
  readonly template: string;
}

export const SPELLINGS = new Map<string, Spelling[]>();
for (const [foreign, template] of TABLE) {
  const [name, ...parameters] = foreign.match(/\w+/g) ?? [foreign];
  SPELLINGS.set(name, [...(SPELLINGS.get(name) ?? []), { renames: name === foreign, parameters, template }]);
}

const PART_NAMES = new Map(
  Object.entries(DATE_PARTS).flatMap(([part, others]) => [part, ...others.split(" ")].map((name) => [name, part])),
);

/** DuckDB's name for a date part, from any dialect's. */
export function datePart(name: string): string | undefined {
  return PART_NAMES.get(name.toLowerCase());
}

export const CHOSEN_WEEK = "A week that starts on a chosen day";
