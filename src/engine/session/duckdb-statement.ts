import { type Catalog, relationName } from "../catalog/catalog.ts";
import type { ParsedStatement } from "../sql/parser.ts";
import { quoteName } from "../sql/source.ts";
import { formatterFor } from "../types/format.ts";
import type { Settings } from "../types/option.ts";
import { TIMESTAMP } from "../types/sql-type.ts";
import type { Exact } from "../types/value.ts";

/** What DuckDB must run to keep in step with a statement that succeeded here on `catalog`. */
export function duckDbStatement(
  statement: ParsedStatement,
  catalog: Catalog,
  settings: Settings,
  now: Exact,
): string | undefined {
  const { syntax } = statement;
  if (syntax.kind === "set" || syntax.kind === "addConstraint" || (syntax.kind === "explain" && !syntax.analyze))
    return undefined;
  if (
    syntax.kind === "drop" &&
    syntax.object !== "schema" &&
    !syntax.names.some((name) => catalog.find(relationName(name)))
  )
    return undefined;
  const text = statement.toDuckDb({
    now: formatterFor(TIMESTAMP)(now),
    dataFusionNames: settings.cte_policy === "datafusion",
  });
  if (syntax.kind !== "createTable" && syntax.kind !== "createTableAs" && syntax.kind !== "createView") return text;
  const { schema } = relationName(syntax.name);
  return catalog.hasSchema(schema) ? text : `CREATE SCHEMA ${quoteName(schema)};\n${text}`;
}
