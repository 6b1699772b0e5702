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

export function encodeText(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

const LINE_FEED = 10;

/** Where the piece of at least `length` bytes from `start` ends, if it is to end with a line. */
export function lineEnd(bytes: Uint8Array, start: number, length: number): number {
  return bytes.indexOf(LINE_FEED, start + length) + 1 || bytes.length;
}

/** How many UTF-16 units each byte of UTF-8 starts. */
const UNITS = new Uint8Array(256).fill(1).fill(0, 0x80, 0xc0).fill(2, 0xf0);

/** Writes the `bytes` of `Spans` for a text of `length` units, from its UTF-8 and without the byte order mark. */
export function writeBytes(utf8: Uint8Array, length: number, target: Uint8Array): void {
  if (utf8.length === length) {
    target.set(utf8);
    return;
  }
  for (let from = utf8.length - 1, to = length; to > 0; from--) {
    const byte = utf8[from];
    target[to - 1] = byte;
    to -= UNITS[byte];
    if (byte >= 0xf0) target[to] = byte;
  }
}

/** The same, from the text itself. */
export function writeText(text: string, target: Uint8Array): void {
  const { read, written } = new TextEncoder().encodeInto(text, target);
  if (read < text.length || written > read) writeBytes(encodeText(text), text.length, target);
}
