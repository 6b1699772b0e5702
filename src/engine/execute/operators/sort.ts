import type { SortKey } from "../../logical/expression.ts";
import type { Sort } from "../../physical/node.ts";
import type { Demand } from "../demand.ts";
import { materializeWith } from "../pipeline/drive.ts";
import type { Run } from "../run.ts";
import { flatten, type Relation, take, type Vector } from "../runtime/relation.ts";
import { type SortColumn, sortRows } from "../runtime/sort.ts";

export function sortColumns(keys: readonly Omit<SortKey, "expression">[], values: readonly Vector[]): SortColumn[] {
  return keys.map(({ descending, nullsFirst }, i) => ({ column: flatten(values[i]), descending, nullsFirst }));
}

/** Sorts row numbers; a TopK puts only as many in order as it keeps. */
export async function sort(run: Run, node: Sort, demand: Demand): Promise<Relation> {
  const { logical, input } = node;
  const { offset, count } = logical.kind === "topK" ? logical : { offset: 0, count: Number.POSITIVE_INFINITY };
  const ofInput = logical.kind === "topK" ? { ...demand, filters: [] } : demand;
  const { relation, values } = await materializeWith(
    run,
    input,
    ofInput,
    node,
    logical.keys.map((key) => key.expression),
  );
  const timing = run.recorder.timing(node);
  const keys = run.timed(timing, () => sortColumns(logical.keys, values));
  const keep = Math.min(relation.length, offset + count);
  const { order } = await run.complete(timing, sortRows(keys, relation.length, run.accountOf(node), keep));
  return take(relation, order.subarray(offset));
}
