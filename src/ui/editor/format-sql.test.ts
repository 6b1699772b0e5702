import { expect, test } from "vitest";
import { formatSql } from "./format-sql.ts";

test("formatting lays out clauses, and leaves dbt's blocks and backtick names whole", () => {
  expect(formatSql("select `a b`,x from {{ ref('t') }} where y=$1")).toBe(
    "select\n  `a b`,\n  x\nfrom\n  {{ ref('t') }}\nwhere\n  y = $1\n",
  );
});
