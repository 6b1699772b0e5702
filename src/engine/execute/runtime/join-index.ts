import { isWorthABitmap } from "../../physical/choose/hash-join.ts";
import type { Bounds } from "../../types/value.ts";
import { bitmapOf, RankedBitmap } from "./bitmap.ts";
import type { KeyCoding, KeyDomain } from "./key-domain.ts";
import { KeyTable } from "./key-table.ts";
import { packIntoWords, type Word } from "./key-words.ts";
import type { Account } from "./memory.ts";
import { scratch } from "./scratch.ts";

/** Each key has a slot, and the build rows with that key form a chain. */
export interface Chains {
  /** For each slot, its first row plus one. Absent when the slot is the row. */
  readonly heads?: Int32Array;
  /** For each row, the next in its chain or -1. Absent when no key occurs twice. */
  readonly next?: Int32Array;
  /** With `next`: for each row, how many its chain has from there on. */
  readonly lengths?: Int32Array;
  readonly longestChain: number;
}

/** Finds the build rows that have a key. */
export interface JoinIndex extends Chains {
  readonly domains: readonly KeyCoding[];
  readonly words: readonly Word[];
  /** Gives a key its slot. Absent when the key's only word is the slot. */
  readonly slots?: RankedBitmap | KeyTable;
}

const SMALL_ARRAY = 1 << 14;

/** The index of a key that counts up one by one. It needs no building. */
export function denseIndex(bounds: Bounds): JoinIndex {
  const words = packIntoWords([bounds.max - bounds.min + 1]);
  return { domains: [{ coding: { kind: "range", bounds }, nullCode: -1 }], words, longestChain: 1 };
}

/** Chains list rows in their order, except that any rows flagged in `early` come first. */
export function indexRows(
  rows: number,
  domains: readonly KeyDomain[],
  account: Account,
  early?: Uint8Array,
): JoinIndex {
  const words = packIntoWords(domains.map((domain) => domain.size));
  const keys = words.map((word) => wordOfRows(word, domains, rows, account));
  const [{ size }] = words;
  if (words.length === 1 && size <= Math.max(SMALL_ARRAY, 4 * rows)) {
    return { domains, words, ...chainRows(keys[0], size, account, early) };
  }
  const ranks = words.length === 1 && isWorthABitmap(size, rows) && new RankedBitmap(bitmapOf(keys[0], size), account);
  if (ranks && isStrictlyIncreasing(keys[0])) return { domains, words, slots: ranks, longestChain: Math.min(1, rows) };
  account(4 * rows);
  const slotOfRow = scratch(Int32Array, rows);
  const slots = ranks ? rankKeys(keys[0], ranks, slotOfRow) : hashKeys(keys, slotOfRow, account);
  return { domains, words, slots, ...chainRows(slotOfRow, slots.count, account, early) };
}

/** Numbers the distinct combinations of codes, and gives each row its combination's number. */
export function numberKeys(domains: readonly KeyDomain[], account: Account): { numbers: Int32Array; count: number } {
  const rows = domains[0].codes.length;
  const keys = packIntoWords(domains.map(({ size }) => size)).map((word) => wordOfRows(word, domains, rows, account));
  account(4 * rows);
  const numbers = scratch(Int32Array, rows);
  return { numbers, count: hashKeys(keys, numbers, account).count };
}

/** Negative for a row that matches nothing. */
function wordOfRows({ parts }: Word, domains: readonly KeyDomain[], rows: number, account: Account): Int32Array {
  if (parts.length === 1) return domains[parts[0].index].codes;
  account(4 * rows);
  const word = scratch(Int32Array, rows);
  for (const { index, weight } of parts) {
    const { codes } = domains[index];
    for (let row = 0; row < rows; row++)
      word[row] = (word[row] | codes[row]) < 0 ? -1 : word[row] + codes[row] * weight;
  }
  return word;
}

/** Whether the codes are strictly increasing, so that each row's rank is its position. */
function isStrictlyIncreasing(codes: Int32Array): boolean {
  for (let row = 1; row < codes.length; row++) if (codes[row] <= codes[row - 1]) return false;
  return !(codes[0] < 0);
}

function rankKeys(keys: Int32Array, bitmap: RankedBitmap, slotOfRow: Int32Array): RankedBitmap {
  for (let row = 0; row < keys.length; row++) slotOfRow[row] = keys[row] < 0 ? -1 : bitmap.find(keys[row]);
  return bitmap;
}

function hashKeys(keys: readonly Int32Array[], slotOfRow: Int32Array, account: Account): KeyTable {
  const table = new KeyTable(keys.length, account, slotOfRow.length);
  table.addAll(keys, slotOfRow);
  return table;
}

export function chainRows(
  slotOfRow: Int32Array,
  slots: number,
  account: Account,
  early: Uint8Array | undefined,
): Chains {
  if (slots === slotOfRow.length && isStrictlyIncreasing(slotOfRow)) return { longestChain: Math.min(1, slots) };
  account(4 * slots + 8 * slotOfRow.length);
  const heads = scratch(Int32Array, slots);
  const next = scratch(Int32Array, slotOfRow.length);
  const lengths = scratch(Int32Array, slotOfRow.length);
  let longestChain = 0;
  for (let pass = 0; pass < (early ? 2 : 1); pass++) {
    for (let row = slotOfRow.length - 1; row >= 0; row--) {
      const slot = slotOfRow[row];
      if (slot < 0 || (early !== undefined && early[row] !== pass)) continue;
      const following = heads[slot] - 1;
      const length = following < 0 ? 1 : lengths[following] + 1;
      next[row] = following;
      lengths[row] = length;
      heads[slot] = row + 1;
      if (length > longestChain) longestChain = length;
    }
  }
  return longestChain > 1 ? { heads, next, lengths, longestChain } : { heads, longestChain };
}
