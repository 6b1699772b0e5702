import { type Column, valueAt } from "../../engine/catalog/column.ts";
import { isNumeric } from "../../engine/types/sql-type.ts";
import { contentsOf, refuseWideTable, type TableContents } from "../contents.ts";
import type { ImportOptions } from "../import-options.ts";
import type { Progress } from "../progress.ts";
import { findLayout, type Layout } from "./csv-layout.ts";
import { type Fields, isBlank, type RecordBatch, recordBatches } from "./csv-records.ts";
import { unreadable } from "./decode.ts";
import { type CellSource, inferColumns, type Piece } from "./infer-columns.ts";
import { NumberSpelling } from "./numbers.ts";
import { allReadings, type Reading } from "./readings.ts";

const TOTAL_LABEL = /^\s*(?:grand )?(?:totals?|sum|summe|gesamt|totale?|totaal):?\s*$/i;

export async function readCsv(bytes: Uint8Array, options: ImportOptions, progress: Progress): Promise<TableContents> {
  const layout = findLayout(bytes);
  refuseWideTable(layout.names.length);
  const source = new CsvSource(bytes, layout, true);
  let columns = await inferColumns(source, options, progress);
  if (source.totals && !addsUp(columns, source.totals)) {
    columns = await inferColumns(new CsvSource(bytes, layout, false), options, progress);
  }
  // A separator at the end of each line makes a column without a name or a value.
  const kept = [...columns.keys()].filter((i) => i === 0 || layout.names[i] !== "" || hasValues(columns[i]));
  return contentsOf(
    kept.map((i) => layout.names[i]),
    kept.map((i) => columns[i]),
  );
}

class CsvSource implements CellSource {
  readonly emptyIsNull = true;
  readonly names: readonly string[];
  /** A last row that is labelled as a total, and so was left out. */
  totals?: Fields;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly layout: Layout,
    private readonly expectsTotals: boolean,
  ) {
    this.names = layout.names;
  }

  readings(preferred: ImportOptions): Reading[] {
    return allReadings(preferred);
  }

  /** Semicolons are what spreadsheets use where the point groups thousands. Elsewhere 1.234 is as it looks. */
  implied(cell: string): ImportOptions {
    return this.layout.separator !== ";" && cell.includes(".") ? { decimalMark: "point" } : {};
  }

  *pieces(): Generator<Piece> {
    for (const batch of recordBatches(this.bytes, this.layout)) {
      const rows = this.#rows(batch);
      if (batch.fraction === 1 && this.expectsTotals && TOTAL_LABEL.test(rows.at(-1)?.[0] ?? ""))
        this.totals = rows.pop();
      yield { cells: (position) => rows.map((fields) => fields[position]), fraction: batch.fraction };
    }
  }

  /** A row may leave out blank fields at its end, but a lone field is a note or a broken line. */
  #rows({ records, before }: RecordBatch): Fields[] {
    const width = this.names.length;
    return records.filter((fields, index) => {
      if (before + index < this.layout.skip || isBlank(fields)) return false;
      if (fields.length === width || (fields.length > 1 && isBlank(fields.slice(width)))) return true;
      const start = JSON.stringify(fields.join(this.layout.separator).slice(0, 40));
      const count = fields.length === 1 ? "one field" : `${fields.length} fields`;
      throw unreadable(`row ${before + index + 1}, which starts ${start}, has ${count} where the table has ${width}`);
    });
  }
}

function hasValues({ length, nulls }: Column): boolean {
  return length > 0 && (!nulls || nulls.includes(0));
}

function addsUp(columns: readonly Column[], totals: Fields): boolean {
  return columns.some((column, position) => {
    if (!isNumeric(column.type)) return false;
    let sum = 0;
    for (let row = 0; row < column.length; row++) sum += Number(valueAt(column, row));
    return (["point", "comma"] as const).some((mark) => {
      const total = new NumberSpelling(mark).double(totals[position]?.trim() ?? "");
      return total !== undefined && Math.abs(total - sum) <= 1e-9 * Math.abs(sum);
    });
  });
}
