import type { PackedTexts } from "../../catalog/packed-texts.ts";
import type { Needle } from "../../functions/definition.ts";
import { LONGEST_BLOCK } from "./mapped-texts.ts";

const [UNKNOWN, ABSENT, PRESENT] = [0, 1, 2];

/** Searches packed texts a block at a time, when one of its texts is first asked about. A search passes over many. */
export class TextSearch {
  constructor(
    readonly texts: PackedTexts,
    readonly needle: Needle,
    /** Zeroed, with a place for each text. */
    readonly marks: Uint8Array,
  ) {}

  occursIn(position: number): boolean {
    if (this.marks[position] === UNKNOWN) this.#searchBlock(position);
    return this.marks[position] === PRESENT;
  }

  #searchBlock(position: number): void {
    const { marks, needle } = this;
    const { text, offsets, first } = this.texts.blockOf(position);
    const isTooLong = needle.fold && text.length > LONGEST_BLOCK;
    marks.fill(isTooLong ? PRESENT : ABSENT, first, first + offsets.length - 1);
    if (isTooLong) return;
    const searched = needle.fold?.(text) ?? text;
    let i = 0;
    for (let found = searched.indexOf(needle.text); found >= 0; found = searched.indexOf(needle.text, offsets[++i])) {
      while (offsets[i + 1] <= found) i++;
      if (found + needle.text.length <= offsets[i + 1]) marks[first + i] = PRESENT;
    }
  }
}
