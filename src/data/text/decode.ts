import { SqlError } from "../../engine/types/errors.ts";

export function unreadable(message: string): SqlError {
  return new SqlError("invalid_input", message);
}

export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw unreadable("it is not UTF-8 text. Save it as CSV or JSON with the UTF-8 encoding, or as Parquet");
  }
}

const LINE_FEED = 10;

/** Where the piece of at least `length` bytes from `start` ends, if it is to end with a line. */
export function lineEnd(bytes: Uint8Array, start: number, length: number): number {
  return bytes.indexOf(LINE_FEED, start + length) + 1 || bytes.length;
}
