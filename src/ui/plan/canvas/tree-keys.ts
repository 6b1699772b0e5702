import type { Scene } from "../scene/layout.ts";
import type { Item } from "../scene/outline.ts";

export type TreeMove = { readonly to: Item } | { readonly toggle: Item };

/** What a key does in a tree, after the WAI-ARIA tree view pattern. */
export function treeMove(key: string, { cards }: Scene, active: Item | undefined): TreeMove | undefined {
  const shown = [...cards.keys()];
  const goTo = (item: Item | undefined): TreeMove | undefined => item && { to: item };
  if (key === "Home" || (!active && key.startsWith("Arrow"))) return goTo(shown[0]);
  if (key === "End") return goTo(shown.at(-1));
  if (!active) return undefined;
  const folded = cards.get(active)?.folded;
  switch (key) {
    case "ArrowDown":
      return goTo(shown[shown.indexOf(active) + 1] ?? active);
    case "ArrowUp":
      return goTo(shown[shown.indexOf(active) - 1] ?? active);
    case "ArrowRight":
      return folded ? { toggle: active } : goTo(active.children[0] ?? active);
    case "ArrowLeft":
      return folded || active.children.length === 0 ? goTo(active.parent ?? active) : { toggle: active };
    default:
      return undefined;
  }
}
