import { spendOnPieces } from "../../common/work.ts";
import { isAscii } from "../../types/blob.ts";
import { convertsTo } from "../../types/coerce.ts";
import { compactIfPieced } from "../../types/compact-text.ts";
import { BIGINT, BLOB, INTEGER, VARCHAR } from "../../types/sql-type.ts";
import { stringFrom, type TextWriter } from "../../types/text-writer.ts";
import type { Exact } from "../../types/value.ts";
import {
  entry,
  form,
  invalidInput,
  overload,
  prepared,
  type Resolver,
  TOTAL,
  tailored,
  untypedNull,
} from "../declare.ts";
import type { Argument, Rewrite } from "../definition.ts";
import { advance, append, checkLength, countCodePoints, lowerCase, quoted, upperCase } from "./code-points.ts";

const appending = overload([VARCHAR, VARCHAR], VARCHAR, append, { total: true, joins: "all" });
const appendingBytes = overload([BLOB, BLOB], BLOB, append, TOTAL);

/** Lists are joined as lists, by overloads of their own. */
function hasList(args: readonly Argument[]): boolean {
  return args.some(({ type }) => type.kind === "list");
}

export const concatenation: Resolver = (args) =>
  args.length === 2 && !hasList(args)
    ? (untypedNull(args) ?? (args.every(({ type }) => type.kind === "blob") ? appendingBytes : appending))
    : undefined;

function joinPresent(separator: string, parts: readonly (string | null)[]): string {
  let joined: string | undefined;
  for (const part of parts) {
    if (part !== null) joined = joined === undefined ? part : append(joined + separator, part);
  }
  return joined ?? "";
}

const concat: Resolver = (args) => {
  if (args.length === 0 || hasList(args)) return undefined;
  const evaluate = (...parts: (string | null)[]): string => joinPresent("", parts);
  return overload(
    args.map(() => VARCHAR),
    VARCHAR,
    evaluate,
    { acceptsNull: true, total: true, joins: "present" },
  );
};

const concatWithSeparator: Resolver = (args) => {
  if (args.length < 2 || !convertsTo(args[0], VARCHAR)) return undefined;
  const evaluate = (separator: string | null, ...parts: (string | null)[]): string | null =>
    separator === null ? null : joinPresent(separator, parts);
  return overload(
    args.map(() => VARCHAR),
    VARCHAR,
    evaluate,
    { acceptsNull: true, total: true, joins: "separated" },
  );
};

function repeat(text: string, count: Exact): string {
  if (count <= 0 || text === "") return "";
  checkLength(text.length * Number(count));
  return text.repeat(Number(count));
}

/** What `text` lacks of `length` code points, made of repeats of `fill`. */
function padding(text: string, length: number, fill: string): string {
  const missing = length - countCodePoints(text);
  if (missing <= 0) return "";
  if (fill === "") invalidInput("Cannot pad with an empty text");
  const size = countCodePoints(fill);
  return repeat(fill, Math.floor(missing / size)) + fill.slice(0, advance(fill, 0, missing % size));
}

function shortened(text: string, length: number): string {
  return text.slice(0, advance(text, 0, Math.max(length, 0)));
}

function replace(text: string, from: string, to: string): string {
  if (from === "") return text;
  let result = "";
  let copied = 0;
  let pieces = 0;
  for (let found = text.indexOf(from); found >= 0; found = text.indexOf(from, copied), pieces++) {
    spendOnPieces(1);
    result = append(result + text.slice(copied, found), to);
    copied = found + from.length;
  }
  return compactIfPieced(append(result, text.slice(copied)), pieces);
}

/** A character class takes quadratic time to compile, so a long or changing list has every character looked up. */
const LONGEST_CLASS = 256;
const ANY_CHARACTER = /./gsu;

function translation(from: string, to: string, isFixed: boolean): (text: string) => string {
  spendOnPieces(from.length + to.length);
  const replacements = [...to];
  // Reversed, so that the first of a repeated character counts.
  const table = new Map(Array.from(from, (character, i) => [character, replacements[i] ?? ""] as const).reverse());
  const hasClass = isFixed && table.size <= LONGEST_CLASS;
  const found = hasClass ? new RegExp(`[${Array.from(table.keys(), quoted).join("")}]`, "gu") : ANY_CHARACTER;
  return (text) => {
    spendOnPieces(text.length);
    return text.replace(found, (character) => table.get(character) ?? character);
  };
}

const translate = tailored([VARCHAR, VARCHAR, VARCHAR], (args, parameters) => {
  const isFixed = args[1].constant !== undefined && args[2].constant !== undefined;
  const translationOf = prepared(args[1], (from) => prepared(args[2], (to) => translation(from, to, isFixed)));
  return overload(
    parameters,
    VARCHAR,
    (text: string, from: string, to: string) => translationOf(from)(to)(text),
    TOTAL,
  );
});

let segmenter: Intl.Segmenter | undefined;

/** V8 copies the whole input for each segment, so it is given this much at a time. */
const SEGMENTED_AT_ONCE = 64;
const PIECES_PER_SEGMENT = 8;

/** Any character but the common letters, signs and emoji that always stand alone. Segmenting is slow. */
const MAY_JOIN =
  /[^ -\u02ff\u0370-\u0482\u048a-\u052f\u1e00-\u1fff\u2010-\u2027\u20a0-\u20bf\u2100-\u2bff\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\u{1f300}-\u{1f3fa}\u{1f400}-\u{1faff}]/u;

