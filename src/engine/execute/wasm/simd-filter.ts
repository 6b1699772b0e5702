import type { NumberArray } from "../../catalog/column.ts";
import type { Bounds } from "../../types/value.ts";
import { setBits } from "../runtime/bitmap.ts";
import { assemble, type Definition } from "./assembler.ts";
import { type Form, listRows, MASK, maskRows, POSITIONS, ROWS, TABLES, thinList, VALUES } from "./simd-loops.ts";

/** Lets through the values within its bounds. */
export interface Predicate extends Bounds {
  readonly values: NumberArray;
  /** Set if only some values within the bounds pass: bit 0 stands for `min`. Not for a Float64Array. */
  readonly bits?: Int32Array;
  /** Bounds that hold every value, if they are narrow enough for a table with a byte for each. */
  readonly domain?: Bounds;
}

type Loop = ReturnType<typeof assemble>;

/** With fewer rows left than this share, it is faster to test only those rows than to mask all. */
const LEAST_SHARE_MASKED = 0.25;
export const MOST_SETS = 8;
export const LARGEST_TABLE = 1 << 21;
/** A table of bytes is filled for a word of bits at a time, which may reach this far past either end. */
const MARGIN = 32;

/** It never grows: once any buffer has been detached, V8 checks for that at every access to a typed array. */
const memory = new WebAssembly.Memory({
  initial: Math.ceil((TABLES + MOST_SETS * (LARGEST_TABLE + 2 * MARGIN)) / 2 ** 16),
});
const heap = new Uint8Array(memory.buffer);
const view = new DataView(memory.buffer);
let filters = 0;
/** The number of the SIMD filter whose tables are in the memory. */
let installed = 0;

for (let byte = 0; byte < 256; byte++)
  new Int32Array(memory.buffer, POSITIONS + 32 * byte).set(setBits(Int32Array.of(byte)));

function onDemand(define: (width: number, form: Form) => Definition): (width: number, form: Form) => Loop {
  const loops: Record<Form, Loop[]> = { range: [], bytes: [], bits: [] };
  return (width, form) => {
    loops[form][width] ??= assemble(define(width, form), memory);
    return loops[form][width];
  };
}

const [maskLoop, thinLoop] = [maskRows, thinList].map(onDemand);
const listLoop = assemble(listRows(), memory);

interface Test {
  readonly predicate: Predicate;
  readonly form: Form;
  /** The address of its table. */
  readonly table: number;
  readonly args: readonly [number, number, number];
}

/**
 * Finds the rows that pass several predicates. It is WebAssembly, which compares 16 values at once and is
 * as quick for a new query as for an old one. Predicates clear bits of a mask, and later ones thin out a list.
 */
export class SimdFilter {
  readonly #number = ++filters;
  readonly #tests: Test[] = [];

  /** The sets among the predicates are tried in the order given. */
  constructor(predicates: readonly Predicate[]) {
    let table = TABLES;
    for (const predicate of predicates) {
      const { min, max, bits, domain } = predicate;
      if (!bits) {
        this.#tests.unshift({ predicate, form: "range", table, args: [0, ...rangeInLanes(predicate)] });
      } else if (domain) {
        table += MARGIN;
        this.#tests.push({ predicate, form: "bytes", table, args: [table - domain.min, 0, 0] });
        table += 4 * Math.ceil((domain.max - domain.min + 1) / 4) + MARGIN;
      } else {
        this.#tests.push({ predicate, form: "bits", table, args: [table, min, max - min + 1] });
        table += bits.byteLength;
      }
    }
  }

  /** Of the rows [from, to), at most a stretch, writes those that pass to `selection` from `at`. Returns how many. */
  select(from: number, to: number, selection: Int32Array, at: number): number {
    if (installed !== this.#number) this.#install();
    const maskBytes = (to - from + 7) >> 3;
    heap.fill(0xff, MASK, MASK + maskBytes).fill(0, MASK + maskBytes, ROWS);
    heap[MASK + maskBytes - 1] >>= (from - to) & 7;
    let count = to - from;
    let isListed = false;
    for (const { predicate, form, args } of this.#tests) {
      const width = stage(predicate.values, from, to);
      if (!isListed && form !== "range" && count < LEAST_SHARE_MASKED * (to - from)) {
        listLoop(maskBytes, from);
        isListed = true;
      }
      count = (isListed ? thinLoop : maskLoop)(width, form)(
        isListed ? count : maskBytes,
        from,
        args[0],
        args[1],
        args[2],
      );
      if (count === 0) return 0;
    }
    if (!isListed) listLoop(maskBytes, from);
    selection.set(new Int32Array(heap.buffer, ROWS, count), at);
    return count;
  }

  #install(): void {
    for (const { predicate, table } of this.#tests) {
      const { bits, min, domain } = predicate;
      if (!bits) continue;
      if (domain) spreadBits(bits, min - domain.min, table, domain.max - domain.min + 1);
      else new Int32Array(heap.buffer, table).set(bits);
    }
    installed = this.#number;
  }
}

/** The bounds as values that the array can hold. */
function rangeInLanes({ values, min, max }: Predicate): [number, number] {
  const width = values.BYTES_PER_ELEMENT;
  if (width === 8) return [min, max];
  const [least, greatest] = width === 4 ? [-(2 ** 31), 2 ** 31 - 1] : [0, 256 ** width - 1];
  return min > greatest || max < least || min > max ? [1, 0] : [Math.max(min, least), Math.min(max, greatest)];
}

/** Copies the rows into the memory, and returns their width. The last value fills up the last round. */
function stage(values: NumberArray, from: number, to: number): number {
  const width = values.BYTES_PER_ELEMENT;
  const bytes = width * (to - from);
  heap.set(new Uint8Array(values.buffer, values.byteOffset + width * from, bytes), VALUES);
  for (let end = bytes; end % (32 * width) !== 0; end++) heap[VALUES + end] = heap[VALUES + end - width];
  return width;
}

/** For each byte, its bits as eight bytes. A double is the widest element that needs no bigint. */
const SPREAD = new Float64Array(Uint8Array.from({ length: 256 * 8 }, (_, i) => (i >> (3 + (i & 7))) & 1).buffer);

/** Fills a table with a byte for each bit, of which bit 0 goes to `first`. A loop over the set bits mispredicts. */
function spreadBits(bits: Int32Array, first: number, table: number, length: number): void {
  heap.fill(0, table, table + length);
  const end = Math.min(bits.length, Math.ceil((length - first) / 32));
  for (let i = Math.max(0, Math.floor(-first / 32)); i < end; i++) {
    const word = bits[i];
    const at = table + first + 32 * i;
    view.setFloat64(at, SPREAD[word & 255], true);
    view.setFloat64(at + 8, SPREAD[(word >> 8) & 255], true);
    view.setFloat64(at + 16, SPREAD[(word >> 16) & 255], true);
    view.setFloat64(at + 24, SPREAD[word >>> 24], true);
  }
}
