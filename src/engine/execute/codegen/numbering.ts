import { ZONE_ROWS } from "../../catalog/column.ts";
import { asCodes, keyCodesOf, translateCodes } from "../runtime/key-codes.ts";
import { scratch } from "../runtime/scratch.ts";
import { type ValueNumbers, WordNumbers } from "../runtime/value-numbers.ts";
import type { Code } from "./kernel.ts";
import { type Binding, isStored, isUnwritten, type Row, type Stored } from "./row.ts";
import { written } from "./unwritten.ts";
import { wordsOf } from "./wide.ts";

const FEWEST_BATCHED_ROWS = 4 * ZONE_ROWS;

/** The dictionary code of a key whose column has them, if it is not NULL. */
export function emitStoredCode(row: Row, { cursor, vector }: Stored): Code {
  return row.load({ cursor, vector: asCodes(vector, false) }).value;
}

/**
 * Emits the number of a value that is not NULL. A column with dictionary codes looks each code up once. While no row
 * has been dropped, a source column is looked up a batch at a time, which is faster in a large table.
 */
export function emitNumbering(row: Row, key: Binding, numbers: ValueNumbers, method: "find" | "add"): Code {
  const { kernel } = row;
  const call = (name: string, value: Code): Code => `${kernel.argument(numbers, "numbers")}.${name}(${value})`;
  if (isUnwritten(key)) return call(`${method}Written`, written(kernel, key));
  const oneByOne = (): Code => {
    const operand = row.load(key);
    const words = operand.limbs && wordsOf(kernel, operand);
    return words ? call("ofWords", `${words.join(", ")}, ${method === "add"}`) : call(method, operand.value);
  };
  if (!isStored(key) || row.likelyRows < FEWEST_BATCHED_ROWS || !(numbers instanceof WordNumbers)) return oneByOne();
  const isBatched = key.cursor.rising && row.hasAllRows;
  const stored = method === "find" ? keyCodesOf(key.vector.column) : undefined;
  if (stored && stored.firstRows.length <= (isBatched ? row.likelyRows / 2 : row.likelyRows))
    return kernel.element(translateCodes(key.vector.column, stored, numbers), emitStoredCode(row, key));
  if (!isBatched) return oneByOne();
  const { column, rows: listed } = key.vector;
  const [found, picked] = [scratch(Int32Array, ZONE_ROWS), scratch(Int32Array, ZONE_ROWS)];
  row.preparations.push((rows) => {
    if (listed) for (let i = 0; i < rows.length; i++) picked[i] = listed[rows[i]];
    numbers.numberRows(column, listed ? picked.subarray(0, rows.length) : rows, method === "add", found);
  });
  return kernel.element(found, "i - from");
}
