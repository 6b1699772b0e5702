import type { Column, NumberArray } from "../../catalog/column.ts";
import { bytesOfColumn } from "../../catalog/column-ops.ts";
import { rowNumber } from "../../functions/window/index.ts";
import type { WindowCall } from "../../logical/expression.ts";
import { INTEGER } from "../../types/sql-type.ts";
import { ColumnWriter } from "../runtime/column-writer.ts";
import { offsetsFrom } from "../runtime/key-words.ts";
import type { Account } from "../runtime/memory.ts";
import { flatten, nullsOf, takeEach, type Vector } from "../runtime/relation.ts";
import { scratch } from "../runtime/scratch.ts";
import type { Task } from "../runtime/task.ts";
import { FrameAggregator } from "./frame-aggregator.ts";
import { type Extent, FrameFinder } from "./frames.ts";
import { OrderedFrameView } from "./ordered-frame-view.ts";
import { PartitionView } from "./partition-view.ts";
import type { Reader, SortedRows } from "./sorted-rows.ts";

const WORK_PER_PAUSE = 1 << 14;

/** A call's result for each of the sorted rows. */
export function* evaluateWindowCall(
  rows: SortedRows,
  call: WindowCall,
  account: Account,
  args = call.args.map(rows.readerOf),
): Task<Column> {
  if (call.overload === rowNumber && call.orderBy.length === 0) return rowNumbers(rows, account);
  const partition: Extent = { from: 0, to: 0 };
  const frames = new FrameFinder(rows, partition, call.frame);
  const evaluator = evaluatorOf(rows, frames, call, args);
  const results = new ColumnWriter(call.column.type, rows.length, account);
  const isPerPartition = "create" in call.overload && frames.isWholePartition;
  let nextPartition = 0;
  const advance = (start: number): number => {
    let row = start;
    for (evaluator.work = 0; row < rows.length && evaluator.work + row - start < WORK_PER_PAUSE; ) {
      if (row === partition.to) {
        partition.from = row;
        partition.to = rows.partitionStarts[++nextPartition];
      }
      const result = evaluator.resultFor(row);
      if (isPerPartition) results.fill(row, partition.to, result);
      else results.set(row, result);
      row = isPerPartition ? partition.to : row + 1;
    }
    return row;
  };
  for (let row = advance(0); row < rows.length; row = advance(row)) yield;
  return results.column();
}

/** For a call such as `lag` without a default. It finds row numbers, so the values keep their form and are never read. */
export function* movedValues(rows: SortedRows, call: WindowCall, vector: Vector, account: Account): Task<Column> {
  const nulls = nullsOf(vector);
  const numberOf: Reader = (row) => (nulls?.[row] ? null : row);
  const numbering = { ...call, column: { ...call.column, type: INTEGER } };
  const found = yield* evaluateWindowCall(rows, numbering, account, [
    numberOf,
    ...call.args.slice(1).map(rows.readerOf),
  ]);
  const picks = offsetsFrom(found.values as NumberArray, 0);
  if (found.nulls) for (let row = 0; row < picks.length; row++) picks[row] |= -found.nulls[row];
  const moved = flatten(takeEach([vector], picks)[0]);
  account(bytesOfColumn(moved));
  return moved;
}

/** The commonest window function needs none of the machinery. */
function rowNumbers({ length, partitionStarts }: SortedRows, account: Account): Column {
  account(4 * length);
  const values = scratch(Int32Array, length);
  let max = 1;
  for (let partition = 1; partition < partitionStarts.length; partition++) {
    const [from, to] = [partitionStarts[partition - 1], partitionStarts[partition]];
    for (let row = from; row < to; row++) values[row] = row - from + 1;
    max = Math.max(max, to - from);
  }
  return { type: rowNumber.returns, length, values, bounds: { min: 1, max } };
}

function evaluatorOf(
  rows: SortedRows,
  frames: FrameFinder,
  call: WindowCall,
  args: readonly Reader[],
): Pick<FrameAggregator, "work" | "resultFor"> {
  const { overload } = call;
  if ("create" in overload) return new FrameAggregator(rows, frames, { ...call, overload }, args);
  if (call.orderBy.length > 0) {
    const frame = new OrderedFrameView(rows, frames, call, args);
    return Object.assign(frame, { resultFor: (row: number) => overload.evaluate(frame, frame.enter(row)) });
  }
  const view = new PartitionView(rows, frames, call, args);
  return { work: 0, resultFor: (row) => overload.evaluate(view, row - frames.partition.from) };
}
