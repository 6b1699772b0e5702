import Papa from "papaparse";
import { Progress } from "../data/progress.ts";
import { type Rows, textRows } from "../engine/session/rows.ts";

/** What a spreadsheet would evaluate. Such a cell gets a leading apostrophe; a negative number needs none. */
const FORMULA = /^(?!-\d+(\.\d+)?(e[+-]?\d+)?$)\s*[=+\-@＝＋－＠]|^[\t\r\n]/;

const CHUNK_ROWS = 2000;

/** NULL is an empty field, and empty text a pair of quotes. Some spreadsheets also split at ";" and tabs. */
function lines(rows: (string | null)[][]): Blob {
  const quotes = (text: string): boolean => text === "" || /[;\t]/.test(text);
  return new Blob([Papa.unparse(rows, { escapeFormulae: FORMULA, quotes }), "\r\n"]);
}

export async function resultCsv(rows: Rows, signal?: AbortSignal): Promise<Blob> {
  const progress = new Progress({ signal });
  const parts = [lines([[...rows.names]])];
  for (let start = 0; start < rows.rowCount; start += CHUNK_ROWS) {
    parts.push(lines(textRows(rows, start, CHUNK_ROWS)));
    await progress.reach(start / rows.rowCount);
  }
  return new Blob(parts, { type: "text/csv" });
}
