import Papa from "papaparse";
import { decodeText, lineEnd, unreadable } from "./decode.ts";

export type Fields = string[];

export interface Dialect {
  readonly separator: string;
  /** Each separator is followed by spaces that belong to no value. */
  readonly padded?: boolean;
}

export interface RecordBatch {
  readonly records: Fields[];
  /** How many records, blank ones too, came before. */
  readonly before: number;
  readonly fraction: number;
}

/** Small enough that a batch's strings die young. */
const BATCH_BYTES = 1 << 16;

export function isBlank(fields: Fields): boolean {
  return fields.every((field) => field.trim() === "");
}

export function batchText(bytes: Uint8Array, start: number, end: number): string {
  const text = decodeText(bytes.subarray(start, end));
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** With `more`, the last record is left unread, since it may go on. */
export function parseRecords(text: string, { separator }: Dialect, more: boolean): Papa.ParseResult<Fields> {
  // Its fast mode is the slower one.
  return new Papa.Parser({ delimiter: separator, newline: "\n", fastMode: false }).parse(text, 0, more);
}

function unpadded(text: string, { separator, padded }: Dialect): string {
  return padded ? text.replace(new RegExp(`("[^"]*(?:"|$))|([${separator}]) +`, "g"), "$1$2") : text;
}

export function* recordBatches(bytes: Uint8Array, dialect: Dialect): Generator<RecordBatch> {
  let unread = "";
  for (let start = 0, before = 0; start < bytes.length; ) {
    const end = lineEnd(bytes, start, Math.max(BATCH_BYTES, unread.length));
    const text = unpadded(unread + batchText(bytes, start, end), dialect);
    const { data: records, errors, meta } = parseRecords(text, dialect, end < bytes.length);
    if (errors.length > 0) {
      const fault = errors[0].code === "MissingQuotes" ? "that is never closed" : "with text after its closing quote";
      throw unreadable(`row ${before + (errors[0].row ?? 0) + 1} has a quoted value ${fault}`);
    }
    yield { records, before, fraction: end / bytes.length };
    unread = text.slice(meta.cursor);
    before += records.length;
    start = end;
  }
}
