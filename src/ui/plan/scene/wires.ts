import {
  type Box,
  bottomOf,
  boxAround,
  clamp,
  cornersPath,
  curvePath,
  overlap,
  type Point,
  topOf,
} from "./geometry.ts";
import { BRANCH_GAP, type Card, RAIL_WIDTH, type Scene, wrapsInputs } from "./layout.ts";
import { type Item, isProducer, type Outline } from "./outline.ts";

/** An edge from a card to an input, or a link from a CTE's reader to its producer. */
export interface Wire {
  readonly key: string;
  readonly path: string;
  readonly box: Box;
  /** The item that the rows come from. */
  readonly source: Item;
  /** On a link: the reader, or the fold that it is in. */
  readonly reader?: Item;
}

const LINK_INSET = 24;
const BUS_RISE = 12;
const LANES = 3;
const LANE_WIDTH = 4;
const CLEARANCE = 7;

export function wiresOf(outline: Outline, scene: Scene, standIn: ReadonlyMap<Item, Item>): Wire[] {
  const { cards } = scene;
  const wires = new Map<string, Wire>();
  const add = (key: string, points: Point[], source: Item, reader?: Item): void => {
    // Drawn from the producer, so that the dots of links that merge fall on one another.
    const path =
      points.length === 2
        ? curvePath(points[0], points[1], reader ? Infinity : BRANCH_GAP)
        : cornersPath(points.toReversed());
    wires.set(key, { key, path, box: boxAround(points), source, reader });
  };
  for (const parent of cards.values()) {
    if (parent.folded || isProducer(parent.item)) continue;
    const inputs = parent.item.children.flatMap((child) => cards.get(child) ?? []);
    const route = inputRouter(parent, inputs);
    for (const input of inputs) add(input.item.key, route(topOf(input.frame ?? input)), input.item);
  }
  const trees = [...scene.trees.values()];
  const lanes = new Map(
    [...scene.trees.keys()].map((root, i) => [root, CLEARANCE + ((i + LANES - 1) % LANES) * LANE_WIDTH]),
  );
  for (const item of outline.items) {
    const source = item.view.cteRole === "reader" && outline.producers.get(item.view.cteId);
    const reader = cards.get(standIn.get(item) ?? item);
    const producer = source && cards.get(source);
    const home = scene.trees.get(item.root);
    if (!reader || !producer || !home) continue;
    const route = producer.y === home.y ? routeAcross : routeDown;
    const key = `${reader.item.key}>${source.key}`;
    if (!wires.has(key))
      add(key, route(bottomOf(reader), home, producer, trees, lanes.get(source) ?? 0), source, reader.item);
  }
  return [...wires.values()];
}

/** Inputs in one row fan out. Several rows hang from a rail down their left side. */
function inputRouter(parent: Card, inputs: readonly Card[]): (to: Point) => Point[] {
  const from = bottomOf(parent);
  const tops = inputs.map((input) => (input.frame ?? input).y);
  if (!wrapsInputs(parent.item) || tops[0] === tops.at(-1)) return (to) => [from, to];
  const x = inputs.reduce((left, input) => Math.min(left, input.left), from.x) - RAIL_WIDTH + 3;
  const fork = { x: from.x, y: tops[0] - BUS_RISE };
  return (to) => {
    const rail =
      to.y === tops[0]
        ? []
        : [
            { x, y: fork.y },
            { x, y: to.y - BUS_RISE },
          ];
    return [from, fork, ...rail, { x: to.x, y: to.y - BUS_RISE }, to];
  };
}

/** Along a row: under the trees in between, and up to the side of the producer's banner. */
function routeAcross(from: Point, home: Box, producer: Card, trees: readonly Box[], lane: number): Point[] {
  const passed = trees.filter((tree) => tree.y === home.y && tree.x >= home.x && tree.x < producer.x);
  const y = passed.reduce((low, tree) => Math.max(low, tree.y + tree.height), from.y + 6) + lane;
  const x = producer.x - 17;
  const to = { x: producer.x, y: producer.y + producer.height / 2 };
  return [from, { x: from.x, y }, { x, y }, { x, y: to.y }, to];
}

/** Down a stack: straight to the producer, or round the nearer side of any trees in the way. */
function routeDown(from: Point, home: Box, producer: Card, trees: readonly Box[], lane: number): Point[] {
  // Links lean towards the middle of the producer, but do not all meet in one point.
  const lean = (from.x + 2 * topOf(producer).x) / 3;
  const to = { x: clamp(lean, producer.x + LINK_INSET, producer.x + producer.width - LINK_INSET), y: producer.y };
  const between = trees.filter((tree) => tree.y > home.y && tree.y < producer.y);
  if (!between.some((tree) => overlap(tree, boxAround([from, to])))) return [from, to];
  const left = between.reduce((edge, tree) => Math.min(edge, tree.x), 0) - lane;
  const x = from.x + to.x <= 0 ? left : -left;
  const [above, below] = [between[0].y - 22 + lane, to.y - 22 + lane];
  return [from, { x: from.x, y: above }, { x, y: above }, { x, y: below }, { x: to.x, y: below }, to];
}
