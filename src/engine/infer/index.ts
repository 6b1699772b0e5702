import { attempt } from "../bind/convert.ts";
import { type BindContext, bindQuery, type FunctionColumns } from "../bind/index.ts";
import { type Catalog, DEFAULT_SCHEMA, displayName, type RelationName, relationName } from "../catalog/catalog.ts";
import { columnOf } from "../catalog/column-builder.ts";
import type { Table, TableColumn } from "../catalog/table.ts";
import { TableData } from "../catalog/table-data.ts";
import type { Statement } from "../sql/ast.ts";
import { quoteName } from "../sql/source.ts";
import { MICROS_PER_DAY } from "../types/calendar.ts";
import { SqlError, type Warning } from "../types/errors.ts";
import { typeName } from "../types/sql-type.ts";
import { readStatement } from "./read-statement.ts";
import { fillTables } from "./rows.ts";
import { declaredColumns, type MissingTable, Survey } from "./survey.ts";
import { Wishes } from "./wishes.ts";

export interface Inference {
  /** The given catalog with the made-up tables added. */
  readonly catalog: Catalog;
  readonly tables: readonly Table[];
  /** Statements that create those tables, for the user to correct. */
  readonly ddl: string;
  readonly warnings: readonly Warning[];
  readonly functionColumns: FunctionColumns;
}

/**
 * Makes up the tables that a script names and the catalog lacks. Columns and types come from the syntax.
 * The script is then bound against empty tables, and its plans tell which rows would give a result.
 */
export function inferTables(statements: readonly Statement[], catalog: Catalog): Inference {
  const today = Math.floor((Date.now() * 1000) / MICROS_PER_DAY) * MICROS_PER_DAY;
  const context: BindContext = { catalog, settings: { infer_tables: true }, now: today, warn() {} };
  const survey = new Survey(context);
  for (const statement of statements) readStatement(statement, survey);
  if (survey.missing.size + survey.functions.size === 0) {
    return { catalog, tables: [], ddl: "", warnings: [], functionColumns: new Map() };
  }
  survey.conclude();
  const functionColumns = new Map([...survey.functions].map(([syntax, draft]) => [syntax, survey.columnsOf(draft)]));
  const missing = [...survey.missing.values()].filter((table) => !table.isSlip());
  const empty = missing.map((table) => ({ ...emptyTable(table, survey.columnsOf(table.draft)), madeUp: true }));
  const wishes = readWishes(statements, { ...context, catalog: withTables(catalog, empty), functionColumns });
  const tables = fillTables(empty, wishes);
  const warnings = missing.length > 0 ? [madeUpWarning(missing)] : [];
  return { catalog: withTables(catalog, tables), tables, ddl: ddlFor(tables), warnings, functionColumns };
}

function withTables(catalog: Catalog, tables: readonly Table[]): Catalog {
  return tables.reduce((all, table) => all.with(table), catalog);
}

function emptyTable({ schema, name }: RelationName, columns: readonly TableColumn[]): Table {
  const data = new TableData(
    columns.map(({ type }) => columnOf(type, [])),
    0,
  );
  return { schema, name, columns, data };
}

/** A table made from a query counts as a view here, so that later filters reach the tables behind it. */
function readWishes(statements: readonly Statement[], context: BindContext): Wishes {
  const wishes = new Wishes();
  let { catalog } = context;
  for (const written of statements) {
    const statement = written.kind === "explain" ? written.statement : written;
    const query = statement.kind === "query" ? statement : "query" in statement && statement.query;
    const bound = query && attempt(() => bindQuery(query, { ...context, catalog }));
    if (bound && !(bound instanceof SqlError)) wishes.read(bound.plan);
    if (statement.kind === "createTable") {
      catalog = catalog.with(emptyTable(relationName(statement.name), declaredColumns(statement.columns)));
    } else if (statement.kind === "createTableAs" || statement.kind === "createView") {
      const columnNames = statement.columns.map(({ text }) => text);
      catalog = catalog.with({ ...relationName(statement.name), columnNames, query: statement.query, script: "" });
    }
  }
  return wishes;
}

function madeUpWarning(missing: readonly MissingTable[]): Warning {
  const names = new Intl.ListFormat("en").format(missing.map(displayName));
  const subject = missing.length === 1 ? `The table ${names} is` : `The tables ${names} are`;
  const message = `${subject} made up: columns and types are inferred from the query, and the rows are invented.`;
  return { code: "made_up_tables", message, span: missing[0].span };
}

function ddlFor(tables: readonly Table[]): string {
  const path = (schema: string): string => schema.split(".").map(quoteName).join(".");
  const schemas = new Set(tables.map(({ schema }) => schema).filter((schema) => schema !== DEFAULT_SCHEMA));
  const definitions = tables.map(({ schema, name, columns }) => {
    const lines = columns.map((column) => `  ${quoteName(column.name)} ${typeName(column.type)}`);
    return `CREATE TABLE ${schemas.has(schema) ? `${path(schema)}.` : ""}${quoteName(name)} (\n${lines.join(",\n")}\n);\n`;
  });
  return [...schemas]
    .map((schema) => `CREATE SCHEMA IF NOT EXISTS ${path(schema)};\n`)
    .concat(definitions)
    .join("\n");
}
