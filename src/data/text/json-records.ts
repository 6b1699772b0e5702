import { isInteger, isSafeNumber, LosslessNumber, parse } from "lossless-json";
import { type ImportJob, unreadable } from "../import-job.ts";
import { chunksOf } from "./decode.ts";
import { plainInteger } from "./numbers.ts";

export type JsonObject = Readonly<Record<string, unknown>>;

interface JsonBatch {
  readonly records: unknown[];
  readonly fraction: number;
  /** The keys that stand beside the list of records, in an object that wraps it. */
  readonly unread?: readonly string[];
}

/** The pattern is repeated in full, which V8 searches many times faster than `{16}`. */
const LONG_DIGITS = new RegExp(String.raw`[\d.]`.repeat(16));
const LONG_NUMBER = /((?:^|[:,[])\s*)(?=-?[\d.]{16})(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?)(?=\s*(?:[,}\]]|$))/g;
/** Starts a string that stands for a long number. */
const MARK = { written: String.raw`\u0000`, read: "\0" };
/** Python and DuckDB write these bare, though JSON has no such values. */
const STRING_OR_NOT_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|Infinity/g;
/**
 * Valid numbers of the same length as NaN and Infinity, so that a syntax error keeps its position when they are swapped
 * in.
 */
const STAND_INS: Readonly<Record<string, string>> = { NaN: "0E9", Infinity: "1E999999" };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof LosslessNumber);
}

/** The records of a JSON document, or of JSON Lines a batch at a time. */
export function* jsonBatches(job: ImportJob): Generator<JsonBatch> {
  if (!/\.(jsonl|ndjson)$/i.test(job.fileName) && !startsWithLines(job)) {
    const text = Array.from(chunksOf(job), (chunk) => chunk.text).join("");
    yield { ...recordsOf(parseJson(text, 1, LONG_DIGITS.test(text))), fraction: 1 };
    return;
  }
  let line = 0;
  for (const { text, fraction } of chunksOf(job)) {
    const lines = text.split("\n");
    const records: unknown[] = [];
    const hasLongDigits = LONG_DIGITS.test(text);
    for (let i = 0; i < lines.length; i++) {
      if (lines[i].trim()) records.push(parseJson(lines[i], line + i + 1, hasLongDigits));
    }
    yield { records, fraction };
    line += lines.length - 1;
  }
}

function startsWithLines(job: ImportJob): boolean {
  const [first, second] = chunksOf(job);
  return /^\s*\{.*\}\s*\n\s*\{/.test(first.text + (second?.text ?? ""));
}

/** An API's answer often wraps its list of records in an object. */
function recordsOf(document: unknown): Omit<JsonBatch, "fraction"> {
  if (Array.isArray(document)) return { records: document };
  const entries = Object.entries(isObject(document) ? document : {});
  const lists = entries.filter(([, value]) => Array.isArray(value) && isObject(value[0]));
  if (lists.length !== 1) return { records: [document] };
  const [[name, records]] = lists;
  return { records: records as unknown[], unread: entries.map(([key]) => key).filter((key) => key !== name) };
}

/** JSON.parse is the faster, but has no NaN, and does not always say where a fault is. */
function parseJson(text: string, firstLine: number, hasLongDigits: boolean): unknown {
  try {
    if (!hasLongDigits) return JSON.parse(text);
    // JSON.parse would round long numbers, so they are quoted first. Where that hits digits inside a string, the parse
    // fails.
    const quoted = text.replace(LONG_NUMBER, `$1"${MARK.written}$2"`);
    return text.includes(MARK.written) ? parseExactly(text, firstLine) : withLongNumbers(JSON.parse(quoted));
  } catch {
    return parseExactly(text, firstLine);
  }
}

function withLongNumbers(value: unknown): unknown {
  if (typeof value === "string") return value[0] === MARK.read ? exactNumber(value.slice(1)) : value;
  if (typeof value !== "object" || value === null) return value;
  const parts = value as Record<string, unknown>;
  if (Array.isArray(value)) return value.map(withLongNumbers);
  for (const key in parts) {
    const part = withLongNumbers(parts[key]);
    if (part !== parts[key]) parts[key] = part;
  }
  return parts;
}

function exactNumber(digits: string): unknown {
  if (isInteger(digits)) return plainInteger(digits);
  return isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits);
}

function parseExactly(text: string, firstLine: number): unknown {
  const valid = /NaN|Infinity/.test(text)
    ? text.replace(STRING_OR_NOT_FINITE, (found) => STAND_INS[found] ?? found)
    : text;
  const parseNumber = (digits: string): unknown => {
    if (valid !== text && digits.endsWith(STAND_INS.NaN) && Number(digits) === 0) return Number.NaN;
    return digits.endsWith(STAND_INS.Infinity) ? Number(digits) : exactNumber(digits);
  };
  try {
    return parse(valid, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
  } catch (error) {
    const [fault, position = 0] = (error as Error).message.split(" at position ");
    const line = firstLine + text.slice(0, Number(position)).split("\n").length - 1;
    const excerpt = text.slice(Number(position), Number(position) + 20).split("\n")[0];
    throw unreadable(`line ${line} is not valid JSON at ${JSON.stringify(excerpt)}: ${fault}`);
  }
}
