import type { Change } from "../../engine/explain/plan-diff.ts";
import type { PlanView } from "../../engine/explain/views.ts";
import type { CardState } from "./canvas/card-shape.tsx";
import type { Item } from "./scene/outline.ts";

export interface Highlights {
  readonly active?: Item;
  readonly found: readonly Item[];
  readonly marks?: ReadonlyMap<number, Change>;
  isLit(view: PlanView): boolean;
}

/** A fold lights up, or shows a dot, for the nodes in it. */
export function cardStates(standIn: ReadonlyMap<Item, Item>, highlights: Highlights): Map<Item, CardState> {
  const { active, found, marks, isLit } = highlights;
  const states = new Map<Item, CardState>();
  const add = (item: Item, state: CardState): void => void states.set(item, { ...states.get(item), ...state });
  const isFound = new Set(found);
  for (const [item, shown] of standIn) {
    const mark = marks?.get(item.view.id);
    if (isLit(item.view)) add(shown, { lit: true });
    if (mark || isFound.has(item))
      add(shown, item === shown ? { mark, found: isFound.has(item) } : { hidesNews: true });
  }
  if (active) add(active, { active: true });
  return states;
}
