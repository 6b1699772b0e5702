import { expect, test } from "vitest";
import { parseScript } from "../parser.ts";
import { refusal, sent, shape } from "../testing/parsing.ts";

test.each([
  ["{{ config(a={'b': {'c': '}}'}}) }} FROM {{ ref('pkg', 'a') }}", 'FROM "main"."a"'],
  ["FROM {{- source('s', \"t\") -}} {# it's #}, {{ this }}", 'FROM "s"."t" , "main"."this"'],
  ["SELECT {{ var('n', 3) }}, '{{ var('d', '2024') }}-01', a_{{ var('s') }}", "SELECT 3, '2024-01', a_s"],
  ["FROM {{ var('t', ref('a')) }}", 'FROM "main"."a"'],
  ["SELECT a::{{ dbt.type_timestamp() }}, {{ dbt.concat(['a', \"'-'\"]) }}", "SELECT a::TIMESTAMP, concat(a, '-')"],
  ["SELECT {{ dbt.dateadd('day', from_date_or_timestamp='d', interval=-var('n')) }}", "SELECT {{ dbt.dateadd }}"],
  ["SELECT {{ dbt.dateadd('day', from_date_or_timestamp='d', interval=-1) }}", "SELECT (d + INTERVAL (-1) day)"],
  [
    "SELECT 1 {% if is_incremental() %} + 2 {% if x %} {% else %} {% endif %} {% else %} + 3 {% endif %}",
    "SELECT 1 + 3",
  ],
  ["SELECT 1 {%- if not is_incremental() -%} + 2 {% else %} + 3 {% endif %} + 4", "SELECT 1 + 2 + 4"],
])("%s becomes %s", (model, sql) => {
  expect(sent(model)).toBe(sql);
});

test("braces in ordinary strings and comments are left alone", () => {
  const sql = "SELECT '{{1,2},{3}}', '{% x %}', '{{ name }}', $${#$$ /* {% for %} */ FROM t";
  expect(sent(sql)).toBe(sql);
});

test("an unknown macro or variable is opaque, and so is a string that holds one", () => {
  expect(shape("{{ cents('a') }} + 1")).toBe("(+ (The macro cents) 1)");
  expect(shape("DATE '{{ var(\"start\") }}'")).toBe("(cast (The macro var) date)");
});

test("spans point into the model as it was written", () => {
  const model = "{{ config(a=1) }}\nSELECT {{ var('n', 100) }} + total FROM {{ ref('orders') }} o";
  const { items, from } = parseScript(model)[0].body;
  const text = ({ span }) => model.slice(span.start, span.end);
  expect([...items[0].expression.operands, from].map(text)).toEqual([
    "{{ var('n', 100) }}",
    "total",
    "{{ ref('orders') }} o",
  ]);
});

test("any other block is refused at its place, with advice", () => {
  const { kind, message, at } = refusal("SELECT {% for a in b %} 1 {% endfor %}");
  expect({ kind, at }).toEqual({ kind: "unsupported", at: "{% for a in b %}" });
  expect(message).toContain("compiled SQL");
  expect(refusal("SELECT 1 {% if is_incremental() or x %} + 1 {% endif %}").kind).toBe("unsupported");
  expect(refusal("SELECT 1 {% if is_incremental() %}").message).toContain("never closed");
});
