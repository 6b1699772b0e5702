import type { PipelineProfile, ProducerProfile, Profile } from "../explain/views.ts";
import type { CteId } from "../logical/node.ts";
import { walkTree } from "../logical/tree.ts";
import { childrenOf, type PhysicalNode, type Producer } from "../physical/node.ts";

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

export interface Timing {
  readonly nodes: Set<number>;
  startMs?: number;
  ms: number;
  code?: string;
}

/** Collects the measurements of one run. */
export class Recorder {
  rowsScanned = 0;
  /** Nodes that gave fewer rows because a join further on had passed its keys down. */
  readonly narrowed = new Set<number>();
  readonly #rows: Record<number, number> = {};
  readonly #timings = new Map<PhysicalNode, Timing>();
  readonly #producers = new Map<Producer, Mutable<ProducerProfile>>();

  addRows(node: PhysicalNode, rows: number): void {
    this.#rows[node.id] = (this.#rows[node.id] ?? 0) + rows;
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
    const owners = this.#producers.size > 0 ? innermostProducers(root) : undefined;
    const pipelines: PipelineProfile[] = [];
    for (const [last, { nodes, startMs, ms, code }] of this.#timings) {
      if (startMs !== undefined) pipelines.push({ nodes: [...nodes], startMs, ms, code, cteId: owners?.get(last) });
    }
    pipelines.sort((a, b) => a.startMs - b.startMs);
    const measured = { rows: this.#rows, narrowed: [...this.narrowed] };
    return { ...measured, pipelines, producers: [...this.#producers.values()] };
  }
}

function innermostProducers(root: PhysicalNode): Map<PhysicalNode, CteId | undefined> {
  const owners = new Map<PhysicalNode, CteId | undefined>();
  walkTree(root, childrenOf, (node) => {
    for (const child of childrenOf(node))
      owners.set(child, child.kind === "producer" ? child.logical.id : owners.get(node));
  });
  return owners;
}
