import type { SortKey } from "../../logical/expression.ts";
import type { Sort } from "../../physical/node.ts";
import type { Demand } from "../demand.ts";
import { materializeWith } from "../pipeline/drive.ts";
import type { Run } from "../run.ts";
import { flatten, type Relation, take, takeEach, type Vector } from "../runtime/relation.ts";
import { type SortColumn, sortRows } from "../runtime/sort.ts";
import type { Task } from "../runtime/task.ts";
import { isFew, topCandidates } from "../runtime/top-candidates.ts";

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
  const account = run.accountOf(node);
  const keep = Math.min(relation.length, offset + count);

  function* sorted(): Task<Relation> {
    const [first] = isFew(keep, relation.length) ? sortColumns(logical.keys.slice(0, 1), values) : [];
    const candidates = first && (yield* topCandidates(first, keep, account));
    const rows = candidates ? take(relation, candidates) : relation;
    const keys = sortColumns(logical.keys, candidates ? takeEach(values, candidates) : values);
    const { order } = yield* sortRows(keys, rows.length, account, keep);
    return take(rows, order.subarray(offset));
  }
  return run.complete(run.recorder.timing(node), sorted());
}
