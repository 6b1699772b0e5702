import type { Column } from "../../catalog/column.ts";
import { concatenate } from "../../catalog/column-ops.ts";
import { Dictionary } from "../../catalog/dictionary.ts";
import type { SqlType } from "../../types/sql-type.ts";
import type { Value } from "../../types/value.ts";
import { scratch } from "./scratch.ts";

/** Enough to tell whether the texts repeat. */
const FEWEST_ROWS = 1 << 13;
/** No operator is charged for a dictionary, so it stays small. */
const MOST_ENTRIES = 1 << 16;
const LONGEST_TEXT = 128;

/**
 * Gives codes to computed texts as they are stored, for as long as they keep repeating, as the hosts of URLs do. Later
 * operators then read a number where a string would be a few cache misses, and the repeats die young.
 */
export class RepeatedTexts {
  #dictionary: Dictionary | undefined = new Dictionary();
  readonly #codes: Int32Array[] = [];
  #count = 0;

  /** Takes the texts that have been added to the list since the last call. */
  take(list: Value[], count: number): void {
    const dictionary = this.#dictionary;
    if (!dictionary || count < FEWEST_ROWS || count === this.#count) return;
    const texts = list.slice(this.#count, count);
    const codes = texts.every(isShortText) ? dictionary.addAll(texts) : undefined;
    const { entries } = dictionary;
    if (!codes || entries.length > Math.min(MOST_ENTRIES, count / 2)) {
      this.#dictionary = undefined;
      this.#codes.length = 0;
      return;
    }
    for (let i = 0; i < codes.length; i++) list[this.#count + i] = entries[codes[i]];
    this.#codes.push(codes);
    this.#count = count;
  }

  /** The column of the texts that were taken, with their codes if they have them. */
  coded(column: Column): Column {
    if (!this.#dictionary || this.#count === 0) return column;
    const { type, nulls } = column;
    const pieces = this.#codes.map((values) => ({ type, length: values.length, values, dictionary: this.#dictionary }));
    return { ...concatenate(type, pieces, scratch), nulls };
  }
}

/** A column of one text, as each branch of a UNION often has. */
export function repeatedText(type: SqlType, text: string | null, length: number): Column {
  const dictionary = new Dictionary();
  dictionary.add(text ?? "");
  const nulls = text === null ? scratch(Uint8Array, length).fill(1) : undefined;
  return { type, length, values: scratch(Uint8Array, length), nulls, dictionary };
}

function isShortText(value: Value): value is string {
  return typeof value === "string" && value.length <= LONGEST_TEXT;
}
