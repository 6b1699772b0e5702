import type { Column } from "../../engine/catalog/column.ts";
import { columnOf, encodeColumn } from "../../engine/catalog/column-builder.ts";
import type { SqlType } from "../../engine/types/sql-type.ts";
import type { Value } from "../../engine/types/value.ts";
import type { Page } from "./pages.ts";

/** Gathers pages into one column: in a typed array, for as long as the values fit one. */
export class ColumnSink {
  #values: Float64Array | Value[];
  #nulls?: Uint8Array;
  #row = 0;

  constructor(
    private readonly type: SqlType,
    private readonly rowCount: number,
  ) {
    const numeric = type.kind !== "varchar" && type.kind !== "interval";
    this.#values = numeric ? new Float64Array(rowCount) : new Array<Value>(rowCount).fill(null);
  }

  add(page: Page): void {
    const valueCount = (page.codes ?? page.values).length;
    if (page.codes?.some((code) => code >= page.values.length)) throw new Error("a code is not in the dictionary");
    if (valueCount < page.rowCount) this.#nulls ??= new Uint8Array(this.rowCount);
    const nulls = valueCount < page.rowCount ? this.#nulls : undefined;
    const numbers = this.#values instanceof Float64Array ? asNumbers(page.values) : undefined;
    if (numbers) {
      spreadNumbers(page, numbers, this.#values as Float64Array, nulls, this.#row);
    } else {
      if (!Array.isArray(this.#values)) this.#values = Array.from(this.#values);
      spreadValues(page, this.#values, nulls, this.#row);
    }
    this.#row += page.rowCount;
  }

  finish(): Column {
    if (this.#row !== this.rowCount) throw new Error(`a column has ${this.#row} of ${this.rowCount} rows`);
    return Array.isArray(this.#values)
      ? columnOf(
          this.type,
          this.#values.map((value, row) => (this.#nulls?.[row] ? null : value)),
        )
      : encodeColumn(this.type, this.#values, this.#nulls);
  }
}

function asNumbers(values: Page["values"]): Float64Array | undefined {
  if (!Array.isArray(values)) return values;
  return values.every((value) => typeof value === "number") ? new Float64Array(values) : undefined;
}

function spreadNumbers(
  page: Page,
  from: Float64Array,
  to: Float64Array,
  nulls: Uint8Array | undefined,
  at: number,
): void {
  const { codes, present, rowCount } = page;
  for (let row = 0, next = 0; row < rowCount; row++) {
    if (nulls && !present[row]) nulls[at + row] = 1;
    else to[at + row] = from[codes ? codes[next++] : next++];
  }
}

function spreadValues(page: Page, to: Value[], nulls: Uint8Array | undefined, at: number): void {
  const { values, codes, present, rowCount } = page;
  for (let row = 0, next = 0; row < rowCount; row++) {
    if (nulls && !present[row]) nulls[at + row] = 1;
    else to[at + row] = values[codes ? codes[next++] : next++];
  }
}
