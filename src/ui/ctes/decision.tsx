import type { ReactNode } from "react";
import type { CteDecision } from "../../engine/explain/views.ts";
import "./decision.css";

const WORDS = { materialized: "Materialized", inlined: "Inlined", unused: "Unused" };

/** The word, after a small frame like the one in the trees. */
export function Decision({ decision, estimate }: { decision: CteDecision; estimate?: boolean }): ReactNode {
  return (
    <span className={`decision ${decision}`}>
      {WORDS[decision]}
      {estimate && <span className="muted"> (estimate)</span>}
    </span>
  );
}
