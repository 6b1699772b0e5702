/** The ways in which an aggregate with DISTINCT sees each value of a group once. */

import type { Column } from "../../catalog/column.ts";
import { workingColumn } from "../../catalog/column-builder.ts";
import { BIGINT } from "../../types/sql-type.ts";
import { countDistinct, sortByGroup } from "../runtime/by-group.ts";
import { KeyTable } from "../runtime/key-table.ts";
import { RowStore } from "../runtime/row-store.ts";
import { scratch } from "../runtime/scratch.ts";
import type { Task } from "../runtime/task.ts";
import { emitNumber } from "./collector.ts";
import { emitKeyWords, type Groups, type KeyWords } from "./grouping.ts";
import type { Code } from "./kernel.ts";
import { emitKeyNumber } from "./numbering.ts";
import type { Binding, Row } from "./row.ts";

const MOST_BITS = 2 ** 26;
const BITS_PER_ROW = 64;
/**
 * The most rows whose values are held for counting later, since that takes memory for each row and not for each
 * distinct pair.
 */
const MOST_HELD_ROWS = 2 ** 24;
const CODES_PER_HELD_ROW = 4;

export class DistinctValues {
  readonly #value: KeyWords;
  /** How many pairs of a group and a value there can be. */
  readonly #pairs: number;

  constructor(
    private readonly row: Row,
    private readonly groups: Groups,
    values: readonly Binding[],
  ) {
    this.#value = emitKeyWords(row, values, groups.store.account, row.likelyRows / 4);
    this.#pairs = this.#value.size * groups.store.mostRows;
  }

  get #fitsBitmap(): boolean {
    return this.#pairs <= Math.min(MOST_BITS, BITS_PER_ROW * this.row.likelyRows);
  }

  /** If it is quicker to count them afterwards: holds the values, and returns a way to get the counts. */
  emitCounting(): (() => Task<Column>) | undefined {
    const { kernel, mostRows } = this.row;
    const { store, current } = this.groups;
    const { codes, size } = this.#value;
    if (this.#fitsBitmap || mostRows > MOST_HELD_ROWS || size > CODES_PER_HELD_ROW * mostRows) return undefined;
    const held = new RowStore(store.account, mostRows);
    const count = kernel.attach(held);
    const buffers = [current, codes[0]].map((code) => emitNumber(kernel, held, count, Int32Array, code));
    kernel.line(`${count}++;`);
    return function* counts(): Task<Column> {
      const [groups, values] = buffers.map((buffer) => held.filled(buffer) as Int32Array);
      const grouped = yield* sortByGroup(groups, values, store.count, store.account);
      return workingColumn(BIGINT, yield* countDistinct(grouped, size, store.account));
    };
  }

  /** Opens a block that runs only for the first row of its group with this value. */
  openIfNew(): void {
    const { kernel } = this.row;
    const { store, current } = this.groups;
    const { codes, size } = this.#value;
    if (this.#fitsBitmap) {
      this.#openIfUnset(`${current} * ${kernel.literal(size)} + ${codes[0]} | 0`);
      return;
    }
    const table = new KeyTable(codes.length + 1, store.account);
    const count = kernel.persistent("seen");
    kernel.open(`if (${emitKeyNumber(this.row, table, [...codes, current], "add")} === ${count})`);
    kernel.line(`${count}++;`);
  }

  #openIfUnset(pair: Code): void {
    const { kernel } = this.row;
    const words = Math.ceil(this.#pairs / 32);
    this.groups.store.account(4 * words);
    const bit = kernel.define(pair, "pair");
    const word = kernel.element(scratch(Int32Array, words), `${bit} >> 5`);
    kernel.open(`if ((${word} & 1 << ${bit}) === 0)`);
    kernel.line(`${word} |= 1 << ${bit};`);
  }
}
