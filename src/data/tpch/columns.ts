import type { Column } from "../../engine/catalog/column.ts";
import { dictionaryColumn, encodeColumn } from "../../engine/catalog/column-builder.ts";
import { Random } from "../../engine/infer/random.ts";
import { decimal, INTEGER, type SqlType, VARCHAR } from "../../engine/types/sql-type.ts";
import type { Progress } from "../progress.ts";
import { COMMENT_WORDS } from "./vocabulary.ts";

export const MONEY = decimal(15, 2);

const PROSE_WORDS = 300_000;
const STOCK_COMMENTS = 60_000;

/** Makes a column at a time, from one seeded sequence, and pauses between columns. */
export class ColumnMaker {
  readonly random = new Random(5);
  readonly #prose = Array.from({ length: PROSE_WORDS }, () => this.random.pick(COMMENT_WORDS)).join(" ");
  #cells = 0;

  constructor(
    private readonly progress: Progress,
    private readonly expectedCells: number,
  ) {}

  async numbers(type: SqlType, count: number, value: (row: number) => number): Promise<Column> {
    return encodeColumn(type, await this.#fill(new Int32Array(count), value));
  }

  keys(count: number, first = 1): Promise<Column> {
    return this.numbers(INTEGER, count, (row) => row + first);
  }

  uniform(type: SqlType, count: number, min: number, max: number): Promise<Column> {
    return this.numbers(type, count, () => this.random.between(min, max));
  }

  /** One of the entries in each row; at random, unless `code` says which. */
  async choices(entries: string[], count: number, code?: (row: number) => number): Promise<Column> {
    const codes = entries.length <= 256 ? new Uint8Array(count) : new Uint16Array(count);
    return dictionaryColumn(
      entries,
      await this.#fill(codes, code ?? (() => this.random.between(0, entries.length - 1))),
    );
  }

  async texts(count: number, text: (row: number) => string): Promise<Column> {
    return encodeColumn(VARCHAR, await this.#fill(new Array<string>(count), text));
  }

  /** A slice of one long text, which costs a few bytes whatever its length. */
  comment(minLength: number, maxLength: number): string {
    const start = this.random.between(0, this.#prose.length - maxLength);
    return this.#prose.slice(start, start + this.random.between(minLength, maxLength));
  }

  comments(count: number, minLength: number, maxLength: number): Promise<Column> {
    return this.texts(count, () => this.comment(minLength, maxLength));
  }

  /** Comments drawn from a fixed stock, for a table so long that a string per row would double its size. */
  stockComments(count: number, minLength: number, maxLength: number): Promise<Column> {
    const stock = Array.from({ length: Math.min(count, STOCK_COMMENTS) }, () => this.comment(minLength, maxLength));
    return this.choices([...new Set(stock)], count);
  }

  async #fill<T, Target extends { [row: number]: T; length: number }>(
    target: Target,
    value: (row: number) => T,
  ): Promise<Target> {
    for (let row = 0; row < target.length; row++) target[row] = value(row);
    this.#cells += target.length;
    await this.progress.reach(Math.min(1, this.#cells / this.expectedCells));
    return target;
  }
}