/** What a reader sees as characters: an accent stays with its letter. */
export function graphemes(text: string): string[] {
  spendOnPieces(text.length);
  if (isAscii(text)) return text.split("");
  if (!MAY_JOIN.test(text)) return Array.from(text);
  spendOnPieces(PIECES_PER_SEGMENT * text.length);
  segmenter ??= new Intl.Segmenter();
  const found: string[] = [];
  for (let from = 0, width = SEGMENTED_AT_ONCE; from < text.length; ) {
    const to = advance(text, from, width);
    const segments = Array.from(segmenter.segment(text.slice(from, to)), ({ segment }) => segment);
    // The last one may go on beyond this stretch.
    from = to < text.length ? to - (segments.pop()?.length ?? 0) : to;
    width = segments.length > 0 ? SEGMENTED_AT_ONCE : 2 * width;
    found.push(...segments);
  }
  return found;
}

const HIGH_BITS = 0x80808080 | 0;

function rewriteReversed(out: TextWriter, from: number): void {
  const { view, length } = out;
  let bits = 0;
  view.setInt32(length, 0);
  for (let at = from; at < length; at += 4) bits |= view.getInt32(at);
  if ((bits & HIGH_BITS) !== 0) {
    const text = out.takeFrom(from);
    out.text(graphemes(text).reverse().join(""));
    return;
  }
  let low = from;
  let high = length - 1;
  for (; high - low >= 7; low += 4, high -= 4) {
    const word = view.getInt32(low);
    view.setInt32(low, view.getInt32(high - 3), true);
    view.setInt32(high - 3, word, true);
  }
  for (; low < high; low++, high--) {
    const byte = view.getUint8(low);
    view.setUint8(low, view.getUint8(high));
    view.setUint8(high, byte);
  }
}

const reverse = stringFrom((out, text: string) => rewriteReversed(out.text(text), 0));

/** Changes the case of the letters from `first` to `last`, four bytes at a time. */
function caseChanger(first: string, last: string): Rewrite {
  // Adding these sets the high bit of each byte that is at least `first`, or past `last`.
  const [fromFirst, pastLast] = [128 - first.charCodeAt(0), 127 - last.charCodeAt(0)].map((byte) => byte * 0x01010101);
  return ({ view, length }, from) => {
    for (let at = from; at < length; at += 4) {
      const word = view.getInt32(at, true);
      view.setInt32(at, word ^ ((((word + fromFirst) | 0) & ~((word + pastLast) | 0) & HIGH_BITS) >>> 2), true);
    }
  };
}

function stripAccents(text: string): string {
  return isAscii(text) ? text : text.normalize("NFD").replace(/\p{M}/gu, "").normalize();
}

const PADDING = [VARCHAR, INTEGER, VARCHAR];

export const composingFunctions = [
  entry("concat", "concat(value, ...)", "Joins values as text, skipping NULLs.", concat),
  entry(
    "concat_ws",
    "concat_ws(separator, value, ...)",
    "Joins values with a separator, skipping NULLs.",
    concatWithSeparator,
  ),
  entry("lower lcase", "lower(text)", "In lower case.", [
    form([VARCHAR], VARCHAR, lowerCase, {
      total: true,
      mapsCharacters: true,
      rewritesAscii: caseChanger("A", "Z"),
      ofAscii: (text: string) => text.toLowerCase(),
    }),
  ]),
  entry("upper ucase", "upper(text)", "In upper case.", [
    form([VARCHAR], VARCHAR, upperCase, {
      total: true,
      mapsCharacters: true,
      rewritesAscii: caseChanger("a", "z"),
    }),
  ]),
  entry(
    "repeat",
    "repeat(text, count)",
    "The text or blob, count times over.",
    [VARCHAR, BLOB].map((type) => form([type, BIGINT], type, repeat)),
  ),
  entry("lpad", "lpad(text, length, fill)", "Fills on the left, or cuts, to a length.", [
    form(
      PADDING,
      VARCHAR,
      (text: string, length: number, fill: string) => padding(text, length, fill) + shortened(text, length),
    ),
  ]),
  entry("rpad", "rpad(text, length, fill)", "Fills on the right, or cuts, to a length.", [
    form(
      PADDING,
      VARCHAR,
      (text: string, length: number, fill: string) => shortened(text, length) + padding(text, length, fill),
    ),
  ]),
  entry("replace", "replace(text, from, to)", "Replaces every occurrence.", [
    form([VARCHAR, VARCHAR, VARCHAR], VARCHAR, replace, TOTAL),
  ]),
  entry("translate", "translate(text, from, to)", "Replaces each character of from by its counterpart in to.", [
    translate,
  ]),
  entry("reverse", "reverse(text)", "The characters in reverse order.", [
    form([VARCHAR], VARCHAR, reverse, { total: true, rewrites: rewriteReversed }),
  ]),
  entry("strip_accents", "strip_accents(text)", "Without accents.", [
    form([VARCHAR], VARCHAR, stripAccents, { total: true, ofAscii: (text: string) => text }),
  ]),
  entry("nfc_normalize", "nfc_normalize(text)", "In Unicode's composed normal form.", [
    form([VARCHAR], VARCHAR, (text: string) => text.normalize(), TOTAL),
  ]),
];
