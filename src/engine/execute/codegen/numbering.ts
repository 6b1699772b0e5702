import { ZONE_ROWS } from "../../catalog/column.ts";
import { isFloating } from "../../types/sql-type.ts";
import { asCodes, keyCodesOf, translateCodes } from "../runtime/key-codes.ts";
import { scratch } from "../runtime/scratch.ts";
import { type ValueNumbers, WordNumbers } from "../runtime/value-numbers.ts";
import type { Code, Kernel } from "./kernel.ts";
import { type Binding, isStored, isUnwritten, type Row, type Stored } from "./row.ts";
import { written } from "./unwritten.ts";
import { wordsOf } from "./wide.ts";

const FEWEST_BATCHED_ROWS = 4 * ZONE_ROWS;
const CACHE_BITS = 11;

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
    if (words) return call("ofWords", `${words.join(", ")}, ${method === "add"}`);
    const isNumber = operand.bounds || isFloating(operand.type);
    const number = call(method, operand.value);
    return isNumber && row.likelyRows >= FEWEST_BATCHED_ROWS ? emitCached(kernel, operand.value, number) : number;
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

/** Computed keys, such as buckets, are mostly few. A direct-mapped cache of their numbers spares the call. */
function emitCached(kernel: Kernel, key: Code, number: Code): Code {
  const [keys, numbers] = [
    scratch(Float64Array, 1 << CACHE_BITS).fill(Number.NaN),
    scratch(Int32Array, 1 << CACHE_BITS),
  ];
  // The factor brings a fraction's first digits into the whole part.
  const slot = kernel.define(`Math.imul(${key} * 1021.3, 0x9e3779b1) >>> ${32 - CACHE_BITS}`, "slot");
  const [known, cached] = [kernel.element(keys, slot), kernel.element(numbers, slot)];
  return `(${known} === ${key} ? ${cached} : (${known} = ${key}, ${cached} = ${number}))`;
}
