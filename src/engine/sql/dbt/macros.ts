import { quoteName } from "../source.ts";

/** What a Jinja expression stands for: SQL text, or a list of such. */
export type JinjaValue = string | readonly JinjaValue[];

export interface JinjaCall {
  readonly name: string;
  readonly positional: readonly JinjaValue[];
  readonly named: ReadonlyMap<string, JinjaValue>;
}

/** dbt's cross-database macros. On the right, `$1` is the first argument. */
const TEMPLATES: readonly (readonly [signature: string, sql: string])[] = [
  ["type_string()", "VARCHAR"],
  ["type_timestamp()", "TIMESTAMP"],
  ["type_float()", "DOUBLE"],
  ["type_numeric()", "DECIMAL(28, 6)"],
  ["type_bigint()", "BIGINT"],
  ["type_int()", "INTEGER"],
  ["type_boolean()", "BOOLEAN"],
  ["current_timestamp()", "now()"],
  ["current_timestamp_backcompat()", "now()"],
  ["current_timestamp_in_utc()", "now()"],
  ["current_timestamp_in_utc_backcompat()", "now()"],
  ["dateadd(datepart, interval, from_date_or_timestamp)", "dateadd($1, $2, $3)"],
  ["datediff(first_date, second_date, datepart)", "datediff($3, $1, $2)"],
  ["date_trunc(datepart, date)", "date_trunc('$1', $2)"],
  ["last_day(date, datepart)", "CAST(dateadd(day, -1, dateadd($2, 1, date_trunc('$2', $1))) AS DATE)"],
  ["date(year, month, day)", "make_date($1, $2, $3)"],
  ["cast(field, type)", "CAST($1 AS $2)"],
  ["safe_cast(field, type)", "TRY_CAST($1 AS $2)"],
  ["cast_bool_to_text(field)", "CAST($1 AS VARCHAR)"],
  ["string_literal(value)", "'$1'"],
  ["concat(fields)", "concat($1)"],
  ["hash(field)", "md5(CAST($1 AS VARCHAR))"],
  ["length(expression)", "length($1)"],
  ["position(substring_text, string_text)", "strpos($2, $1)"],
  ["replace(field, old_chars, new_chars)", "replace($1, $2, $3)"],
  ["right(string_text, length_expression)", "right($1, $2)"],
  ["split_part(string_text, delimiter_text, part_number)", "split_part($1, $2, $3)"],
  ["any_value(expression)", "any_value($1)"],
  ["bool_or(expression)", "bool_or($1)"],
  ["listagg(measure)", "string_agg($1, ',')"],
  ["listagg(measure, delimiter_text)", "string_agg($1, $2)"],
  ["listagg(measure, delimiter_text, order_by_clause)", "string_agg($1, $2 $3)"],
  ["equals(expr1, expr2)", "(($1) IS NOT DISTINCT FROM ($2))"],
  ["except()", "EXCEPT"],
  ["intersect()", "INTERSECT"],
  // From dbt_utils, because an opaque value could not stand where these do.
  ["star(from)", "*"],
  ["star(from, except)", "* EXCLUDE ($2)"],
  ["star(from, relation_alias)", "$2.*"],
  ["star(from, relation_alias, except)", "$2.* EXCLUDE ($3)"],
];

const MACROS = TEMPLATES.map(([signature, sql]) => {
  const [name, ...parameters] = signature.match(/\w+/g) ?? [];
  return { name, parameters, sql };
});

const MAX_GROUP_BY_POSITIONS = 1000;

export function asText(value: JinjaValue): string {
  return typeof value === "string" ? value : value.map(asText).join(", ");
}

/** A model's name carries its schema, as in dbt, so that a CTE of the same name does not hide it. */
export function relation(...path: readonly JinjaValue[]): string {
  return path.map((part) => quoteName(asText(part))).join(".");
}

/** A quoted hole takes an unknown macro bare, since the string would be unknown as a whole. */
function fill(sql: string, args: readonly string[]): string {
  return sql.replace(/('?)\$(\d)\1/g, (_, quote, n) => {
    const arg = args[n - 1];
    return arg.startsWith("{{") ? arg : quote + arg + quote;
  });
}

function expand({ name, positional, named }: JinjaCall): string | undefined {
  for (const macro of MACROS) {
    if (macro.name !== name || macro.parameters.length !== positional.length + named.size) continue;
    const args = macro.parameters.map((parameter, i) => positional[i] ?? named.get(parameter));
    if (args.every((arg) => arg !== undefined)) return fill(macro.sql, args.map(asText));
  }
  return undefined;
}

function groupBy(count: number): string | undefined {
  if (!Number.isInteger(count) || count < 1 || count > MAX_GROUP_BY_POSITIONS) return undefined;
  return `GROUP BY ${Array.from({ length: count }, (_, i) => i + 1).join(", ")}`;
}

/** Undefined for a macro that we do not know, and for a variable without a default. */
export function callMacro(call: JinjaCall): JinjaValue | undefined {
  const { name, positional, named } = call;
  switch (name) {
    case "config":
      return "";
    case "ref":
      return positional.length > 0 ? relation("main", positional[positional.length - 1]) : undefined;
    case "source": {
      const path = [...positional, ...named.values()];
      return path.length === 2 ? relation(...path) : undefined;
    }
    case "var":
    case "env_var":
      return positional[1] ?? named.get("default");
    case "dbt_utils.group_by":
      return groupBy(Number(positional[0] ?? named.get("n")));
    default:
      return expand({ ...call, name: name.replace(/^dbt(_utils)?\./, "") });
  }
}
