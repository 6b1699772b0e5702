import { ZONE_ROWS } from "../../catalog/column.ts";
import {
  assign,
  type Definition,
  doWhile,
  F64,
  f64x2,
  I32,
  INFINITY,
  i32,
  i32x4,
  increase,
  locals,
  select,
  u8x16,
  u16x8,
  V128,
  v128,
  type Wasm,
} from "./assembler.ts";

/** The loops of the SIMD filters. None has a branch to mispredict. `width` is the bytes in a value. */

export const STRETCH_ROWS = 8 * ZONE_ROWS;

/** Where things lie in the memory. For each byte, POSITIONS lists its set bits. */
export const POSITIONS = 0;
/** A bit for each row of the stretch. */
export const MASK = POSITIONS + 256 * 8 * 4;
/** Row numbers, with room for `listRows` to write past their end. */
export const ROWS = MASK + STRETCH_ROWS / 8;
/** The stretch of the column that is being tested. */
export const VALUES = ROWS + 4 * STRETCH_ROWS + 64;
export const TABLES = VALUES + 8 * STRETCH_ROWS;

const LANES = new Map([
  [1, u8x16],
  [2, u16x8],
  [4, i32x4],
  [8, f64x2],
]);

/**
 * Which values pass. Every loop takes `extent` and `first`, and then three more arguments:
 *
 *   range   0, min, max       those between, where NaN counts as infinity
 *   bytes   table, 0, 0       those whose byte, at that distance from `table`, is 1
 *   bits    table, min, size  those whose bit, counted from `min`, is set. All others meet the clear bit `size`.
 */
export type Form = "range" | "bytes" | "bits";

const [extent, first, table, min, size, at, address, count, offset, kept] = locals;
const SET_FRAME = { parameters: [I32, I32, I32, I32, I32], variables: [I32, I32, I32, I32, I32] };

/** Clears the bits of the rows that fail, 32 in a round, and returns how many are left. `extent` is the mask's bytes. */
function narrowMask(width: number, bitsOfRound: readonly Wasm[]): Wasm[] {
  const passing = bitsOfRound.reduce((all, some) => i32.or(all, some));
  const round = [
    assign(kept, i32.and(i32.load(MASK, at), passing)),
    i32.store(MASK, at, kept),
    increase(count, i32.popcnt(kept)),
    increase(address, i32.const(32 * width)),
    increase(at, i32.const(4)),
  ];
  return [doWhile(round, i32.ltUnsigned(at, extent)), count];
}

function maskRange(width: number): Definition {
  const max = size;
  const [low, high, vector] = locals.slice(SET_FRAME.parameters.length + SET_FRAME.variables.length);
  const lanes = LANES.get(width) ?? f64x2;
  const spread = (bound: Wasm): Wasm => lanes.splat(lanes === f64x2 ? bound : i32.fromDouble(bound));
  const ordered = (values: Wasm): Wasm => (lanes === f64x2 ? f64x2.pmin(f64x2.splat(INFINITY), values) : values);
  const bits = Array.from({ length: 2 * width }, (_, i) => [
    ...assign(vector, ordered(v128.load(VALUES + 16 * i, address))),
    ...i32.shl(lanes.bitmask(v128.and(lanes.ge(vector, low), lanes.le(vector, high))), i32.const((16 * i) / width)),
  ]);
  return {
    parameters: [I32, I32, I32, F64, F64],
    variables: [...SET_FRAME.variables, V128, V128, V128],
    body: [assign(low, spread(min)), assign(high, spread(max)), ...narrowMask(width, bits)],
  };
}

/** 1 if the value at that place in the stretch passes, and else 0. */
function isMember(width: number, form: Form, distance: number, base: Wasm): Wasm {
  const value = (width === 1 ? i32.load8 : width === 2 ? i32.load16 : i32.load)(VALUES + distance, base);
  if (form === "bytes") return i32.load8(0, i32.add(table, value));
  const word = i32.load(0, i32.add(table, i32.shl(i32.shr(offset, i32.const(5)), i32.const(2))));
  return [
    ...assign(offset, i32.sub(value, min)),
    ...assign(offset, select(offset, size, i32.ltUnsigned(offset, size))),
    ...i32.and(i32.shr(word, offset), i32.const(1)),
  ];
}

export function maskRows(width: number, form: Form): Definition {
  if (form === "range") return maskRange(width);
  const bits = Array.from({ length: 32 }, (_, i) => i32.shl(isMember(width, form, i * width, address), i32.const(i)));
  return { ...SET_FRAME, body: narrowMask(width, bits) };
}

/** Lists the rows whose bits are set, counting from `first`, and returns how many there are. */
export function listRows(): Definition {
  const [maskBytes, first, at, end, byte, base, eights] = locals;
  const storeFour = (distance: number): Wasm =>
    v128.store(ROWS + distance, end, i32x4.add(base, v128.load(POSITIONS + distance, i32.shl(byte, i32.const(5)))));
  const round = [
    assign(byte, i32.load8(MASK, at)),
    storeFour(0),
    storeFour(16),
    increase(end, i32.shl(i32.popcnt(byte), i32.const(2))),
    assign(base, i32x4.add(base, eights)),
    increase(at, i32.const(1)),
  ];
  return {
    parameters: [I32, I32],
    variables: [I32, I32, I32, V128, V128],
    body: [
      assign(base, i32x4.splat(first)),
      assign(eights, i32x4.splat(i32.const(8))),
      doWhile(round, i32.ltUnsigned(at, maskBytes)),
      i32.shr(end, i32.const(2)),
    ],
  };
}

/** Keeps those of the `extent` listed rows that are members, and returns how many. */
export function thinList(width: number, form: Form): Definition {
  const round = [
    assign(address, i32.load(ROWS, at)),
    i32.store(ROWS, i32.shl(count, i32.const(2)), address),
    increase(count, isMember(width, form, 0, i32.shl(i32.sub(address, first), i32.const(Math.log2(width))))),
    increase(at, i32.const(4)),
  ];
  return { ...SET_FRAME, body: [doWhile(round, i32.ltUnsigned(at, i32.shl(extent, i32.const(2)))), count] };
}
