/** A BLOB is held as a string with one character for each byte, and a UUID as its text in lower case. */

import { type TextWriter, writer } from "./text-writer.ts";

/** For each byte, its two digits. */
function hexPairs(digits: string): Uint16Array {
  return Uint16Array.from(
    { length: 256 },
    (_, byte) => (digits.charCodeAt(byte >> 4) << 8) | digits.charCodeAt(byte & 15),
  );
}

const UPPER_HEX = hexPairs("0123456789ABCDEF");
export const LOWER_HEX = hexPairs("0123456789abcdef");
const ASCII = /^[\0-\x7f]*$/;

/** ASCII text is its own UTF-8 encoding, so it needs no conversion to bytes. */
export function isAscii(text: string): boolean {
  return ASCII.test(text);
}

/** Replaces the bytes from a position on with two digits for each. */
export function rewriteAsHex(out: TextWriter, from: number, pairs = UPPER_HEX): void {
  const count = out.length - from;
  out.extend(count);
  const { view } = out;
  let left = count;
  for (; left % 4 > 0; left--) view.setUint16(from + 2 * left - 2, pairs[view.getUint8(from + left - 1)]);
  for (; left > 0; left -= 4) {
    const word = view.getInt32(from + left - 4);
    view.setInt32(from + 2 * left - 8, (pairs[word >>> 24] << 16) | pairs[(word >> 16) & 255]);
    view.setInt32(from + 2 * left - 4, (pairs[(word >> 8) & 255] << 16) | pairs[word & 255]);
  }
}

export function hexOfBytes(bytes: string): string {
  rewriteAsHex(writer.start().blob(bytes), 0);
  return writer.finish();
}

function byteOf(hex: string): string {
  return String.fromCharCode(Number.parseInt(hex, 16));
}

export function formatBlob(bytes: string): string {
  return bytes.replace(/[^ -~]|["'\\]/g, (byte) => `\\x${hexOfBytes(byte)}`);
}

export function parseBlob(text: string): string | null {
  if (/[\x80-\uffff]|\\(?!x[\da-fA-F]{2})/.test(text)) return null;
  return text.replace(/\\x(..)/g, (_, hex: string) => byteOf(hex));
}

const CANONICAL_UUID = /^[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}$/;

/** As in DuckDB, hyphens may stand anywhere, and braces around it. */
export function parseUuid(text: string): string | null {
  if (CANONICAL_UUID.test(text)) return text;
  const hex = (text.length === 32 ? text : text.replace(/^\{(.*)\}$/, "$1").replaceAll("-", "")).toLowerCase();
  if (!/^[\da-f]{32}$/.test(hex)) return null;
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

export function bytesOfUuid(uuid: string): string {
  return uuid.replace(/-?(..)/g, (_, hex: string) => byteOf(hex));
}
