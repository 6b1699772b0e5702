import type { Item } from "./outline.ts";

/** The items that mention the text anywhere, even in what only the inspector shows. */
export function findItems(items: readonly Item[], text: string): Item[] {
  const sought = text.trim().toLowerCase();
  const mentions = (words: string): boolean => words.toLowerCase().includes(sought);
  if (!sought) return [];
  return items.filter(
    ({ view, frames, tags }) =>
      mentions(`${view.operator} ${view.detail}`) ||
      view.properties.some(({ value }) => mentions(value)) ||
      [...frames, ...tags].some(({ name }) => mentions(name)),
  );
}
