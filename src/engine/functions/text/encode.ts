import { distance } from "fastest-levenshtein";
import { spend, spendOnPieces } from "../../common/work.ts";
import { rewriteAsHex } from "../../types/blob.ts";
import { BIGINT, BLOB, HUGEINT, INTEGER, type SqlType, VARCHAR } from "../../types/sql-type.ts";
import { stringFrom, type TextWriter } from "../../types/text-writer.ts";
import type { Exact } from "../../types/value.ts";
import { type Entry, entry, type Form, form, invalidInput, TOTAL } from "../declare.ts";
import type { Rewrite } from "../definition.ts";
import { encodeText } from "./bytes.ts";
import { digesters } from "./digests.ts";
import { digitsInBase } from "./number-style.ts";

/** For text, which counts as its bytes in UTF-8, and for a blob. */
function ofBytes(rewrites: Rewrite): Form[] {
  const ofText = stringFrom((out, text: string) => rewrites(out.text(text), 0));
  const ofBlob = stringFrom((out, bytes: string) => rewrites(out.blob(bytes), 0));
  return [form([VARCHAR], VARCHAR, ofText, { total: true, rewrites }), form([BLOB], VARCHAR, ofBlob, TOTAL)];
}

function digest(name: "md5" | "sha1" | "sha256", label: string): Entry {
  return entry(name, `${name}(text)`, `The ${label} digest, in hexadecimal.`, ofBytes(digesters[name]));
}

function editDistance(a: string, b: string): number {
  // The table of all pairs is filled 32 cells at a time.
  spend((a.length * b.length) / 8);
  return distance(encodeText(a), encodeText(b));
}

function character(code: number): string {
  const valid = code >= 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return valid ? String.fromCodePoint(code) : invalidInput(`${code} is not a Unicode code point`);
}

function rewriteAsBinary(out: TextWriter, from: number): void {
  const bytes = out.bytes(from).slice();
  spendOnPieces(bytes.length);
  out.length = from;
  for (const byte of bytes) out.text(byte.toString(2).padStart(8, "0"));
}

const ZERO = 48;

/** Negative numbers are written in two's complement, and text byte by byte. */
function inBase(rewrites: Rewrite): Form[] {
  const ofInteger = (type: SqlType, bytes: 8 | 16): Form => {
    const writes = (out: TextWriter, value: Exact): void => {
      const from = out.extend(bytes);
      if (bytes === 16) out.view.setBigInt64(from, BigInt(value) >> 64n);
      out.view.setBigInt64(out.length - 8, BigInt(value));
      rewrites(out, from);
      dropLeadingZeros(out, from);
    };
    return form([type], VARCHAR, stringFrom(writes), { total: true, writes });
  };
  return [...ofBytes(rewrites), ofInteger(BIGINT, 8), ofInteger(HUGEINT, 16)];
}

function dropLeadingZeros(out: TextWriter, from: number): void {
  const { view, length } = out;
  let zeros = 0;
  while (from + zeros < length - 1 && view.getUint8(from + zeros) === ZERO) zeros++;
  for (let at = from; zeros > 0 && at + zeros < length; at += 4) view.setInt32(at, view.getInt32(at + zeros));
  out.length -= zeros;
}

function toBase(value: Exact, base: number, width = 0): string {
  if (value < 0) invalidInput("to_base takes no negative numbers");
  if (base < 2 || base > 36) invalidInput("The base must be between 2 and 36");
  if (width < 0 || width > 64) invalidInput("The width must be between 0 and 64");
  return digitsInBase(value, base).toUpperCase().padStart(width, "0");
}

function urlEncode(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

function urlDecode(text: string): string {
  try {
    return text.replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent);
  } catch {
    return invalidInput("The decoded URL is not valid UTF-8");
  }
}

export const encodingFunctions = [
  entry("ascii", "ascii(text)", "The first code point; 0 for empty text.", [
    form([VARCHAR], INTEGER, (text: string) => text.codePointAt(0) ?? 0, TOTAL),
  ]),
  entry("unicode ord", "unicode(text)", "The first code point; -1 for empty text.", [
    form([VARCHAR], INTEGER, (text: string) => text.codePointAt(0) ?? -1, TOTAL),
  ]),
  entry("chr", "chr(code)", "The character with a code point.", [form([INTEGER], VARCHAR, character)]),
  digest("md5", "MD5"),
  digest("sha1", "SHA-1"),
  digest("sha256", "SHA-256"),
  entry("hex to_hex", "hex(value)", "An integer, text or a blob in hexadecimal.", inBase(rewriteAsHex)),
  entry("bin to_binary", "bin(value)", "An integer, text or a blob in binary.", inBase(rewriteAsBinary)),
  entry("to_base", "to_base(n, base[, width])", "An integer in a base from 2 to 36.", [
    form([BIGINT, INTEGER], VARCHAR, toBase),
    form([BIGINT, INTEGER, INTEGER], VARCHAR, toBase),
  ]),
  entry("url_encode", "url_encode(text)", "With percent escapes.", [form([VARCHAR], VARCHAR, urlEncode, TOTAL)]),
  entry("url_decode", "url_decode(text)", "Without percent escapes.", [form([VARCHAR], VARCHAR, urlDecode)]),
  entry("levenshtein editdist3", "levenshtein(a, b)", "The number of single-byte edits between two texts.", [
    form([VARCHAR, VARCHAR], BIGINT, editDistance, TOTAL),
  ]),
];
