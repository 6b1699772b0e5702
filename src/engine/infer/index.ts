import type { BindContext } from "../bind/index.ts";
import { OnDemand } from "../common/on-demand.ts";
import type { Driver } from "../common/task.ts";
import type { Statement } from "../sql/ast.ts";
import { type DryRun, type Inference, nothingInferred } from "./inference.ts";

export type { DryRun, Inference };

const making = new OnDemand(() => import("./make-up.ts"));

/** Whether the script only reads, and all that it names exists. */
async function bindsAsItIs(statements: readonly Statement[], context: BindContext, dryRun: DryRun): Promise<boolean> {
  if (statements.some(({ kind }) => kind !== "query" && kind !== "set")) return false;
  const strict = { ...context, settings: { ...context.settings, infer_tables: false } };
  for (const statement of statements)
    if (statement.kind === "query" && !(await dryRun(statement, strict)).query) return false;
  return true;
}

/** Makes up the tables that a script names and the catalog lacks. */
export async function inferTables(
  statements: readonly Statement[],
  context: BindContext,
  dryRun: DryRun,
  driver: Driver,
): Promise<Inference> {
  if (await bindsAsItIs(statements, context, dryRun)) return nothingInferred(context.catalog);
  return making.get().makeUpTables(statements, context, dryRun, driver);
}
