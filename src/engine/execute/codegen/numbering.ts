import { ZONE_ROWS } from "../../catalog/column.ts";
import { flatten } from "../runtime/relation.ts";
import { scratch } from "../runtime/scratch.ts";
import { type ValueNumbers, WordNumbers } from "../runtime/value-numbers.ts";
import type { Code } from "./kernel.ts";
import { type Binding, isStored, type Row } from "./row.ts";

const FEWEST_BATCHED_ROWS = 4 * ZONE_ROWS;

/**
 * The number of a value that is not NULL. While no row has been dropped, those of a source column are
 * looked up for the whole batch before the kernel runs, which is quicker in a large table.
 */
export function emitNumbering(row: Row, key: Binding, numbers: ValueNumbers, method: "find" | "add"): Code {
  const { kernel } = row;
  const isOfSource = isStored(key) && key.cursor.rising && row.hasAllRows;
  if (!isOfSource || row.likelyRows < FEWEST_BATCHED_ROWS || !(numbers instanceof WordNumbers)) {
    return `${kernel.argument(numbers, "numbers")}.${method}(${row.load(key).value})`;
  }
  const column = flatten(key.vector);
  const found = scratch(Int32Array, ZONE_ROWS);
  row.preparations.push((rows) => numbers.numberRows(column, rows, method === "add", found));
  return `${kernel.argument(found)}[i - from]`;
}
