import type { CteView } from "../../engine/explain/views.ts";
import { type Directive, withDirectives } from "../../share/directive-edits.ts";
import { planIsCurrent } from "../store/selectors.ts";
import { useStore } from "../store/store.ts";

/** Edits the SQL text, in a way that can be undone. */
export function setDirective(cte: CteView, directive: Directive): void {
  const state = useStore.getState();
  // The spans of a plan that is out of date would cut the text in the wrong place.
  if (!planIsCurrent(state) || directive === cte.directive) return;
  const outcome = directive ? `is now ${directive.toUpperCase()}` : "is left to the policy";
  state.applySql(withDirectives(state.scenario.sql, [[cte, directive]]), `${cte.name} ${outcome}`);
}
