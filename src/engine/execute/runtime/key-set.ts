import type { Bounds } from "../../types/value.ts";
import { bitmapOf } from "./bitmap.ts";
import { isWorthABitmap } from "./join-index.ts";
import type { KeyDomain } from "./key-domain.ts";

/** The whole numbers that a join's build side has in one key. It lets scans drop other rows early. */
export interface KeySet extends Bounds {
  /** Bit 0 stands for `min`. Absent when the bounds alone are kept. */
  readonly bits?: Int32Array;
}

/** `known` is the bitmap of the codes, if there is one already. */
export function keySetOf({ coding, codes, size, nullCode }: KeyDomain, known?: Int32Array): KeySet | undefined {
  if (coding.kind !== "range" || nullCode >= 0) return undefined;
  return size > 1 && isWorthABitmap(size, codes.length)
    ? { ...coding.bounds, bits: known ?? bitmapOf(codes, size) }
    : coding.bounds;
}
