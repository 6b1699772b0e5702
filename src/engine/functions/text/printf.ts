import { formatterFor } from "../../types/format.ts";
import { MAX_FORMAT_PRECISION, overLimit } from "../../types/limits.ts";
import { DOUBLE, isInteger, isNumeric, type SqlType, VARCHAR } from "../../types/sql-type.ts";
import type { Exact, NonNullValue } from "../../types/value.ts";
import { entry, invalidInput, overload, prepared, type Resolver } from "../declare.ts";
import { checkLength, countCodePoints, sliceCodePoints } from "./code-points.ts";
import { grouped, styleDouble } from "./number-style.ts";

/** A place for a value in a template, with its parts as written. */
interface Slot {
  readonly position?: number;
  readonly fill?: string;
  readonly align?: string;
  /** Any of + and space for the sign, # for a base's prefix, 0 for zeros, and a separator of thousands. */
  readonly flags: string;
  readonly width: number;
  readonly precision?: number;
  readonly letter: string;
  /** A negative integer is written in two's complement. */
  readonly unsigned?: boolean;
}

type Template = readonly (string | Slot)[];

function optionalNumber(digits: string | undefined): number | undefined {
  return digits === undefined || digits === "" ? undefined : Number(digits);
}

const PRINTF = /%%|%(?:(\d+)\$)?([-+ #0,_']*)(\d*)(?:\.(\d*))?(?:hh|ll|[hlLjzt])?([a-zA-Z])|%|[^%]+/g;

function parsePrintf(format: string): Template {
  return Array.from(format.matchAll(PRINTF), ([text, position, flags, width, precision, letter]) => {
    if (text === "%") invalidInput(`The format '${format}' has an unfinished % specifier`);
    if (letter === undefined) return text === "%%" ? "%" : text;
    return {
      position: position === undefined ? undefined : Number(position) - 1,
      align: flags.includes("-") ? "<" : flags.includes("0") ? undefined : ">",
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
      letter: "iu".includes(letter) ? "d" : letter,
      unsigned: "uxXob".includes(letter),
    };
  });
}

const BRACES =
  /\{\{|\}\}|\{(\d*)(?::(?:([^{}])?([<^>]))?([-+ ]?#?0?)(\d*)([,_']?)(?:\.(\d+))?([a-zA-Z]?))?\}|[{}]|[^{}]+/gu;

function parseBraces(format: string): Template {
  return Array.from(format.matchAll(BRACES), (match) => {
    const [text, position, fill, align, signs = "", width = "", separator = "", precision, letter = ""] = match;
    if (text === "{" || text === "}")
      invalidInput(`The format '${format}' has a ${text} that is not part of a valid field`);
    if (position === undefined) return text === "{{" || text === "}}" ? text[0] : text;
    const flags = signs + separator;
    return {
      position: optionalNumber(position),
      fill,
      align,
      flags,
      width: Number(width),
      precision: optionalNumber(precision),
      letter,
    };
  });
}

const BASES: Partial<Record<string, readonly [radix: number, prefix: string]>> = {
  "": [10, ""],
  d: [10, ""],
  x: [16, "0x"],
  o: [8, "0"],
  b: [2, "0b"],
};

function padded(text: string, { width, fill = " ", align }: Slot, defaultAlign: string): string {
  checkLength(width);
  const missing = Math.max(0, width - countCodePoints(text));
  const side = align ?? defaultAlign;
  const before = side === ">" ? missing : side === "^" ? missing >> 1 : 0;
  return fill.repeat(before) + text + fill.repeat(missing - before);
}

function mismatch({ letter }: Slot, what: string): never {
  return invalidInput(`The specifier "${letter}" does not apply to ${what}`);
}

function magnitude(value: Exact, type: SqlType, slot: Slot): readonly [prefix: string, digits: string] {
  const { precision = 0, flags } = slot;
  const letter = slot.letter.toLowerCase();
  if (precision > MAX_FORMAT_PRECISION) throw overLimit("The precision in a format", MAX_FORMAT_PRECISION);
  if (type === DOUBLE) {
    return [
      "",
      "feg".includes(letter)
        ? styleDouble(Math.abs(Number(value)), letter, slot.precision)
        : mismatch(slot, "a fraction"),
    ];
  }
  const [radix, prefix] = BASES[letter] ?? mismatch(slot, "an integer");
  const digits = BigInt(value < 0 ? -value : value).toString(radix);
  return [flags.includes("#") ? prefix : "", digits.padStart(precision, "0")];
}

function writeNumber(value: Exact, type: SqlType, slot: Slot): string {
  const { flags, align, width, letter } = slot;
  const [prefix, digits] = magnitude(value, type, slot);
  const negative = value < 0 || (type === DOUBLE && Object.is(value, -0));
  const lead = (negative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "") + prefix;
  const body = grouped(digits, /[,_']/.exec(flags)?.[0] ?? "");
  const text =
    flags.includes("0") && !align
      ? lead + padded(body, { ...slot, fill: "0", width: width - lead.length }, ">")
      : padded(lead + body, slot, ">");
  return letter < "a" && letter !== "" ? text.toUpperCase() : text;
}

function unsigned(value: Exact): Exact {
  return value < 0 ? BigInt.asUintN(64, BigInt(value)) : value;
}

function write(value: NonNullValue, type: SqlType, slot: Slot): string {
  const asText = slot.letter === "" || slot.letter === "s";
  if (slot.letter === "c" && isInteger(type)) return padded(String.fromCharCode(Number(value) & 0x7f), slot, "<");
  if (type.kind === "boolean" && !asText) return writeNumber(Number(value), type, slot);
  if (isNumeric(type))
    return writeNumber(slot.unsigned && type !== DOUBLE ? unsigned(value as Exact) : (value as Exact), type, slot);
  const text = asText ? formatterFor(type)(value) : mismatch(slot, "text");
  return padded(sliceCodePoints(text, 0, slot.precision ?? Infinity), slot, "<");
}

function templated(parse: (format: string) => Template): Resolver {
  return ([format, ...values]) => {
    if (!format || !["varchar", "null"].includes(format.type.kind)) return undefined;
    const types = values.map(({ type }) => (isNumeric(type) && !isInteger(type) ? DOUBLE : type));
    const templateOf = prepared(format, parse);
    return overload([VARCHAR, ...types], VARCHAR, (source: string, ...args: NonNullValue[]) => {
      let next = 0;
      const fill = (slot: Slot): string => {
        const position = slot.position ?? next++;
        if (!(position in args)) invalidInput(`The format '${source}' needs more values`);
        return write(args[position], types[position], slot);
      };
      return templateOf(source)
        .map((item) => (typeof item === "string" ? item : fill(item)))
        .join("");
    });
  };
}

export const templateFunctions = [
  entry("format", "format(template, value, ...)", "Fills in fields such as {} and {:,.2f}.", templated(parseBraces)),
  entry("printf", "printf(template, value, ...)", "Fills in specifiers such as %s and %05d.", templated(parsePrintf)),
];
