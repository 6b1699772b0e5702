import { isAscii } from "../../types/blob.ts";
import { BIGINT, BOOLEAN, isInteger, VARCHAR } from "../../types/sql-type.ts";
import type { Exact } from "../../types/value.ts";
import {
  constantText,
  domainError,
  type Entry,
  entry,
  type Form,
  form,
  overload,
  TOTAL,
  tailored,
} from "../declare.ts";
import { advance, countCodePoints, hasPrefix, hasSuffix, nthPart, rarestPart, sliceCodePoints } from "./code-points.ts";
import { graphemes } from "./compose.ts";

const MAX_POSITION = 2 ** 32 - 1;

function isPosition(value: unknown): value is number {
  return typeof value === "number" && value <= MAX_POSITION && value >= -MAX_POSITION - 1;
}

/** A negative start counts from the end, and a negative length takes what comes before the start. */
function substring(text: string, start: Exact, length: Exact = MAX_POSITION): string {
  if (!isPosition(start) || !isPosition(length)) domainError("The start or length of a substring is out of range");
  if (start > 0 && length >= 0) return sliceCodePoints(text, start - 1, start - 1 + length);
  const size = countCodePoints(text);
  if (start === 0) return length > 1 ? sliceCodePoints(text, 0, length - 1) : "";
  const anchor = start > 0 ? start - 1 : size + start;
  return sliceCodePoints(text, Math.max(0, anchor + Math.min(length, 0)), Math.max(0, anchor + Math.max(length, 0)));
}

/** Cannot fail when its positions are known to be in range. `ofAscii` is for those that are all positive. */
function positional(
  count: number,
  evaluate: (text: string, ...positions: Exact[]) => string,
  ofAscii: (text: string, ...positions: number[]) => string,
): Form {
  return tailored([VARCHAR, BIGINT, BIGINT].slice(0, count + 1), ([, ...positions], parameters) => {
    const total = positions.every(({ constant }) => isPosition(constant));
    const areWhole = positions.every(({ type, constant }) => isInteger(type) && Number(constant) > 0);
    return overload(parameters, VARCHAR, evaluate, { total, ofAscii: total && areWhole ? ofAscii : undefined });
  });
}

function left(text: string, count: Exact): string {
  return substring(text, 1, count >= 0 ? count : Math.max(0, countCodePoints(text) + Number(count)));
}

function right(text: string, count: Exact): string {
  const skipped = count >= 0 ? Math.max(0, countCodePoints(text) - Number(count)) : -Number(count);
  return text.slice(advance(text, 0, skipped));
}

function countParts(text: string, separator: string): number {
  let count = 1;
  for (let found = text.indexOf(separator); found >= 0; found = text.indexOf(separator, found + separator.length))
    count++;
  return count;
}

function splitPart(text: string, separator: string, position: Exact): string {
  let nth = Number(position);
  if (nth < 0) nth += 1 + (separator === "" ? countCodePoints(text) : countParts(text, separator));
  if (nth <= 0) return "";
  return separator === "" ? sliceCodePoints(text, nth - 1, nth) : (nthPart(text, separator, nth) ?? "");
}

function isSpace(code: number): boolean {
  return code === 32 || (code > 127 && /\p{Zs}/u.test(String.fromCodePoint(code)));
}

/** Where the text starts without its leading spaces, or without those characters. */
function keptStart(text: string, characters: string | undefined): number {
  let start = 0;
  while (start < text.length) {
    const unit = text.charCodeAt(start);
    const next = start + ((unit & 0xfc00) === 0xd800 ? 2 : 1);
    if (!(characters?.includes(text.slice(start, next)) ?? isSpace(unit))) break;
    start = next;
  }
  return start;
}

function keptEnd(text: string, characters: string | undefined): number {
  let end = text.length;
  while (end > 0) {
    const unit = text.charCodeAt(end - 1);
    const previous = end - ((unit & 0xfc00) === 0xdc00 ? 2 : 1);
    if (!(characters?.includes(text.slice(previous, end)) ?? isSpace(unit))) break;
    end = previous;
  }
  return end;
}

