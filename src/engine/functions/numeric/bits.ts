import { subtractExact, wholeToExact } from "../../types/exact.ts";
import { exactRange } from "../../types/kinds.ts";
import { type SqlType, TINYINT } from "../../types/sql-type.ts";
import { type Exact, toExact } from "../../types/value.ts";
import { domainError, form, INTEGER_TYPES, overload, SIGNED_TYPES, TOTAL, tailored } from "../declare.ts";

function isInt32(value: Exact): value is number {
  return typeof value === "number" && (value | 0) === value;
}

function bitWidth(type: SqlType): number {
  const { min, max } = exactRange(type);
  return max.toString(2).length + (min < 0 ? 1 : 0);
}

const WORD = 2 ** 32;
const POWERS_OF_TWO = Array.from({ length: 129 }, (_, exponent) => 2 ** exponent);

export type BitOperation = (a: Exact, b: Exact) => Exact;

/** JavaScript's bitwise operators keep only the low 32 bits of a number, so the high ones are done apart. */
function bitwise(narrow: (a: number, b: number) => number, wide: (a: bigint, b: bigint) => bigint): BitOperation {
  return (a, b) => {
    if (typeof a !== "number" || typeof b !== "number") return toExact(wide(BigInt(a), BigInt(b)));
    if (isInt32(a) && isInt32(b)) return narrow(a, b);
    return wholeToExact(narrow(Math.floor(a / WORD), Math.floor(b / WORD)) * WORD + (narrow(a, b) >>> 0));
  };
}

export const andBits = bitwise(
  (a, b) => a & b,
  (a, b) => a & b,
);
export const orBits = bitwise(
  (a, b) => a | b,
  (a, b) => a | b,
);
export const xorBits = bitwise(
  (a, b) => a ^ b,
  (a, b) => a ^ b,
);

/** No result is greater than a constant mask that is not negative. */
export const bitAnd = INTEGER_TYPES.map((type) =>
  tailored([type, type], (args, parameters) => {
    const mask = args.map(({ constant }) => constant).find((value) => typeof value === "number");
    const bounds = mask !== undefined && mask >= 0 ? { min: 0, max: mask } : undefined;
    return overload(parameters, type, andBits, { total: true, bounds, operator: "&" });
  }),
);

export const bitOr = INTEGER_TYPES.map((type) => form([type, type], type, orBits, { total: true, operator: "|" }));
export const bitXor = INTEGER_TYPES.map((type) => form([type, type], type, xorBits, { total: true, operator: "^" }));

export const bitNot = INTEGER_TYPES.map((type) => {
  const { min, max } = exactRange(type);
  const allOnes = min < 0 ? -1 : max;
  return form([type], type, (value: Exact) => subtractExact(allOnes, value), TOTAL);
});

export const shiftLeft = INTEGER_TYPES.map((type) => {
  const width = bitWidth(type);
  const { max } = exactRange(type);
  return form([type, type], type, (value: Exact, count: Exact) => {
    if (value < 0 || count < 0) domainError(`Cannot shift left with a negative number: ${value} << ${count}`);
    const places = Math.min(Number(count), width);
    const product = Number(value) * POWERS_OF_TWO[places];
    const shifted = Number.isSafeInteger(product) ? product : BigInt(value) << BigInt(places);
    return shifted <= max ? shifted : domainError(`Overflow in ${value} << ${count}`);
  });
});

export const shiftRight = INTEGER_TYPES.map((type) => {
  const width = bitWidth(type);
  const evaluate = (value: Exact, count: Exact): Exact => {
    if (count < 0 || count >= width) return 0;
    return typeof value === "number"
      ? Math.floor(value / POWERS_OF_TWO[Number(count)])
      : toExact(value >> BigInt(count));
  };
  return form([type, type], type, evaluate, { total: true, increasesWith: 0 });
});

export const bitCount = SIGNED_TYPES.map((type) => {
  const width = bitWidth(type);
  const ones = (value: Exact): number => BigInt.asUintN(width, BigInt(value)).toString(2).replaceAll("0", "").length;
  // The 128 ones of a HUGEINT -1 wrap around, as they do in DuckDB.
  return form([type], TINYINT, (value: Exact) => (ones(value) << 24) >> 24, TOTAL);
});
