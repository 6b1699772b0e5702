import type { CteDecision, CteView } from "../../engine/explain/views.ts";
import type { ForeignPlan } from "../../foreign/index.ts";

/** DuckDB's plan names the CTEs that it stores, and leaves no trace of the others. */
export function duckDbDecision(cte: CteView, all: readonly CteView[], real: ForeignPlan): CteDecision | "ambiguous" {
  const isNamesake = ({ name }: { name: string }): boolean => name.toLowerCase() === cte.name.toLowerCase();
  const stored = real.ctes.filter((other) => other.materialized && isNamesake(other)).length;
  if (stored === 0) return cte.decision === "unused" ? "unused" : "inlined";
  return all.filter(isNamesake).length > stored ? "ambiguous" : "materialized";
}
