import type { Size } from "./geometry.ts";
import { type LayoutInput, layOut, wrapsInputs } from "./layout.ts";
import { ancestorsOf, type Item, isProducer, type Outline } from "./outline.ts";
import type { Arrangement } from "./shelves.ts";

/** No pane has room for more cards than this, so a larger plan is not tried whole. */
const MAX_WHOLE = 120;
const MAX_TRIES = 90;
/** Each try lays out every card that is shown, so a plan that shows many gets few. */
const MAX_CARDS_TRIED = 3000;
const MAX_PRODUCERS_IN_ROW = 12;
const MAX_OPENING_CHILDREN = 24;
const CARDS_PER_UNFOLD = 12;

export function allOpen({ items }: Outline): Set<Item> {
  return new Set(items.filter((item) => item.children.length > 0));
}

/** A pane wider than this may set producers in a row. */
const WIDE_ASPECT = 1.25;

/** The arrangement that shows more of the plan, and its folds. A row must be clearly better than a stack. */
export function openingView(
  plan: Omit<LayoutInput, "arrangement" | "wrapAt">,
  room: Size,
  wanted: readonly Item[],
): { input: LayoutInput; open: Set<Item> } {
  const viewOf = (arrangement: Arrangement): { input: LayoutInput; open: Set<Item> } => {
    const input = { ...plan, arrangement, wrapAt: room.width };
    return { input, open: openToFit(input, room, wanted) };
  };
  const stack = viewOf("stack");
  const producers = plan.outline.producers.size;
  if (producers === 0 || producers > MAX_PRODUCERS_IN_ROW || room.width < WIDE_ASPECT * room.height) return stack;
  const cardsInSight = ({ input, open }: typeof stack): number => {
    const { cards, bounds } = layOut(input, open);
    return cards.size * Math.min(1, room.width / bounds.width) ** 2 * Math.min(1, room.height / bounds.height) ** 2;
  };
  const row = viewOf("row");
  return cardsInSight(row) > 1.1 * cardsInSight(stack) ? row : stack;
}

/**
 * Opens as much of a plan as fits in `room`: the way to the first `wanted` item whatever it takes,
 * then the ways to the others, then from the top down, favouring what leads to a CTE.
 */
export function openToFit(input: LayoutInput, room: Size, wanted: readonly Item[]): Set<Item> {
  const { outline } = input;
  const sizeWith = (open: ReadonlySet<Item>): Size => layOut(input, open).bounds;
  const within = (size: Size, limit: Size): boolean => size.width <= limit.width && size.height <= limit.height;
  if (outline.items.length <= MAX_WHOLE && within(sizeWith(allOpen(outline)), room)) return allOpen(outline);

  const open = new Set(wanted.length > 0 ? ancestorsOf(wanted[0]) : []);
  const least = sizeWith(open);
  // When even the least is too much, as with many producers, the rest is left to panning.
  const spills = least.height > 0.7 * room.height;
  const limit = {
    width: Math.max(room.width, least.width),
    height: spills ? least.height + 0.6 * room.height : room.height,
  };
  const rank = ranking(wanted, spills ? 12 : input.arrangement === "row" ? 3 : 0);
  openGreedily(input, open, rank, () => within(sizeWith(open), limit));
  if (sizeWith(open).height >= 0.55 * room.height) return open;
  // A wide union near the top would leave the pane almost empty. Better that its rows run off the bottom.
  const union = outline.items.find((item) => wrapsInputs(item) && isClosedAndShown(item, open));
  return union ? open.add(union) : open;
}

/** Lower ranks open sooner. Producers wait for `head` levels of the main query, and the optimizer's own wait longer. */
function ranking(wanted: readonly Item[], head: number): (item: Item) => number {
  const favoured = new Set(wanted.slice(0, MAX_TRIES).flatMap(ancestorsOf));
  const wait = (root: Item): number => (isProducer(root) ? head + (root.view.cteIndex === undefined ? 4 : 0) : 0);
  return (item) => item.depth + wait(item.root) - (favoured.has(item) ? 1000 : 0) - (item.leadsToCte ? 3 : 0);
}

function isClosedAndShown(item: Item, open: ReadonlySet<Item>): boolean {
  return !open.has(item) && (!item.parent || open.has(item.parent));
}

function openGreedily(
  { outline, face }: LayoutInput,
  open: Set<Item>,
  rank: (item: Item) => number,
  fits: () => boolean,
): void {
  const isCandidate = (item: Item): boolean =>
    isClosedAndShown(item, open) && item.children.length > 0 && item.children.length <= MAX_OPENING_CHILDREN;
  const frontier = outline.items.filter(isCandidate);
  const shown = outline.items.filter((item) => !item.parent || open.has(item.parent)).length;
  for (let tries = 1; tries <= Math.min(MAX_TRIES, MAX_CARDS_TRIED / shown); tries++) {
    const item = frontier.sort((a, b) => rank(a) - rank(b)).shift();
    if (!item) return;
    // A lone projection is not worth opening for, so the card below it must fit too.
    const [only, ...others] = item.children;
    const opened = others.length === 0 && face(only).shape === "slim" && !open.has(only) ? [item, only] : [item];
    for (const each of opened) open.add(each);
    if (fits()) frontier.push(...opened[opened.length - 1].children.filter(isCandidate));
    else for (const each of opened) open.delete(each);
  }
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
