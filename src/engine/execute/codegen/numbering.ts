import { ZONE_ROWS } from "../../catalog/column.ts";
import { isFloating } from "../../types/sql-type.ts";
import { writer } from "../../types/text-writer.ts";
import { asCodes, keyCodesOf, translateCodes } from "../runtime/key-codes.ts";
import type { KeyTable } from "../runtime/key-table.ts";
import { scratch } from "../runtime/scratch.ts";
import { TextNumbers } from "../runtime/text-numbers.ts";
import { type ValueNumbers, WordNumbers } from "../runtime/value-numbers.ts";
import type { Code, Kernel } from "./kernel.ts";
import { type Binding, isStored, isUnwritten, type Row, type Stored } from "./row.ts";
import { written } from "./unwritten.ts";
import { wordsOf } from "./wide.ts";

const FEWEST_BATCHED_ROWS = 4 * ZONE_ROWS;
const FEWEST_BATCHED_KEYS = 1 << 12;
const CACHE_BITS = 11;

type Method = "find" | "add";
type BatchedTable = KeyTable | WordNumbers | TextNumbers;

/** The dictionary code of a key whose column has them, if it is not NULL. */
export function emitStoredCode(row: Row, { cursor, vector }: Stored): Code {
  return row.load({ cursor, vector: asCodes(vector, false) }).value;
}

/** Emits the number of a value that is not NULL. A column with dictionary codes looks each code up once. */
export function emitNumbering(row: Row, key: Binding, numbers: ValueNumbers, method: Method): Code {
  const { kernel } = row;
  const isLong = row.likelyRows >= FEWEST_BATCHED_ROWS;
  const stored = isLong && isStored(key) && method === "find" ? keyCodesOf(key.vector.column) : undefined;
  if (stored && isStored(key) && numbers instanceof WordNumbers && stored.firstRows.length <= row.likelyRows / 2)
    return kernel.element(translateCodes(key.vector.column, stored, numbers), emitStoredCode(row, key));
  const value = row.loadUnlessText(key);
  if (numbers instanceof TextNumbers && isWorthBatches(row, numbers)) {
    const text = `${value.isNull ? `${value.isNull} ? ${kernel.argument(writer, "out")}.start() : ` : ""}${written(kernel, value)}`;
    return emitBatch(kernel, numbers, method, (position) => `enqueue(${position}, ${text})`);
  }
  const call = (name: string, args: Code): Code => `${kernel.argument(numbers, "numbers")}.${name}(${args})`;
  if (isUnwritten(value)) return call(`${method}Written`, written(kernel, value));
  const words = wordsOf(kernel, value);
  const isNumber = value.bounds || isFloating(value.type);
  const adds = method === "add";
  if (numbers instanceof WordNumbers && (words || isNumber) && isWorthBatches(row, numbers, isStored(key))) {
    const [name, args] = words ? ["enqueueWords", words.join(", ")] : ["enqueue", value.value];
    return emitBatch(kernel, numbers, method, (position) => `${name}(${position}, ${args}, ${adds})`);
  }
  if (words && value.limbs) return call("ofWords", `${words.join(", ")}, ${adds}`);
  const number = call(method, value.value);
  return isNumber && isLong ? emitCached(kernel, value.value, number) : number;
}

/** Emits the number of a key that is packed into words. */
export function emitKeyNumber(
  row: Row,
  table: KeyTable,
  [a, b = "0", ...others]: readonly Code[],
  method: Method,
): Code {
  const { kernel } = row;
  for (const [i, word] of others.entries()) kernel.line(`${kernel.argument(table.rest)}[${i}] = ${word};`);
  const number = isWorthBatches(row, table)
    ? emitBatch(kernel, table, method, (position) => `enqueue(${position}, ${a}, ${b})`)
    : `${kernel.argument(table, "table")}.${method}(${a}, ${b})`;
  return kernel.evaluate(number, "number");
}

/** Lookups in a batch wait for memory together. In a small table they still spare some mispredicted branches. */
function isWorthBatches({ kernel, likelyRows }: Row, { count, expected }: BatchedTable, evenIfSmall = false): boolean {
  const isLarge = Math.max(count, expected) >= FEWEST_BATCHED_KEYS;
  return kernel.canSplit && likelyRows >= FEWEST_BATCHED_ROWS && (isLarge || evenIfSmall);
}

/** `enqueue` gives the call of the table's method. */
function emitBatch(kernel: Kernel, table: BatchedTable, method: Method, enqueue: (position: Code) => Code): Code {
  const [name, found] = [kernel.argument(table, "table"), scratch(Int32Array, ZONE_ROWS)];
  const position = kernel.split(
    (at) => kernel.line(`${name}.${enqueue(at)};`),
    (count) => `${name}.lookUpQueued(${count}, ${method === "add"}, ${kernel.argument(found, "found")})`,
  );
  return kernel.evaluate(kernel.element(found, position), "number");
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