function trimming(name: string, place: string, trim: (text: string, characters?: string) => string): Entry {
  return entry(name, `${name}(text[, characters])`, `Removes spaces, or the given characters, from ${place}.`, [
    form([VARCHAR], VARCHAR, trim, TOTAL),
    form([VARCHAR, VARCHAR], VARCHAR, trim, TOTAL),
  ]);
}

function position(text: string, part: string): number {
  const offset = text.indexOf(part);
  return offset <= 0 ? offset + 1 : countCodePoints(text, offset) + 1;
}

function byteLength(text: string): number {
  let bytes = text.length;
  if (isAscii(text)) return bytes;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit > 0x7f) bytes += unit < 0x800 || (unit & 0xf800) === 0xd800 ? 1 : 2;
  }
  return bytes;
}

const COUNT = { total: true, bounds: { min: 0, max: 2 ** 35 } };

function measure(count: (text: string) => number, perCharacter = 1): Form[] {
  return [form([VARCHAR], BIGINT, count, { ...COUNT, ofAscii: (text: string) => perCharacter * text.length })];
}

function search(test: (text: string, part: string) => boolean): Form[] {
  return [form([VARCHAR, VARCHAR], BOOLEAN, test, TOTAL)];
}

const containsForm = tailored([VARCHAR, VARCHAR], ([, wanted], parameters) => {
  const part = constantText(wanted);
  const needle = part ? { text: rarestPart([part]) } : undefined;
  return overload(parameters, BOOLEAN, (text: string, each: string) => text.includes(each), { total: true, needle });
});

export const extractingFunctions = [
  entry(
    "length len char_length character_length",
    "length(text)",
    "The number of code points.",
    measure((text) => countCodePoints(text)),
  ),
  entry(
    "length_grapheme",
    "length_grapheme(text)",
    "The number of characters as a reader sees them.",
    measure((text) => graphemes(text).length),
  ),
  entry("strlen", "strlen(text)", "The number of bytes in UTF-8.", measure(byteLength)),
  entry(
    "bit_length",
    "bit_length(text)",
    "The number of bits in UTF-8.",
    measure((text) => 8 * byteLength(text), 8),
  ),
  entry("contains", "contains(text, part)", "Whether part occurs in the text.", [containsForm]),
  entry("starts_with prefix ^@", "starts_with(text, part)", "Whether the text starts with part.", search(hasPrefix)),
  entry("ends_with suffix", "ends_with(text, part)", "Whether the text ends with part.", search(hasSuffix)),
  entry("strpos instr position", "strpos(text, part)", "Where part first occurs, from 1; 0 if nowhere.", [
    form([VARCHAR, VARCHAR], BIGINT, position, {
      ...COUNT,
      ofAscii: (text: string, part: string) => text.indexOf(part) + 1,
    }),
  ]),
  entry("substring substr", "substring(text, start[, length])", "The part from start, which counts from 1.", [
    positional(1, substring, (text, start) => text.slice(start - 1)),
    positional(2, substring, (text, start, length) => text.slice(start - 1, start - 1 + length)),
  ]),
  entry("left", "left(text, count)", "The first characters; if count is negative, all but the last.", [
    positional(1, left, (text, count) => text.slice(0, count)),
  ]),
  entry("right", "right(text, count)", "The last characters; if count is negative, all but the first.", [
    positional(1, right, (text, count) => text.slice(-count)),
  ]),
  entry("split_part", "split_part(text, separator, n)", "The nth part, from the end if n is negative.", [
    form([VARCHAR, VARCHAR, BIGINT], VARCHAR, splitPart, TOTAL),
  ]),
  trimming("trim", "both ends", (text, characters) =>
    text.slice(keptStart(text, characters), keptEnd(text, characters)),
  ),
  trimming("ltrim", "the start", (text, characters) => text.slice(keptStart(text, characters))),
  trimming("rtrim", "the end", (text, characters) => text.slice(0, keptEnd(text, characters))),
];
