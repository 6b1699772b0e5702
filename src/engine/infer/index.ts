import { type BindContext, bindQuery, bindType, type FunctionColumns } from "../bind/index.ts";
import { type Catalog, DEFAULT_SCHEMA, displayName, type RelationName, relationName } from "../catalog/catalog.ts";
import { columnOf } from "../catalog/column-builder.ts";
import type { Table, TableColumn } from "../catalog/table.ts";
import { TableData } from "../catalog/table-data.ts";
import type { CreateTable, QualifiedName, Statement } from "../sql/ast.ts";
import { quoteName } from "../sql/source.ts";
import { MICROS_PER_DAY } from "../types/calendar.ts";
import { attempt, type Span, SqlError, type Warning } from "../types/errors.ts";
import { typeName } from "../types/sql-type.ts";
import { readStatement } from "./read-statement.ts";
import { fillTables } from "./rows.ts";
import { declaredColumns, Survey } from "./survey.ts";
import { Wishes } from "./wishes.ts";

export interface Inference {
  /** The given catalog with the made-up tables added. */
  readonly catalog: Catalog;
  readonly tables: readonly Table[];
  /** Statements that create the tables that were missing, for the user to correct. */
  readonly ddl: string;
  readonly warnings: readonly Warning[];
  readonly functionColumns: FunctionColumns;
  /** The CREATE TABLE statements whose tables are among `tables`, and so must not be run. */
  readonly supplied: ReadonlySet<Statement>;
}

/**
 * Makes up the tables that a script names and the catalog lacks. Columns and types come from the syntax.
 * The script is then bound against empty tables, and its plans tell which rows would give a result.
 * With `fillsEmpty`, the tables that it creates and leaves empty get such rows too.
 */
export function inferTables(statements: readonly Statement[], given: Catalog, fillsEmpty = false): Inference {
  const today = Math.floor((Date.now() * 1000) / MICROS_PER_DAY) * MICROS_PER_DAY;
  const survey = surveyScript(statements, { catalog: given, settings: { infer_tables: true }, now: today, warn() {} });
  const { context } = survey;
  const { catalog } = context;
  const supplied = new Set(fillsEmpty ? unfilledTables(statements, catalog) : []);
  if (survey.missing.size + survey.functions.size + supplied.size === 0) {
    return { catalog, tables: [], ddl: "", warnings: [], functionColumns: new Map(), supplied };
  }
  survey.conclude();
  const functionColumns = new Map([...survey.functions].map(([syntax, draft]) => [syntax, survey.columnsOf(draft)]));
  const missing = [...survey.missing.values()].filter((table) => !table.isSlip());
  const empty = missing
    .map((table) => emptyTable(table, survey.columnsOf(table.draft)))
    .concat([...supplied].map(declaredTable))
    .map((table) => ({ ...table, madeUp: true }));
  const rest = statements.filter((statement) => statement.kind !== "createTable" || !supplied.has(statement));
  const wishes = readWishes(rest, { ...context, catalog: withTables(catalog, empty), functionColumns });
  const tables = fillTables(empty, wishes);
  const warnings = tables.length > 0 ? [madeUpWarning(tables, given, missing[0]?.span)] : [];
  const ddl = missing.length > 0 ? ddlFor(tables.slice(0, missing.length)) : "";
  return { catalog: withTables(catalog, tables), tables, ddl, warnings, functionColumns, supplied };
}

/** A query from elsewhere has its own `orders`. It is read anew without the sample tables that it cannot mean. */
function surveyScript(statements: readonly Statement[], context: BindContext): Survey {
  const survey = new Survey(context);
  for (const statement of statements) readStatement(statement, survey);
  survey.attribute();
  const mistaken = survey.mistakenSamples();
  if (mistaken.length === 0) return survey;
  const catalog = mistaken.reduce((rest, table) => rest.without(table), context.catalog);
  return surveyScript(statements, { ...context, catalog });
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

function declaredTable({ name, columns }: CreateTable): Table {
  return emptyTable(relationName(name), declaredColumns(columns));
}

/** The tables, of types that we know, that the script creates and does nothing to but read. */
function unfilledTables(statements: readonly Statement[], catalog: Catalog): CreateTable[] {
  const changed = statements.flatMap(namesChangedBy).map((name) => displayName(relationName(name)).toLowerCase());
  return statements
    .filter((statement) => statement.kind === "createTable")
    .filter(({ name, columns }) => {
      const key = displayName(relationName(name)).toLowerCase();
      const isTyped = columns.every(({ type }) => !(attempt(() => bindType(type)) instanceof SqlError));
      return isTyped && changed.indexOf(key) === changed.lastIndexOf(key) && !catalog.find(relationName(name));
    });
}

function namesChangedBy(statement: Statement): readonly QualifiedName[] {
  switch (statement.kind) {
    case "createTable":
    case "createTableAs":
    case "createView":
      return [statement.name];
    case "insert":
      return [statement.table];
    case "drop":
      return statement.names;
    default:
      return [];
  }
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
      catalog = catalog.with(declaredTable(statement));
    } else if (statement.kind === "createTableAs" || statement.kind === "createView") {
      const columnNames = statement.columns.map(({ text }) => text);
      catalog = catalog.with({ ...relationName(statement.name), columnNames, query: statement.query, script: "" });
    }
  }
  return wishes;
}

/** `span` is the first mention of a missing table, if any is missing. */
function madeUpWarning(tables: readonly Table[], given: Catalog, span: Span | undefined): Warning {
  const names = tables.map(displayName).join(", ");
  const subject = tables.length === 1 ? `The table ${names} is` : `The tables ${names} are`;
  const detail = span
    ? "made up: columns and types are inferred from the query, and the rows are invented"
    : "filled with made-up rows";
  const replaced = tables.filter((table) => given.exact(table)).map(displayName);
  const reason =
    replaced.length > 0 ? ` The query reads columns that the sample data lacks in ${replaced.join(", ")}.` : "";
  return { code: "made_up_tables", message: `${subject} ${detail}.${reason}`, span };
}

function ddlFor(tables: readonly Table[]): string {
  const path = (schema: string): string => schema.split(".").map(quoteName).join(".");
  const schemas = new Set(tables.map(({ schema }) => schema).filter((schema) => schema !== DEFAULT_SCHEMA));
  const definitions = tables.map(({ schema, name, columns }) => {
    const lines = columns.map((column) => `  ${quoteName(column.name)} ${typeName(column.type)}`);
    return `CREATE TABLE ${schemas.has(schema) ? `${path(schema)}.` : ""}${quoteName(name)} (\n${lines.join(",\n")}\n);\n`;
  });
  const creations = [...schemas].map((schema) => `CREATE SCHEMA IF NOT EXISTS ${path(schema)};\n`);
  return ["SET infer_rows = true;\n", ...creations, ...definitions].join("\n");
}
