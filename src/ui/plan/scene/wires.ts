import { bottomOf, clamp, type Point, topOf } from "./geometry.ts";
import type { Card, Scene } from "./layout.ts";
import { type Item, isProducer, type Outline } from "./outline.ts";

/** An edge from a card to an input, or a link from a CTE's reader to its producer. */
export interface Wire {
  readonly key: string;
  readonly from: Point;
  readonly to: Point;
  /** The item that the rows come from. */
  readonly source: Item;
  /** On a link: the reader, or the fold that it is in. */
  readonly reader?: Item;
}

const LINK_INSET = 24;

export function wiresOf(outline: Outline, { cards }: Scene, standIn: ReadonlyMap<Item, Item>): Wire[] {
  const wires = new Map<string, Wire>();
  for (const card of cards.values()) {
    const { item } = card;
    const parent = item.parent && !isProducer(item.parent) && cards.get(item.parent);
    if (parent)
      wires.set(item.key, { key: item.key, from: bottomOf(parent), to: topOf(card.frame ?? card), source: item });
  }
  for (const item of outline.items) {
    const source = item.view.cteRole === "reader" && outline.producers.get(item.view.cteId);
    const reader = cards.get(standIn.get(item) ?? item);
    const producer = source && cards.get(source);
    if (!reader || !producer) continue;
    const key = `${reader.item.key}>${producer.item.key}`;
    wires.set(key, { key, from: bottomOf(reader), to: landing(reader, producer), source, reader: reader.item });
  }
  return [...wires.values()];
}

/** Links lean towards the middle of the producer, but do not all meet in one point. */
function landing(reader: Card, producer: Card): Point {
  const x = (bottomOf(reader).x + 2 * topOf(producer).x) / 3;
  return { x: clamp(x, producer.x + LINK_INSET, producer.x + producer.width - LINK_INSET), y: producer.y };
}
