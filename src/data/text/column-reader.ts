import type { Column } from "../../engine/catalog/column.ts";
import { columnOf, storeColumn } from "../../engine/catalog/column-builder.ts";
import { concatenate } from "../../engine/catalog/column-ops.ts";
import { VARCHAR } from "../../engine/types/sql-type.ts";
import type { Value } from "../../engine/types/value.ts";
import type { Doubt, Reading } from "./readings.ts";

export type Cell = string | null | undefined;

/** What people and programs write for a missing number or date. In a column of text they stay text. */
const MISSING = /^(?:|null|na|n\/a|#n\/a|none|\\N|-)$/i;

/** Reads one column, piece by piece, in the first reading that fits all its cells; failing that, as text. */
export class ColumnReader {
  /** The reading changed after some pieces were read, so they must all be given again. */
  stale = false;
  /** A cell that the rival of the reading's convention takes for another value. */
  doubtful?: string;
  /** Some cell rules that rival out. */
  settled = false;
  #pieces: Column[] = [];
  #hasValue = false;

  constructor(
    private readings: readonly Reading[],
    private readonly emptyIsNull: boolean,
  ) {}

  get doubt(): Doubt | undefined {
    return this.readings[0]?.doubt;
  }

  restart(): void {
    this.stale = false;
    this.#pieces = [];
  }

  take(cells: readonly Cell[]): void {
    for (;;) {
      const [reading] = this.readings;
      const piece = reading ? this.#typed(cells, reading) : this.#text(cells);
      if (piece) {
        this.#pieces.push(piece);
        return;
      }
      this.#keep(this.readings.slice(1));
    }
  }

  /** Called after the last piece. A column without one typed value is text. */
  endPass(): void {
    if (this.readings.length > 0 && !this.#hasValue) this.#keep([]);
  }

  column(): Column {
    return storeColumn(concatenate(this.readings[0]?.type ?? VARCHAR, this.#pieces));
  }

  #keep(readings: readonly Reading[]): void {
    this.readings = readings;
    this.stale ||= this.#pieces.length > 0;
    this.doubtful = undefined;
    this.settled = false;
  }

  #text(cells: readonly Cell[]): Column {
    return columnOf(
      VARCHAR,
      cells.map((cell) => (cell === "" && this.emptyIsNull ? null : (cell ?? null))),
    );
  }

  #typed(cells: readonly Cell[], reading: Reading): Column | undefined {
    const values = new Array<Value>(cells.length);
    for (let row = 0; row < cells.length; row++) {
      const text = cells[row]?.trim() ?? "";
      const value = text === "" ? undefined : reading.read(text);
      if (value === undefined) {
        if (!MISSING.test(text)) return undefined;
      } else {
        this.#hasValue = true;
        if (reading.doubt && !this.settled) this.#weigh(text, reading.doubt);
      }
      values[row] = value ?? null;
    }
    return columnOf(reading.type, values);
  }

  #weigh(text: string, { sides }: Doubt): void {
    const [assumed, rival] = sides.map(({ reading }) => reading.read(text));
    if (rival === undefined) this.settled = true;
    else if (!Object.is(assumed, rival)) this.doubtful ??= text;
  }
}
