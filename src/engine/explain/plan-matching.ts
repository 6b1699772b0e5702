import type { PlanView } from "../common/views.ts";
import { mapForest, operatorFamily } from "./view-tree.ts";

/** A node of one of two plans that are being compared. Equal numbers stand for equal text or structure. */
export interface DiffNode {
  readonly view: PlanView;
  readonly parent?: DiffNode;
  readonly children: DiffNode[];
  /** The producer whose body it is in. */
  readonly producer?: DiffNode;
  /** Its index in the plan's preorder list, where the rest of its subtree follows it. */
  readonly position: number;
  /** What its card says. */
  readonly title: number;
  /** Its title and everything in the inspector. */
  readonly words: number;
  readonly family: number;
  size: number;
  subtree: number;
  /** The tables and CTEs read below it, in any order. */
  leaves: number;
  match?: DiffNode;
}

/**
 * The properties of another engine's node that describe the plan. The rest are measurements, which differ in every run.
 */
const PLANNED_FACT = /^(?!Rows Removed).*(cond|conditions?|filters?|key|predicates?|expression)$/i;

type Intern = (text: string) => number;

/** Spreads small numbers over 32 bits, so that sums of different sets differ. */
export function scatter(value: number): number {
  const mixed = Math.imul(value + 1, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
}

/** The nodes of both plans, parents first. */
export function diffNodes(before: PlanView, after: PlanView): [DiffNode[], DiffNode[]] {
  const numbers = new Map<string, number>();
  const intern: Intern = (text) => {
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text) ?? 0;
  };
  return [listNodes(before, intern), listNodes(after, intern)];
}

function listNodes(plan: PlanView, intern: Intern): DiffNode[] {
  let position = 0;
  const nodes = mapForest<DiffNode>(plan, (view, parent) => newNode(view, parent, position++, intern));
  for (const node of nodes.toReversed()) {
    const { children } = node;
    node.size = children.reduce((size, child) => size + child.size, 1);
    node.subtree = intern(`${node.words}(${children.map((child) => child.subtree)})`);
    const isSource = children.length === 0 || node.view.table !== undefined;
    node.leaves = isSource ? scatter(node.family) : children.reduce((sum, child) => (sum + child.leaves) | 0, 0);
  }
  return nodes;
}

/** A condition with its equalities' sides sorted, since reordering joins swaps them. */
function unordered(condition: string): string {
  const equalities = condition.split(" AND ").map((part) => part.split(" = ").sort().join(" = "));
  return equalities.sort().join(" AND ");
}

function newNode(view: PlanView, parent: DiffNode | undefined, position: number, intern: Intern): DiffNode {
  const isJoin = operatorFamily(view) === "join";
  const title = intern(`${view.operator}\n${isJoin ? unordered(view.detail) : view.detail}`);
  // A join's properties only repeat its condition, side by side.
  const facts = isJoin ? [] : view.properties.filter(({ label }) => !view.report || PLANNED_FACT.test(label));
  const words = intern(`${title}\n${facts.map(({ value }) => value).join("\n")}`);
  const family = intern(view.table ?? (view.cte === undefined ? operatorFamily(view) : `${view.cteRole} ${view.cte}`));
  const producer = parent?.view.cteRole === "producer" ? parent : parent?.producer;
  const node = { view, parent, children: [], producer, position, title, words, family, size: 1, subtree: 0, leaves: 0 };
  parent?.children.push(node);
  return node;
}

/**
 * Matches the nodes of two plans in passes, from the strictest test of likeness to the loosest. Each pass is linear.
 */
export function matchNodes(olds: readonly DiffNode[], news: readonly DiffNode[]): void {
  const largestFirst = news.toSorted((a, b) => b.size - a.size);
  pairBy(
    olds,
    largestFirst,
    (node) => node.subtree,
    (old, node) => {
      for (let i = 0; i < node.size; i++) pair(olds[old.position + i], news[node.position + i]);
    },
  );
  pairBy(olds, news, (node) => `${node.words} ${node.leaves}`);
  pairBy(olds, news, (node) => `${node.title} ${node.leaves}`);
  pairBy(olds, news, (node) => node.words);
  pairBy(olds, news, (node) => `${node.family} ${node.leaves}`);
  pairBy(olds, news, (node) => node.title);
  // A join may have both moved and changed its method.
  pairBy(olds, news, ({ view, title }) => (operatorFamily(view) === "join" && unordered(view.detail)) || title);
  for (const node of news) {
    const siblings = node.parent ? node.parent.match?.children : olds.slice(0, 1);
    const old = node.match ? undefined : siblings?.find((other) => !other.match && other.family === node.family);
    if (old) pair(old, node);
  }
}

function pair(old: DiffNode, node: DiffNode): void {
  if (old.match || node.match) return;
  old.match = node;
  node.match = old;
}

function pairBy(
  olds: readonly DiffNode[],
  news: readonly DiffNode[],
  key: (node: DiffNode) => string | number,
  join = pair,
): void {
  const waiting = new Map<string | number, DiffNode[]>();
  for (const old of olds.toReversed()) {
    if (!old.match && !waiting.get(key(old))?.push(old)) waiting.set(key(old), [old]);
  }
  for (const node of news) {
    const candidates = node.match ? undefined : waiting.get(key(node));
    while (candidates?.at(-1)?.match) candidates.pop();
    const old = candidates?.pop();
    if (old) join(old, node);
  }
}
