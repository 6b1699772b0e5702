import { bytesOfObjects } from "../../catalog/column-ops.ts";
import type { WindowCall } from "../../logical/expression.ts";
import type { Value } from "../../types/value.ts";
import type { Account } from "../runtime/memory.ts";
import type { Task } from "../runtime/task.ts";
import { FrameAggregator } from "./frame-aggregator.ts";
import { type Extent, FrameFinder } from "./frames.ts";
import { OrderedFrameView } from "./ordered-frame-view.ts";
import { PartitionView } from "./partition-view.ts";
import type { SortedRows } from "./sorted-rows.ts";

const WORK_PER_PAUSE = 1 << 14;
const BYTES_PER_NUMBER = 16;

/** A call's result for each of the sorted rows. */
export function* evaluateWindowCall(rows: SortedRows, call: WindowCall, account: Account): Task<Value[]> {
  const partition: Extent = { from: 0, to: 0 };
  const frames = new FrameFinder(rows, partition, call.frame);
  const evaluator = evaluatorOf(rows, frames, call);
  const results = new Array<Value>(rows.length);
  let nextPartition = 0;
  const advance = (start: number): number => {
    let row = start;
    for (evaluator.work = 0; row < rows.length && evaluator.work + row - start < WORK_PER_PAUSE; row++) {
      if (row === partition.to) {
        partition.from = row;
        partition.to = rows.partitionStarts[++nextPartition];
      }
      results[row] = evaluator.resultFor(row);
    }
    account(
      call.column.type.kind === "varchar" ? bytesOfObjects(results, start, row) : BYTES_PER_NUMBER * (row - start),
    );
    return row;
  };
  for (let row = advance(0); row < rows.length; row = advance(row)) yield;
  return results;
}

function evaluatorOf(
  rows: SortedRows,
  frames: FrameFinder,
  call: WindowCall,
): Pick<FrameAggregator, "work" | "resultFor"> {
  const { overload } = call;
  if ("create" in overload) return new FrameAggregator(rows, frames, { ...call, overload });
  if (call.orderBy.length > 0) {
    const frame = new OrderedFrameView(rows, frames, call);
    return Object.assign(frame, { resultFor: (row: number) => overload.evaluate(frame, frame.enter(row)) });
  }
  const view = new PartitionView(rows, frames, call);
  return { work: 0, resultFor: (row) => overload.evaluate(view, row - frames.partition.from) };
}
