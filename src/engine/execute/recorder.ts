import type { PipelineProfile, ProducerProfile, Profile } from "../explain/views.ts";
import type { CteId } from "../logical/node.ts";
import { walkTree } from "../logical/tree.ts";
import { childrenOf, type PhysicalNode, type Producer, type Scan } from "../physical/node.ts";

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

export interface Timing {
  readonly nodes: Set<number>;
  startMs?: number;
  ms: number;
  code?: string;
}

/** Collects the measurements of one run. */
export class Recorder {
  #rowsScanned = 0;
  readonly #lookups = new Map<Scan, PhysicalNode>();
  readonly #narrowings = new Map<PhysicalNode, Set<PhysicalNode>>();
  readonly #rows: Record<number, number> = {};
  readonly #timings = new Map<PhysicalNode, Timing>();
  readonly #producers = new Map<Producer, Mutable<ProducerProfile>>();

  get rowsScanned(): number {
    return [...this.#lookups].reduce((rows, lookup) => rows + this.#rowsLookedUp(...lookup), this.#rowsScanned);
  }

  addScanned(rows: number): void {
    this.#rowsScanned += rows;
  }

  /** A table is not scanned, because its key says where the match of each row of `probe` is. */
  addLookups(table: Scan, join: PhysicalNode, probe: PhysicalNode): void {
    this.#lookups.set(table, probe);
    this.addNarrowing(table, join);
  }

  #rowsLookedUp({ logical }: Scan, probe: PhysicalNode): number {
    return Math.min(logical.table.data.rowCount, this.#rows[probe.id] ?? 0);
  }

  addRows(node: PhysicalNode, rows: number): void {
    this.#rows[node.id] = (this.#rows[node.id] ?? 0) + rows;
  }

  /** A source gave fewer rows because a join further on had passed its keys down. */
  addNarrowing(source: PhysicalNode, join: PhysicalNode): void {
    this.#narrowings.set(source, (this.#narrowings.get(source) ?? new Set()).add(join));
  }

  /** The timing of the pipeline that ends at `last`, which also covers the work of `others`. */
  timing(last: PhysicalNode, others: readonly PhysicalNode[] = [last]): Timing {
    const timing = this.#timings.get(last) ?? { nodes: new Set(), ms: 0 };
    this.#timings.set(last, timing);
    for (const { id } of others) timing.nodes.add(id);
    return timing;
  }

  producer(producer: Producer): Mutable<ProducerProfile> {
    const { id: cteId, cte } = producer.logical;
    const profile = this.#producers.get(producer) ?? {
      cteId,
      cteIndex: cte.index,
      runs: 0,
      rows: 0,
      bytesWritten: 0,
      bytesRead: 0,
    };
    this.#producers.set(producer, profile);
    return profile;
  }

  profileOf(root: PhysicalNode): Profile {
    const parents = parentsOf(root);
    for (const [table, probe] of this.#lookups) this.#rows[table.id] = this.#rowsLookedUp(table, probe);
    const pipelines: PipelineProfile[] = [];
    for (const [last, { nodes, startMs, ms, code }] of this.#timings) {
      if (startMs !== undefined)
        pipelines.push({ nodes: [...nodes], startMs, ms, code, cteId: enclosingProducer(last, parents) });
    }
    pipelines.sort((a, b) => a.startMs - b.startMs);
    const measured = { rows: this.#rows, narrowed: this.#narrowedNodes(parents) };
    return { ...measured, pipelines, producers: [...this.#producers.values()] };
  }

  /** Each narrowed source, and the nodes between it and the join. */
  #narrowedNodes(parents: Parents): number[] {
    const ids = new Set<number>();
    for (const [source, joins] of this.#narrowings) {
      for (const join of joins) {
        for (let node: PhysicalNode | undefined = source; node && node !== join; node = parents.get(node))
          ids.add(node.id);
      }
    }
    return [...ids];
  }
}

type Parents = ReadonlyMap<PhysicalNode, PhysicalNode>;

function parentsOf(root: PhysicalNode): Parents {
  const parents = new Map<PhysicalNode, PhysicalNode>();
  walkTree(root, childrenOf, (node) => {
    for (const child of childrenOf(node)) parents.set(child, node);
  });
  return parents;
}

function enclosingProducer(last: PhysicalNode, parents: Parents): CteId | undefined {
  let node: PhysicalNode | undefined = last;
  while (node && node.kind !== "producer") node = parents.get(node);
  return node?.logical.id;
}
