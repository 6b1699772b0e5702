import { type Column, isNumberArray, type NumberArray, storageOf, storedBounds } from "../../catalog/column.ts";
import { isText } from "../../types/sql-type.ts";
import { offsetsFrom } from "./key-words.ts";
import { scratch } from "./scratch.ts";
import { flatKeys } from "./sort-nested.ts";
import { wordsOfColumn } from "./sort-words.ts";

export interface SortColumn {
  readonly column: Column;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** One of the things that rows are compared by, in turn: a word for each row, or text. */
export type Level = {
  /** For each bit of a word, from the highest, the position of the key that it belongs to. */
  readonly keyOfBit: Uint16Array;
  /** Known to have no level after it. */
  readonly isLast?: boolean;
} & ({ readonly words: Uint32Array } | { readonly texts: readonly string[]; readonly descending: boolean });

/** A part of a key as a number of so many bits, in which all NULLs are alike. */
interface Field {
  readonly bits: number;
  readonly read: () => Uint32Array;
}

/** Gives the positions of distinct texts in their order. */
type OrderTexts = (texts: readonly string[]) => Int32Array;

/** The most dictionary entries to rank, since ranking cannot pause. */
const MOST_RANKED_TEXTS = 1 << 17;

/** Many stretches this short take longer to sort one by one than the bits that decide them add to the first sort. */
const SHORT_STRETCH = 64;

/** Packs as many keys into each word as fit. A level is worked out only when it is asked for. */
export function* levelsOf(keys: readonly SortColumn[], orderTexts: OrderTexts): Generator<Level, undefined> {
  const packed: (Field & { readonly key: number })[] = [];
  for (const [key, { column, descending, nullsFirst }] of flatKeys(keys)) {
    const { nulls } = column;
    const ofNulls = nulls ? [flipped({ bits: 1, read: () => offsets(nulls, 0) }, nullsFirst)] : [];
    const narrow = narrowFields(column, orderTexts);
    for (const field of [...ofNulls, ...(narrow ?? []).map((each) => flipped(each, descending, nulls))]) {
      const used = packed.reduce((bits, earlier) => bits + earlier.bits, 0);
      const overflow = used + field.bits - 32;
      const rowsPerValue = column.length / 2 ** used;
      const fillsWord = overflow > 0 && rowsPerValue > 1 && rowsPerValue < SHORT_STRETCH;
      const [high, low] = fillsWord ? split(field, overflow) : [undefined, field];
      if (high) packed.push({ ...high, key });
      if (overflow > 0) yield pack(packed.splice(0));
      packed.push({ ...low, key });
    }
    if (narrow) continue;
    if (packed.length > 0) yield pack(packed.splice(0));
    const keyOfBit = new Uint16Array(32).fill(key);
    if (isText(column.type)) yield { keyOfBit, texts: textsOf(column), descending };
    else
      for (const words of wordsOfColumn(column))
        yield { keyOfBit, words: flipped({ bits: 32, read: () => words }, descending, nulls).read() };
  }
  if (packed.length > 0) yield { ...pack(packed), isLast: true };
  return undefined;
}

function pack(fields: readonly (Field & { readonly key: number })[]): Level {
  const keyOfBit = new Uint16Array(32);
  const words = fields[0].read();
  for (const [position, { bits, read, key }] of fields.entries()) {
    keyOfBit.copyWithin(0, bits).fill(key, 32 - bits);
    if (position > 0) append(words, read(), bits);
  }
  return { keyOfBit, words };
}

function append(words: Uint32Array, low: Uint32Array, bits: number): void {
  for (let row = 0; row < words.length; row++) words[row] = (words[row] << bits) | low[row];
}

/** The field's high bits, and its `lowBits` others. */
function split({ bits, read }: Field, lowBits: number): [Field, Field] {
  const part = (shift: number, mask: number) => (): Uint32Array => {
    const words = read();
    for (let row = 0; row < words.length; row++) words[row] = (words[row] >>> shift) & mask;
    return words;
  };
  return [
    { bits: bits - lowBits, read: part(lowBits, -1) },
    { bits: lowBits, read: part(0, 2 ** lowBits - 1) },
  ];
}

function flipped({ bits, read }: Field, isFlipped: boolean, nulls?: Uint8Array): Field {
  const flip = isFlipped ? -1 >>> (32 - bits) : 0;
  const readFlipped = (): Uint32Array => {
    const words = read();
    if (isFlipped) for (let row = 0; row < words.length; row++) words[row] ^= flip;
    if (nulls) for (let row = 0; row < words.length; row++) words[row] &= nulls[row] - 1;
    return words;
  };
  return { bits, read: readFlipped };
}

function bitsFor(greatest: number): number {
  return 32 - Math.clz32(greatest | 1);
}

/** The whole key as its distance from the least value, or as its rank, if it has such a form. */
function narrowFields(column: Column, orderTexts: OrderTexts): Field[] | undefined {
  const { type, dictionary, length } = column;
  if (isText(type)) {
    if (!dictionary || dictionary.entries.length > Math.min(8 * length, MOST_RANKED_TEXTS)) return undefined;
    const { entries } = dictionary;
    const read = (): Uint32Array => ranksOf(column.values as NumberArray, entries, orderTexts);
    return [{ bits: bitsFor(Math.min(entries.length, length)), read }];
  }
  const bounds = storedBounds(column);
  const values = storageOf(column);
  if (!bounds || !isNumberArray(values) || bounds.max - bounds.min > Number.MAX_SAFE_INTEGER) return undefined;
  const { min, max } = bounds;
  if (max - min < 2 ** 32) return [{ bits: bitsFor(max - min), read: () => offsets(values, min) }];
  const lowBits = bitsFor((max - min) / 2 ** 32);
  const readHigh = (): Uint32Array => {
    const words = scratch(Uint32Array, length);
    const scale = 2 ** -lowBits;
    for (let row = 0; row < length; row++) words[row] = (values[row] - min) * scale;
    return words;
  };
  return [{ bits: 32, read: readHigh }, split({ bits: 32, read: () => offsets(values, min) }, lowBits)[1]];
}

function offsets(values: NumberArray, min: number): Uint32Array {
  const { buffer, byteOffset, length } = offsetsFrom(values, min);
  return new Uint32Array(buffer, byteOffset, length);
}

/** Ranks the dictionary entries that occur, so that rows can be sorted by rank and not by text. */
function ranksOf(codes: NumberArray, entries: readonly string[], orderTexts: OrderTexts): Uint32Array {
  const words = offsets(codes, 0);
  const ranks = scratch(Uint32Array, entries.length + 1);
  for (let row = 0; row < words.length; row++) ranks[words[row]] = 1;
  const used: number[] = [];
  for (let code = 0; code < entries.length; code++) if (ranks[code] === 1) used.push(code);
  const order = orderTexts(used.map((code) => entries[code]));
  for (let rank = 0; rank < order.length; rank++) ranks[used[order[rank]]] = rank;
  for (let row = 0; row < words.length; row++) words[row] = ranks[words[row]];
  return words;
}

function textsOf({ dictionary, values, nulls, length }: Column): readonly string[] {
  if (!dictionary && !nulls) return values as readonly string[];
  const texts = new Array<string>(length);
  for (let row = 0; row < length; row++) {
    const stored = values[row];
    texts[row] = nulls?.[row] ? "" : dictionary ? dictionary.entries[stored as number] : (stored as string);
  }
  return texts;
}
