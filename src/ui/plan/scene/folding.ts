import type { Item, Outline } from "./outline.ts";

const CARDS_PER_UNFOLD = 12;

export function allOpen({ items }: Outline): Set<Item> {
  return new Set(items.filter((item) => item.children.length > 0));
}

/** The items to open for one click on a folded card: a few levels, since one at a time is tedious. */
export function unfolding(item: Item): Item[] {
  const opened = [item];
  let cards = item.children.length;
  for (const parent of opened) {
    for (const child of parent.children) {
      if (child.children.length === 0 || cards + child.children.length > CARDS_PER_UNFOLD) continue;
      opened.push(child);
      cards += child.children.length;
    }
  }
  return opened;
}

/** For each item, the card that stands for it: its own, or that of the fold it is in. */
export function standIns({ items }: Outline, shown: { has(item: Item): boolean }): Map<Item, Item> {
  const standIn = new Map<Item, Item>();
  for (const item of items) standIn.set(item, shown.has(item) ? item : (standIn.get(item.parent ?? item) ?? item));
  return standIn;
}
