import type { NumberArray } from "../../catalog/column.ts";

/**
 * Writes the rows that pass to `selection`, from position `start`, and returns its new end. It takes
 * the rows [from, to) of the table, or else those at these positions of `selection`.
 */
export type Sieve = (from: number, to: number, selection: Int32Array, start: number) => number;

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
function makeSift(isFirst: boolean, hasBits: boolean, hasBytes: boolean): Sift {
  return (values, least, width, table, from, to, selection, start) => {
    const min = least | 0;
    const span = width | 0;
    let end = start | 0;
    for (let i = from | 0; i < to; i++) {
      const row = isFirst ? i : selection[i];
      const offset = (values[row] - min) | 0;
      const inside = ~(offset | (span - offset)) >> 31;
      const passes = hasBytes ? table[offset] : (hasBits ? table[(offset & inside) >>> 5] >>> offset : 1) & inside & 1;
      selection[end] = row;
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
    sifts.get(kind) ?? new Function(`return ${makeSift} // ${kind}`)()(isFirst, form === "bits", form === "bytes");
  sifts.set(kind, sift);
  return (from, to, selection, start) => sift(values, min, span, table, from, to, selection, start);
}
