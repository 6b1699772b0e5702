import { type NumberArray, ZONE_ROWS } from "../../catalog/column.ts";

/** The rows of one zone that have passed so far. All sieves share it, so that V8 can treat it as a constant. */
const passed = new Int32Array(ZONE_ROWS);

/** Takes the rows [from, to) if it is the first sieve, and else those positions of `passed`. Returns how many pass. */
export type Sieve = (from: number, to: number) => number;

/**
 * Which values pass:
 *
 *   range   those from `min` to `min + span`
 *   bits    those in that range whose bit in `table`, counted from `min`, is set
 *   bytes   those whose byte in `table`, counted from `min`, is 1. It has one for every value.
 */
export interface Mesh {
  readonly form: "range" | "bits" | "bytes";
  /** Of at most 32 bits each. */
  readonly values: NumberArray;
  readonly min: number;
  readonly span: number;
  readonly table?: Int32Array | Uint8Array;
}

type Sift = (values: NumberArray, min: number, span: number, table: NumberArray, ...rows: Parameters<Sieve>) => number;

/** The loop has no branch to mispredict. It is copied as text, so it may use nothing from outside. */
function makeSift(selection: Int32Array, isFirst: boolean, hasBits: boolean, hasBytes: boolean): Sift {
  return (values, least, width, table, from, to) => {
    const mask = selection.length - 1;
    const min = least | 0;
    const span = width | 0;
    let end = 0;
    for (let i = from | 0; i < to; i++) {
      const row = isFirst ? i : selection[i & mask];
      const offset = (values[row] - min) | 0;
      const inside = ~(offset | (span - offset)) >> 31;
      const passes = hasBytes ? table[offset] : (hasBits ? table[(offset & inside) >>> 5] >>> offset : 1) & inside & 1;
      selection[end & mask] = row;
      end = (end + passes) | 0;
    }
    return end;
  };
}

const NO_TABLE = new Int32Array(0);
const sifts = new Map<string, Sift>();

/**
 * Each kind of sieve runs its own copy of the loop, which V8 then optimizes for that kind alone. The
 * copies serve all queries, so even a new query's rows meet optimized code.
 */
export function sieveOf({ form, values, min, span, table = NO_TABLE }: Mesh, isFirst: boolean): Sieve {
  const kind = `${values.constructor.name} ${form} ${isFirst}`;
  const sift: Sift =
    sifts.get(kind) ??
    new Function(`return ${makeSift} // ${kind}`)()(passed, isFirst, form === "bits", form === "bytes");
  sifts.set(kind, sift);
  return (from, to) => sift(values, min, span, table, from, to);
}

/** The rows of a zone that pass every sieve. They are valid until the next call. */
export function select(sieves: readonly Sieve[], from: number, to: number): Int32Array {
  let count = sieves[0](from, to);
  for (let i = 1; i < sieves.length && count > 0; i++) count = sieves[i](0, count);
  return passed.subarray(0, count);
}
