import type { CteView } from "../../engine/explain/views.ts";
import { formatCompact } from "../kit/format.ts";

/** "materialized", or "inlined 3×" */
export function decisionText({ decision, runs }: CteView): string {
  return decision === "inlined" && runs > 1 ? `inlined ${formatCompact(runs)}×` : decision;
}
