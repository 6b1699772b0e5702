import type { Column } from "../../engine/catalog/column.ts";
import { withDictionary } from "../../engine/catalog/column-builder.ts";
import { gatherObjects } from "../../engine/catalog/column-ops.ts";
import { Dictionary } from "../../engine/catalog/dictionary.ts";
import { PackedTexts, packedColumn } from "../../engine/catalog/packed-texts.ts";
import { statisticsOf } from "../../engine/catalog/statistics.ts";
import { type SqlType, VARCHAR } from "../../engine/types/sql-type.ts";
import { GrowingArray } from "./growing-array.ts";
import { Sink } from "./sink.ts";

/** With fewer distinct texts than this, a dictionary is cheap enough to build at once. */
const MANY_TEXTS = 16_384;

/**
 * Turns texts into codes as they come, so that their strings die young. If nearly all are distinct, as URLs are,
 * a dictionary saves neither room nor work, so they are packed until `TableData.keyColumn` needs one.
 */
export class TextSink extends Sink {
  readonly #dictionary = new Dictionary();
  readonly #codes = new GrowingArray();
  #valueCount = 0;
  #packed?: PackedTexts;
  #list?: { readonly texts: readonly string[]; readonly codes: Int32Array };

  constructor(readonly type: SqlType = VARCHAR) {
    super();
  }

  /** `share` is the fraction of the column that has arrived, these texts included. */
  add(texts: readonly string[], nulls: Uint8Array | undefined, share: number): void {
    const { entries } = this.#dictionary;
    if (!this.#packed && entries.length >= MANY_TEXTS && entries.length > 0.9 * this.#valueCount) {
      this.#packed = new PackedTexts().add(this.#codedSoFar());
    }
    if (this.#packed) this.#packed.add(texts);
    else this.#addCodes(this.#dictionary.addAll(texts, nulls), nulls, share);
    this.advance(texts.length, nulls, share);
  }

  /**
   * Adds rows given as positions in a list of texts, or -1 for NULL. Consecutive calls with one list look its texts up
   * only once.
   */
  addPicks(texts: readonly string[], picks: Int32Array, nulls: Uint8Array | undefined, share: number): void {
    if (this.#packed) this.#packed.add(gatherObjects(texts, picks, ""));
    else {
      if (this.#list?.texts !== texts) this.#list = { texts, codes: this.#dictionary.addAll(texts) };
      const { codes } = this.#list;
      const picked = new Int32Array(picks.length);
      for (let row = 0; row < picks.length; row++) if (picks[row] >= 0) picked[row] = codes[picks[row]];
      this.#addCodes(picked, nulls, share);
    }
    this.advance(picks.length, nulls, share);
  }

  finish(): Column {
    const { type, length } = this;
    const nulls = this.nulls();
    if (!this.#packed) {
      return detached({ type, length, nulls, values: this.#codes.finish(length), dictionary: this.#dictionary });
    }
    const column = packedColumn(type, length, this.#packed.close(), nulls);
    // Checks the whole column, since the first rows of a repetitive column can all be distinct too.
    const { distinct, nullCount } = statisticsOf(column);
    return 2 * distinct > length - nullCount ? column : withDictionary(column);
  }

  #addCodes(codes: Int32Array, nulls: Uint8Array | undefined, share: number): void {
    this.#codes.write(this.length, codes, { min: 0, max: this.#dictionary.entries.length - 1 }, share);
    this.#valueCount += codes.length;
    for (let row = 0; nulls && row < nulls.length; row++) this.#valueCount -= nulls[row];
  }

  #codedSoFar(): string[] {
    const [{ entries }, nulls] = [this.#dictionary, this.nulls()];
    return Array.from(this.#codes.finish(this.length), (code, row) => (nulls?.[row] ? "" : entries[code]));
  }
}

/** Replaces the entries of the column's new dictionary by copies, which do not keep the file's text alive. */
function detached(column: Column): Column {
  column.dictionary?.pack();
  return column;
}
