/** Lookups in hash tables. Each call into one costs as much as three lookups, so a long loop makes them in batches. */

import { ZONE_ROWS } from "../../catalog/column.ts";
import { isBoxed, isNested } from "../../types/sql-type.ts";
import { writer } from "../../types/text-writer.ts";
import { ByteNumbers } from "../runtime/byte-numbers.ts";
import type { HashTable } from "../runtime/hash-table.ts";
import { asCodes, keyCodesOf, translateCodes } from "../runtime/key-codes.ts";
import type { KeyTable } from "../runtime/key-table.ts";
import { scratch } from "../runtime/scratch.ts";
import type { ValueNumbers, WordNumbers } from "../runtime/value-numbers.ts";
import type { Code, Kernel } from "./kernel.ts";
import { assembled, emitCount } from "./metering.ts";
import { type Binding, isStored, isUnwritten, type Row, type Stored } from "./row.ts";
import { written } from "./unwritten.ts";
import { wordsOf } from "./wide.ts";

/** A shorter loop is not worth a split, or a cache. */
const FEWEST_ROWS = 2 * ZONE_ROWS;
const CACHE_BITS = 11;

/** What to do with a key that the table lacks: give -1, or a new number. */
type Method = "find" | "add";

/** The dictionary code of a key whose column has them, if it is not NULL. */
export function emitStoredCode(row: Row, { cursor, vector }: Stored): Code {
  return row.load({ cursor, vector: asCodes(vector, false) }).value;
}

/** The number of a value, where that is not NULL. */
export function emitNumbering(row: Row, key: Binding, numbers: ValueNumbers, method: Method): Code {
  return numbers instanceof ByteNumbers
    ? emitByteNumber(row, key, numbers, method === "add")
    : emitWordNumber(row, key, numbers, method === "add");
}

function emitByteNumber(row: Row, key: Binding, numbers: ByteNumbers, adds: boolean): Code {
  const { kernel } = row;
  const [table, out] = [kernel.argument(numbers, "table"), kernel.argument(writer, "out")];
  const value = row.loadUnlessText(key);
  const isText = isUnwritten(value) || !isNested(value.type);
  const bytes = isText
    ? written(kernel, value)
    : `(${kernel.argument(numbers.write, "write")}(${out}.start(), ${assembled(kernel, value).value}), ${out})`;
  if (!mayBatch(row)) return `${table}.lookUpWritten(${bytes}, ${adds})`;
  return emitBatch(row, numbers, adds, (position) => {
    kernel.line(`${table}.enqueue(${position}, ${value.isNull ? `${value.isNull} ? ${out}.start() : ` : ""}${bytes});`);
    if (!isText) emitCount(kernel, `${out}.length`);
  });
}

/** A column with dictionary codes looks each code up once. */
function emitWordNumber(row: Row, key: Binding, numbers: WordNumbers, adds: boolean): Code {
  const { kernel, likelyRows } = row;
  const stored = isStored(key) && !adds && likelyRows >= FEWEST_ROWS && keyCodesOf(key.vector.column);
  if (stored && stored.firstRows.length <= likelyRows / 2)
    return kernel.element(translateCodes(key.vector.column, stored, numbers), emitStoredCode(row, key));
  const table = kernel.argument(numbers, "table");
  const operand = row.load(key);
  const { type, value, limbs } = operand;
  const long = wordsOf(kernel, operand);
  const isCached = !limbs && !isBoxed(type) && likelyRows >= FEWEST_ROWS;
  // Computed keys, such as buckets, are mostly few. Without bounds, their estimate is little more than a guess.
  const isSmall = !isStored(key) && Math.max(numbers.count, operand.bounds ? numbers.expected : 0) < 1 << CACHE_BITS;
  if (mayBatch(row) && !(isCached && isSmall)) {
    const [name, args] = long ? ["enqueueLong", long.join(", ")] : ["enqueueValue", value];
    return emitBatch(row, numbers, adds, (position) => kernel.line(`${table}.${name}(${position}, ${args}, ${adds});`));
  }
  const number = long ? `${table}.lookUpLong(${long.join(", ")}, ${adds})` : `${table}.lookUp(${value}, ${adds})`;
  return isCached ? emitCached(kernel, value, number) : number;
}

/** The number of a key that is packed into words. */
export function emitKeyNumber(
  row: Row,
  table: KeyTable,
  [a, b = "0", ...others]: readonly Code[],
  method: Method,
): Code {
  const { kernel } = row;
  const [name, adds] = [kernel.argument(table, "table"), method === "add"];
  for (const [i, word] of others.entries()) kernel.line(`${kernel.argument(table.rest)}[${i}] = ${word};`);
  if (!mayBatch(row)) return kernel.evaluate(`${name}.lookUpWords(${a}, ${b}, ${adds})`, "number");
  return emitBatch(row, table, adds, (position) => kernel.line(`${name}.enqueue(${position}, ${a}, ${b});`));
}

/** A batch must have room for all the rows that one source row becomes. */
function mayBatch({ kernel, likelyRows, fanOut }: Row): boolean {
  return kernel.canSplit && likelyRows >= FEWEST_ROWS && fanOut <= ZONE_ROWS / 2;
}

function emitBatch({ kernel, fanOut }: Row, table: HashTable, adds: boolean, enqueue: (position: Code) => void): Code {
  const found = scratch(Int32Array, ZONE_ROWS);
  const lookUp = (count: Code): Code =>
    `${kernel.argument(table, "table")}.lookUpQueued(${count}, ${adds}, ${kernel.argument(found, "found")})`;
  return kernel.evaluate(kernel.element(found, kernel.split(fanOut, enqueue, lookUp)), "number");
}

/** A direct-mapped cache of numbers, which spares most calls into a small table. A bigint is never found in it. */
function emitCached(kernel: Kernel, value: Code, number: Code): Code {
  const [keys, numbers] = [
    scratch(Float64Array, 1 << CACHE_BITS).fill(Number.NaN),
    scratch(Int32Array, 1 << CACHE_BITS),
  ];
  const key = kernel.define(`typeof ${value} === "number" ? ${value} : NaN`, "key");
  // The factor brings a fraction's first digits into the whole part.
  const slot = kernel.define(`Math.imul(${key} * 1021.3, 0x9e3779b1) >>> ${32 - CACHE_BITS}`, "slot");
  const [known, cached] = [kernel.element(keys, slot), kernel.element(numbers, slot)];
  return `(${known} === ${key} ? ${cached} : (${known} = ${key}, ${cached} = ${number}))`;
}
