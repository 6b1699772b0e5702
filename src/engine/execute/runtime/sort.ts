import type { Column } from "../../catalog/column.ts";
import { VARCHAR } from "../../types/sql-type.ts";
import type { Account } from "./memory.ts";
import { RadixSorter } from "./radix.ts";
import { rowRange } from "./relation.ts";
import { scratch } from "./scratch.ts";
import { fillTextWords, wordsOfColumn } from "./sort-words.ts";
import { finish, type Task } from "./task.ts";

export interface SortColumn {
  readonly column: Column;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface Sorted {
  /** Row numbers. Rows that tie keep their order. */
  readonly order: Int32Array;
  /** For each position, how many leading keys tie with the position before it. */
  readonly ties: Uint16Array;
}

/** One of the things that a key is compared by: a word for each row, or text. */
type Level = { readonly flip: 0 | -1 } & ({ readonly words: Uint32Array } | { readonly texts: readonly string[] });

/** Rows that tie so far, and what to compare next. */
interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly key: number;
  readonly level: number;
  readonly offset: number;
}

const BYTES_PER_ROW = 26;
const ROWS_PER_PAUSE = 1 << 15;

/**
 * Sorts by the first word of the first key, then each stretch of ties by the next word, so later
 * keys cost nothing unless they decide something. Only the first `keep` rows are put in order.
 */
export function* sortRows(keys: readonly SortColumn[], length: number, account: Account, keep = length): Task<Sorted> {
  account(BYTES_PER_ROW * length);
  const order = rowRange(0, length);
  const ties = scratch(Uint16Array, length).fill(keys.length);
  const sorter = new RadixSorter(order);
  const { words } = sorter;
  const levels: Level[][] = [];
  const pending: Stretch[] =
    length > 1 && keys.length > 0 ? [{ from: 0, to: length, key: 0, level: 0, offset: 0 }] : [];
  let work = 0;
  for (let stretch = pending.pop(); stretch; stretch = pending.pop()) {
    const { from, to, key, level } = stretch;
    levels[key] ??= levelsOf(keys[key], account);
    const offset = fillWords(levels[key][level], stretch, order, words);
    sorter.sort(from, to);
    const nextLevel = offset < 0 ? level + 1 : level;
    for (let start = from, end = from + 1; start < to && start < keep; start = end++) {
      while (end < to && words[end] === words[start]) end++;
      if (start > from) ties[start] = key;
      if (end - start === 1) continue;
      if (nextLevel < levels[key].length && !keys[key].column.nulls?.[order[start]]) {
        pending.push({ from: start, to: end, key, level: nextLevel, offset: Math.max(0, offset) });
      } else if (key + 1 < keys.length) {
        pending.push({ from: start, to: end, key: key + 1, level: 0, offset: 0 });
      }
    }
    work += to - from;
    if (work < ROWS_PER_PAUSE) continue;
    work = 0;
    yield;
  }
  return { order: order.subarray(0, keep), ties };
}

/** Returns the offset at which text goes on, or -1 when the level is used up. */
function fillWords(level: Level, { from, to, offset }: Stretch, order: Int32Array, words: Uint32Array): number {
  let next = -1;
  if ("texts" in level) next = fillTextWords(level.texts, order, words, from, to, offset);
  else for (let i = from; i < to; i++) words[i] = level.words[order[i]];
  if (level.flip) for (let i = from; i < to; i++) words[i] = ~words[i];
  return next;
}

function levelsOf({ column, descending, nullsFirst }: SortColumn, account: Account): Level[] {
  const flip = descending ? -1 : 0;
  const levels: Level[] =
    column.type.kind === "varchar"
      ? [{ flip, ...textLevel(column, account) }]
      : wordsOfColumn(column).map((words) => ({ flip, words }));
  return column.nulls ? [{ flip: nullsFirst ? -1 : 0, words: new Uint32Array(column.nulls) }, ...levels] : levels;
}

/** A dictionary that is small beside the column is sorted in its place. */
function textLevel(
  { dictionary, values, length }: Column,
  account: Account,
): { words: Uint32Array } | { texts: readonly string[] } {
  if (!dictionary) return { texts: values as readonly string[] };
  const { entries } = dictionary;
  if (entries.length * 2 > length) return { texts: Array.from(values, (code) => entries[code as number]) };
  const column = { type: VARCHAR, length: entries.length, values: entries };
  const { order } = finish(sortRows([{ column, descending: false, nullsFirst: false }], entries.length, account));
  const ranks = scratch(Uint32Array, entries.length);
  for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank;
  const words = scratch(Uint32Array, length);
  for (let row = 0; row < length; row++) words[row] = ranks[values[row] as number];
  return { words };
}
