import { duckdb, formatDialect } from "sql-formatter";

/** Text that must come through as one piece: dbt's blocks and names in backticks. */
const UNTOUCHED = [String.raw`\{\{[^]*?\}\}`, String.raw`\{%[^]*?%\}`, String.raw`\{#[^]*?#\}`, "`[^`]*`"];

export function formatSql(sql: string): string {
  const formatted = formatDialect(sql, {
    dialect: duckdb,
    paramTypes: { numbered: ["$"], custom: UNTOUCHED.map((regex) => ({ regex })) },
  });
  return `${formatted}\n`;
}
