import type { Box, Size } from "./geometry.ts";
import type { Item, Outline } from "./outline.ts";

/** Producers go below their readers in a stack, and to their right in a row, which suits a wide, low pane. */
export type Arrangement = "stack" | "row";

const STACK_GAP = { across: 12, down: 26 };
const ROW_GAP = 34;
/** Links run under a row. */
const ROW_FOOT = 16;

export interface Shelf {
  readonly roots: Item[];
  width: number;
}

/** Where each tree goes, by its root. Shelves are centred on x = 0. */
export function shelve(
  layers: Outline["layers"],
  sizeOf: (root: Item) => Size,
  arrangement: Arrangement,
  wrapAt: number,
): { trees: Map<Item, Box>; bounds: Box } {
  const isRow = arrangement === "row";
  const gap = isRow ? ROW_GAP : STACK_GAP.across;
  const roots = layers.flat();
  const limit = roots.reduce((widest, root) => Math.max(widest, sizeOf(root).width), isRow ? Infinity : wrapAt);
  const trees = new Map<Item, Box>();
  let [y, widest] = [0, 0];
  for (const shelf of (isRow ? [roots] : layers).flatMap((layer) => wrap(layer, sizeOf, gap, limit))) {
    let x = -shelf.width / 2;
    let tallest = 0;
    for (const root of shelf.roots) {
      const { width, height } = sizeOf(root);
      trees.set(root, { x, y, width, height });
      x += width + gap;
      tallest = Math.max(tallest, height);
    }
    y += tallest + STACK_GAP.down;
    widest = Math.max(widest, shelf.width);
  }
  const height = y - STACK_GAP.down + (isRow ? ROW_FOOT : 0);
  return { trees, bounds: { x: -widest / 2, y: 0, width: widest, height } };
}

export function wrap(roots: readonly Item[], sizeOf: (root: Item) => Size, gap: number, limit: number): Shelf[] {
  const shelves: Shelf[] = [];
  for (const root of roots) {
    const shelf = shelves.at(-1);
    const { width } = sizeOf(root);
    if (shelf && shelf.width + gap + width <= limit) {
      shelf.roots.push(root);
      shelf.width += gap + width;
    } else {
      shelves.push({ roots: [root], width });
    }
  }
  return shelves;
}
