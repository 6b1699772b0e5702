/** Reads the items of a format such as `%d.%m.%Y` from a text, into fields. */

import { unrolled } from "../../common/unrolled.ts";
import { MICROS_PER_SECOND } from "../../types/calendar.ts";
import { isSpace, TextCursor } from "../../types/text-cursor.ts";
import { readOffset } from "../../types/time-zone.ts";
import { DAY_NAMES, MONTH_NAMES } from "./parts.ts";
import { digitsOf, type FormatItem } from "./strftime.ts";

/** Each field, by the letter of its specifier, with the value that it has unless it is read. */
export const DEFAULTS = {
  Y: 1900,
  m: 1,
  d: 1,
  j: 1,
  G: 1900,
  V: 1,
  u: 1,
  U: -1,
  W: 0,
  w: -1,
  H: 0,
  M: 0,
  S: 0,
  f: 0,
  p: 0,
  z: 0,
  A: 0,
  zoneStart: 0,
  zoneEnd: 0,
};

/** Where each field is in an array: storing under a computed name would be several times slower. */
export const SLOT = { ...Object.fromEntries(Object.keys(DEFAULTS).map((letter, slot) => [letter, slot])) };

/** Reads one item from `at`, and returns where it ends. A missing item ends at FAILED, where no other is found. */
type Reader = (at: number, text: string, end: number, fields: Int32Array) => number;

/** Beyond the end of any text. */
const FAILED = 2 ** 30 - 1;

const RANGES: Partial<Record<string, readonly [number, number]>> = {
  m: [1, 12],
  d: [1, 31],
  j: [1, 366],
  u: [1, 7],
  w: [0, 6],
  U: [0, 53],
  W: [0, 53],
  V: [1, 53],
  H: [0, 23],
  I: [1, 12],
  M: [0, 59],
  S: [0, 59],
};

const ZERO = 48;
const LOWER_CASE_BIT = 32;
const ZONE_NAME = /[\w/+:-]+/y;

function hasWord(text: string, at: number, word: string): boolean {
  for (let i = 0; i < word.length; i++)
    if ((text.charCodeAt(at + i) | LOWER_CASE_BIT) !== word.charCodeAt(i)) return false;
  return true;
}

function nameReader(names: readonly string[], field: string, length?: number): Reader {
  const spellings = names.map((name) => name.slice(0, length).toLowerCase());
  const initials = spellings.map((word) => word.charCodeAt(0));
  const slot = SLOT[field];
  return (at, text, end, fields) => {
    const initial = at < end ? text.charCodeAt(at) | LOWER_CASE_BIT : -1;
    for (let i = 0; i < spellings.length; i++) {
      if (initials[i] !== initial || at + spellings[i].length > end || !hasWord(text, at, spellings[i])) continue;
      fields[slot] = i + 1;
      return at + spellings[i].length;
    }
    return FAILED;
  };
}

function numberReader(letter: string): Reader {
  const [min, max] = RANGES[letter] ?? [0, 9999];
  const digits = digitsOf(letter);
  const slot = SLOT[letter === "y" ? "Y" : letter === "I" ? "H" : letter];
  return (from, text, end, fields) => {
    let value = 0;
    let at = from;
    for (const stop = Math.min(end, from + digits); at < stop; at++) {
      const digit = text.charCodeAt(at) - ZERO;
      if (digit >>> 0 > 9) break;
      value = value * 10 + digit;
    }
    fields[slot] = value;
    return at > from && value >= min && value <= max ? at : FAILED;
  };
}

const addCentury: Reader = (at, _text, _end, fields) => {
  fields[SLOT.Y] += fields[SLOT.Y] >= 69 ? 1900 : 2000;
  return at;
};

function withCursor(read: (cursor: TextCursor, fields: Int32Array) => boolean): Reader {
  return (at, text, end, fields) => {
    const cursor = new TextCursor(text, at, end);
    return at < end && read(cursor, fields) ? cursor.offset : FAILED;
  };
}

function fractionReader(digits: number): Reader {
  return withCursor((cursor, fields) => {
    const nanos = cursor.fraction(digits, 9);
    fields[SLOT.f] = Math.round(nanos / 1000);
    return nanos >= 0;
  });
}

const offsetReader = withCursor((cursor, fields) => {
  const offset = readOffset(cursor);
  fields[SLOT.z] = (offset ?? 0) / MICROS_PER_SECOND;
  return offset !== undefined;
});

const zoneReader = withCursor((cursor, fields) => {
  cursor.skipSpaces();
  fields[SLOT.zoneStart] = cursor.offset;
  const found = cursor.takeMatch(ZONE_NAME);
  fields[SLOT.zoneEnd] = cursor.offset;
  return found;
});

function afterSpaces(from: number, text: string, end: number): number {
  let at = from;
  while (at < end && isSpace(text.charCodeAt(at))) at++;
  return at;
}

const spacesReader: Reader = (from, text, end) => {
  const at = afterSpaces(from, text, end);
  return at > from ? at : FAILED;
};

/** A run of spaces in the format matches any run of spaces. */
function literalReaders(literal: string): Reader[] {
  const characters = literal.replace(/[ \t-\r]+/g, " ").split("");
  return characters.map((character): Reader => {
    const unit = character.charCodeAt(0);
    return character === " "
      ? spacesReader
      : (at, text, end) => (at < end && text.charCodeAt(at) === unit ? at + 1 : FAILED);
  });
}

function readersOf(item: FormatItem): Reader | Reader[] {
  if (typeof item === "string") return literalReaders(item);
  const { letter } = item;
  if (letter === "A" || letter === "a") return nameReader(DAY_NAMES, "A", letter === "a" ? 3 : undefined);
  if (letter === "B" || letter === "b") return nameReader(MONTH_NAMES, "m", letter === "b" ? 3 : undefined);
  if (letter === "p") return nameReader(["AM", "PM"], "p");
  if (letter === "y") return [numberReader(letter), addCentury];
  if (letter === "Z") return zoneReader;
  if ("gfn".includes(letter)) return fractionReader(digitsOf(letter));
  return letter === "z" ? offsetReader : numberReader(letter);
}

/** Spaces may stand around the whole. The text is in the format if this returns its end. */
export function readerOf(format: readonly FormatItem[]): Reader {
  return unrolled([afterSpaces, ...format.flatMap(readersOf), afterSpaces]);
}
