import type { Column } from "../../engine/catalog/column.ts";
import { compactColumn, storeColumn, workingColumn } from "../../engine/catalog/column-builder.ts";
import { concatenate } from "../../engine/catalog/column-ops.ts";
import { Dictionary, type Spans } from "../../engine/catalog/dictionary.ts";
import { type SqlType, VARCHAR } from "../../engine/types/sql-type.ts";
import type { Value } from "../../engine/types/value.ts";
import type { Doubt, Reading } from "./readings.ts";

/** What people and programs write for a missing number or date. In a column of text they stay text. */
const MISSING = /^(?:|null|na|n\/a|#n\/a|none|\\N|-)$/i;

const MOST_REMEMBERED = 1 << 14;

/** A piece is read into this, and copied to a narrower array once its range is known. */
let scratch = new Float64Array(0);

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
  /** The column's texts; or, while it has a type, cells that are not plain, each of which is read only once. */
  #texts = new Dictionary();
  #meanings: (Value | undefined)[] = [];

  constructor(private readings: readonly Reading[]) {}

  get doubt(): Doubt | undefined {
    return this.readings[0]?.doubt;
  }

  restart(): void {
    this.stale = false;
    this.#pieces = [];
  }

  take(cells: Spans, fraction: number): void {
    for (;;) {
      const [reading] = this.readings;
      const piece = reading ? this.#typed(cells, reading) : this.#text(cells, fraction);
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
    return wholeColumn(this.readings[0]?.type ?? VARCHAR, this.#pieces);
  }

  #keep(readings: readonly Reading[]): void {
    this.readings = readings;
    this.stale ||= this.#pieces.length > 0;
    this.doubtful = undefined;
    this.settled = false;
    this.#texts = new Dictionary();
    this.#meanings = [];
  }

  #text(cells: Spans, fraction: number): Column {
    const values = this.#texts.addSpans(cells, fraction);
    return { type: VARCHAR, length: values.length, values, dictionary: this.#texts, nulls: cells.nulls };
  }

  #typed(cells: Spans, reading: Reading): Column | undefined {
    const { text, bounds } = cells;
    if (2 * scratch.length < bounds.length) scratch = new Float64Array(bounds.length);
    const numbers = scratch.subarray(0, bounds.length / 2);
    if (reading.readPlain) reading.readPlain(cells, numbers);
    else numbers.fill(Number.NaN);
    let nulls = cells.nulls?.slice();
    let wide: Value[] | undefined;
    for (let row = 0; row < numbers.length; row++) {
      if (this.settled || !reading.doubt) row = nextUnread(numbers, nulls, row);
      if (row === numbers.length) break;
      const value = nulls?.[row] ? null : this.#recall(text, bounds[2 * row], bounds[2 * row + 1], reading);
      if (value === undefined) return undefined;
      if (value === null) {
        nulls ??= new Uint8Array(numbers.length);
        nulls[row] = 1;
      }
      if (typeof value === "bigint") wide ??= Array.from(numbers, (number) => number || 0);
      if (wide) wide[row] = value ?? 0;
      else numbers[row] = Number(value);
    }
    this.#hasValue ||= nulls ? nulls.includes(0) : numbers.length > 0;
    return wide ? workingColumn(reading.type, wide, nulls) : compactColumn(reading.type, numbers, nulls);
  }

  #recall(text: string, from: number, to: number, reading: Reading): Value | undefined {
    if (this.#meanings.length === MOST_REMEMBERED) return this.#read(text.slice(from, to), reading);
    const code = this.#texts.add(text, from, to);
    if (code === this.#meanings.length) this.#meanings.push(this.#read(this.#texts.entries[code], reading));
    return this.#meanings[code];
  }

  #read(cell: string, reading: Reading): Value | undefined {
    const text = cell.trim();
    const value = reading.read(text);
    if (value === undefined) return MISSING.test(text) ? null : undefined;
    if (reading.doubt && !this.settled) this.#weigh(text, reading.doubt);
    return value;
  }

  #weigh(text: string, { sides }: Doubt): void {
    const [assumed, rival] = sides.map(({ reading }) => reading.read(text));
    if (rival === undefined) this.settled = true;
    else if (!Object.is(assumed, rival)) this.doubtful ??= text;
  }
}

/** A piece of nothing but NULLs has made-up bounds, so those of the whole are then found anew. */
export function wholeColumn(type: SqlType, pieces: readonly Column[]): Column {
  const whole = concatenate(type, pieces);
  return storeColumn(whole.bounds && whole.nulls ? workingColumn(type, whole.values, whole.nulls) : whole);
}

/** The first row from `from` on that is neither NULL nor plain. The NULLs on the way become 0. */
function nextUnread(numbers: Float64Array, nulls: Uint8Array | undefined, from: number): number {
  for (let row = from; row < numbers.length; row++) {
    if (!Number.isNaN(numbers[row])) continue;
    if (!nulls?.[row]) return row;
    numbers[row] = 0;
  }
  return numbers.length;
}
