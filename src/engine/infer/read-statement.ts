import type { Delete, Insert, Statement, Update } from "../sql/ast.ts";
import { readCondition, readExpression } from "./read-expression.ts";
import { readCtes, readFrom, readQuery, renamed, type Surroundings } from "./read-query.ts";
import { Derived } from "./sources.ts";
import { declaredColumns, knownSource, type Survey } from "./survey.ts";

export function readStatement(statement: Statement, survey: Survey): void {
  const around = { survey, outer: [] };
  switch (statement.kind) {
    case "query":
      readQuery(statement, around);
      break;
    case "describe":
      readQuery(statement.query, around);
      break;
    case "explain":
      readStatement(statement.statement, survey);
      break;
    case "createTable":
      survey.define(statement.name, knownSource(declaredColumns(statement.columns)));
      break;
    case "createTableAs":
    case "createView":
      survey.define(statement.name, renamed(readQuery(statement.query, around), statement.columns, around));
      break;
    case "insert":
      readInsert(statement, around);
      break;
    case "update":
    case "delete":
      readChange(statement, readCtes(statement.with, around));
      break;
  }
}

/** A missing target gets the listed columns, or else those of the query. */
function readInsert({ table, columns, query }: Insert, around: Surroundings): void {
  const { survey } = around;
  const given = query && readQuery(query, around);
  const target = survey.table(table, () => []);
  const listed = columns.map(({ text: name }) => ({
    name,
    term: survey.attribution.mention({ name, levels: [[target]] }),
  }));
  if (given) survey.unite([given, listed.length > 0 ? new Derived(listed) : target]);
}

function readChange(statement: Update | Delete, around: Surroundings): void {
  const { attribution, solver } = around.survey;
  const [target] = readFrom(statement.table, around, []);
  const others = statement.kind === "update" ? statement.from : statement.using;
  const place = { around, tables: [target, ...(others ? readFrom(others, around, [target]) : [])] };
  for (const { column, value } of statement.kind === "update" ? statement.assignments : []) {
    solver.alike(attribution.mention({ name: column.text, levels: [[target.source]] }), readExpression(value, place));
  }
  if (statement.where) readCondition(statement.where, place);
}
