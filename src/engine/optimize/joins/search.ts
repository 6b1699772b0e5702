import { joinCost } from "../../logical/cost.ts";
import type { JoinGraph } from "./join-graph.ts";

/** An input of the graph, or the join of two orders. */
export type JoinOrder = number | readonly [left: JoinOrder, right: JoinOrder];

/** Trying every order takes 3^n steps. */
const MOST_INPUTS_SEARCHED = 8;

export function bestOrder(graph: JoinGraph): JoinOrder {
  return graph.inputs.length <= MOST_INPUTS_SEARCHED ? cheapestOrder(graph) : greedyOrder(graph);
}

/** Dynamic programming over the sets of inputs, each a bit mask. */
function cheapestOrder(graph: JoinGraph): JoinOrder {
  const all = (1 << graph.inputs.length) - 1;
  const neighbours = graph.neighbours().map((others) => [...others].reduce((mask, other) => mask | (1 << other), 0));
  const [rows, costs, linked, splits] = [[1], [0], [0], [0]];
  for (let set = 1; set <= all; set++) {
    const lowest = set & -set;
    rows[set] = graph.rowsOf((input) => ((set >> input) & 1) === 1);
    linked[set] = linked[set ^ lowest] | neighbours[31 - Math.clz32(lowest)];
    costs[set] = set === lowest ? 0 : Number.POSITIVE_INFINITY;
    splits[set] = 0;
    for (let right = set ^ lowest; right > 0; right = (right - 1) & (set ^ lowest)) {
      const left = set ^ right;
      const cost =
        costs[left] + costs[right] + joinCost(rows[left], rows[right], rows[set], (linked[left] & right) !== 0);
      if (cost > costs[set]) continue;
      costs[set] = cost;
      splits[set] = rows[left] >= rows[right] ? right : left;
    }
  }
  const orderOf = (set: number): JoinOrder =>
    splits[set] === 0 ? 31 - Math.clz32(set) : [orderOf(set ^ splits[set]), orderOf(splits[set])];
  return orderOf(all);
}

interface Cluster {
  readonly order: JoinOrder;
  readonly inputs: ReadonlySet<number>;
  readonly rows: number;
  /** The rows of its join with each cluster that it has a key in common with. */
  readonly links: Map<Cluster, number>;
}

/** Keeps making the join that leaves the smallest share of its larger input. */
function greedyOrder(graph: JoinGraph): JoinOrder {
  const rowsOf = (a: Cluster, b: Cluster): number =>
    graph.rowsOf((input) => a.inputs.has(input) || b.inputs.has(input));
  const link = (a: Cluster, b: Cluster): void => {
    const rows = a.links.get(b) ?? rowsOf(a, b);
    a.links.set(b, rows);
    b.links.set(a, rows);
  };
  let clusters = graph.inputs.map(
    (_, input): Cluster => ({
      order: input,
      inputs: new Set([input]),
      rows: graph.rowsOf((other) => other === input),
      links: new Map(),
    }),
  );
  for (const [input, others] of graph.neighbours().entries())
    for (const other of others) link(clusters[input], clusters[other]);

  while (clusters.length > 1) {
    const [left, right] = nextPair(clusters).sort((a, b) => b.rows - a.rows);
    const joined: Cluster = {
      order: [left.order, right.order],
      inputs: new Set([...left.inputs, ...right.inputs]),
      rows: rowsOf(left, right),
      links: new Map(),
    };
    clusters = clusters.filter((cluster) => cluster !== left && cluster !== right);
    for (const cluster of clusters)
      if ([left, right].filter((part) => cluster.links.delete(part)).length > 0) link(cluster, joined);
    clusters.push(joined);
  }
  return clusters[0].order;
}

function nextPair(clusters: readonly Cluster[]): Cluster[] {
  let best: Cluster[] | undefined;
  let lowest = Number.POSITIVE_INFINITY;
  for (const cluster of clusters) {
    for (const [other, rows] of cluster.links) {
      // Among joins that keep the same share, the smallest comes first.
      const score =
        (rows / Math.max(cluster.rows, other.rows)) * (1 + Math.log(rows * Math.min(cluster.rows, other.rows)) / 100);
      if (score < lowest) [best, lowest] = [[cluster, other], score];
    }
  }
  return best ?? clusters.toSorted((a, b) => a.rows - b.rows).slice(0, 2);
}
