import type { Column } from "./column.ts";
import { storeColumn, withDictionary } from "./column-builder.ts";
import { concatenate } from "./column-ops.ts";
import { Histogram } from "./histogram.ts";
import { RowSample } from "./row-sample.ts";
import { type ColumnStatistics, statisticsOf } from "./statistics.ts";

/** Rows added by one statement, and those before them. */
export interface Batch {
  readonly column: Column;
  readonly earlier?: Batch;
}

/** The rows of a table. Appended batches are joined on the first read, so many INSERTs stay linear. */
export class TableData {
  #batches: Batch[];
  readonly #statistics: ColumnStatistics[] = [];
  readonly #histograms = new Map<number, Histogram | undefined>();
  readonly #unpacked = new Set<number>();

  constructor(
    columns: readonly Column[],
    readonly rowCount: number,
  ) {
    this.#batches = columns.map((column) => ({ column }));
  }

  /** The latest batch of each column. */
  get batches(): readonly Batch[] {
    return this.#batches;
  }

  column(position: number): Column {
    const latest = this.#batches[position];
    if (!latest.earlier && latest.column.layout) return latest.column;
    const parts: Column[] = [];
    for (let batch: Batch | undefined = latest; batch; batch = batch.earlier) parts.push(batch.column);
    parts.reverse();
    const column = storeColumn(concatenate(parts[0].type, parts));
    this.#batches[position] = { column };
    return column;
  }

  /** The column for grouping, joining or looking up. Packed text gets a dictionary, and keeps it. */
  keyColumn(position: number): Column {
    const column = this.column(position);
    if (!column.packed) return column;
    // Statistics are computed first, so that no estimate depends on which queries came before.
    this.statistics(position);
    this.#unpacked.add(position);
    this.#batches[position] = { column: storeColumn(withDictionary(column)) };
    return this.column(position);
  }

  /** Whether the column was imported as packed text. It stays true after `keyColumn`. */
  cameAsPacked(position: number): boolean {
    return this.#unpacked.has(position) || this.column(position).packed !== undefined;
  }

  statistics(position: number): ColumnStatistics {
    this.#statistics[position] ??= statisticsOf(this.column(position));
    return this.#statistics[position];
  }

  histogram(position: number): Histogram | undefined {
    if (!this.#histograms.has(position)) {
      const { min, max } = this.statistics(position);
      const range = min === undefined || max === undefined ? undefined : { min, max };
      this.#histograms.set(position, Histogram.of(this.keyColumn(position), range));
    }
    return this.#histograms.get(position);
  }

  append(columns: readonly Column[], rowCount: number): TableData {
    const grown = new TableData([], this.rowCount + rowCount);
    grown.#batches = this.#batches.map((earlier, position) => ({ column: columns[position], earlier }));
    return grown;
  }

  /** Gives every column its stored form now. */
  encode(): void {
    for (const position of this.#batches.keys()) this.column(position);
  }

  /** Does at load what the first query would otherwise wait for. */
  prepare(): this {
    for (const position of this.#batches.keys()) if (this.histogram(position)) RowSample.of(this).values(position);
    return this;
  }
}
