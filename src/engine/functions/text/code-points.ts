/** SQL counts code points where JavaScript counts UTF-16 units. They differ only around surrogates. */

import { MAX_PATTERN_LENGTH, MAX_TEXT_LENGTH, overLimit } from "../../common/limits.ts";
import { spendOnPieces } from "../../common/work.ts";

const SURROGATE = /[\ud800-\udbff]/;

export function countCodePoints(text: string, end = text.length): number {
  if (!SURROGATE.test(text)) return end;
  let count = 0;
  for (let offset = 0; offset < end; offset = advance(text, offset, 1)) count++;
  return count;
}

/**
 * Whether to check for surrogates in place of walking the text. The check is free for Latin-1 but a full pass
 * otherwise, so not worth it for a short walk.
 */
function canSkipWalk(text: string, steps: number): boolean {
  return steps > 6 && text.length < 32 * steps && !SURROGATE.test(text);
}

/** The offset that lies `count` code points after `offset`, or the end of the text. */
export function advance(text: string, offset: number, count: number): number {
  if (offset + count >= text.length) return text.length;
  if (canSkipWalk(text, count)) return offset + count;
  let end = offset;
  for (let i = 0; i < count && end < text.length; i++) end += (text.charCodeAt(end) & 0xfc00) === 0xd800 ? 2 : 1;
  return end;
}

/** Like `slice` with positions that are not negative, but in code points. */
export function sliceCodePoints(text: string, start: number, end: number): string {
  if (canSkipWalk(text, Math.min(end, text.length))) return text.slice(start, end);
  const offset = advance(text, 0, start);
  return text.slice(offset, advance(text, offset, end - start));
}

/** `startsWith` takes 2 ns a character. Texts that share a start mostly differ by the end of the prefix. */
export function hasPrefix(text: string, prefix: string): boolean {
  const last = prefix.length - 1;
  if (last < 0) return true;
  return last < text.length && text.charCodeAt(last) === prefix.charCodeAt(last) && text.slice(0, last + 1) === prefix;
}

export function hasSuffix(text: string, suffix: string): boolean {
  const start = text.length - suffix.length;
  if (start < 0) return false;
  for (let i = suffix.length - 1; i >= 0; i--) if (text.charCodeAt(start + i) !== suffix.charCodeAt(i)) return false;
  return true;
}

/** The part at a position from 1, or null if there are fewer. The separator is not empty. */
export function nthPart(text: string, separator: string, position: number): string | null {
  let start = 0;
  for (let skipped = 1; skipped < position; skipped++) {
    const found = text.indexOf(separator, start);
    if (found < 0) return null;
    start = found + separator.length;
  }
  const end = text.indexOf(separator, start);
  return text.slice(start, end < 0 ? text.length : end);
}

const COMMONEST_FIRST = " etaoinsrlhdcumfpgywbvkxjqz";
const LONGEST_NEEDLE = 64;

/** A search stops at each occurrence of its first character, so most text is ruled out fastest from a rare one. */
export function rarestPart(pieces: readonly string[]): string {
  const rarity = (part: string): number => COMMONEST_FIRST.indexOf(part[0]) >>> 0;
  const parts = pieces
    .map((piece) => piece.slice(0, LONGEST_NEEDLE))
    .flatMap((piece) => Array.from({ length: Math.max(1, piece.length - 2) }, (_, i) => piece.slice(i)));
  return parts.reduce((rarest, part) => (rarity(part) > rarity(rarest) ? part : rarest), parts[0] ?? "");
}

/** The character as a regular expression with the flag `u` spells it. */
export function quoted(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** Call before building a text whose length the user controls. */
export function checkLength(length: number): void {
  if (length > MAX_TEXT_LENGTH) throw overLimit("The length of a text value", MAX_TEXT_LENGTH);
}

export function append(a: string, b: string): string {
  checkLength(a.length + b.length);
  return a + b;
}

/** Call before compiling a pattern or a format. */
export function checkPattern(pattern: string): void {
  if (pattern.length > MAX_PATTERN_LENGTH) throw overLimit("The length of a pattern", MAX_PATTERN_LENGTH);
}

/** Greek vowels with an iota below have a single capital form, which `toUpperCase` passes over. */
function capitalWithIota(character: string): string {
  const code = character.charCodeAt(0);
  if (/[ᾀ-ᾇᾐ-ᾗᾠ-ᾧ]/.test(character)) return String.fromCharCode(code + 8);
  return /[ᾳῃῳ]/.test(character) ? String.fromCharCode(code + 9) : character;
}

function upperCharacter(character: string): string {
  const upper = character === "ß" ? "ẞ" : character.toUpperCase();
  return upper.length === character.length ? upper : capitalWithIota(character);
}

/** Maps one character to one, whatever its neighbours, where JavaScript turns ß into SS. */
export function upperCase(text: string): string {
  const upper = text.toUpperCase();
  if (upper.length === text.length) return upper;
  spendOnPieces(text.length);
  return text.replace(/([ -~]+)|./gsu, (piece, isPlain) => (isPlain ? piece.toUpperCase() : upperCharacter(piece)));
}

export function lowerCase(text: string): string {
  // JavaScript adds a dot to the i of İ, and picks one of two small sigmas by its place in the word.
  return (/[İΣ]/.test(text) ? text.replaceAll("İ", "i").replaceAll("Σ", "σ") : text).toLowerCase();
}
