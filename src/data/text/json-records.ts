import { isInteger, parse } from "lossless-json";
import { toExact } from "../../engine/types/value.ts";
import { decodeText, lineEnd, unreadable } from "./decode.ts";

export type JsonObject = Readonly<Record<string, unknown>>;

const BATCH_BYTES = 1 << 20;
const LONG_INTEGER = /(?:^|[:,[])\s*-?\d{16}/;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The records of a JSON document, or of JSON Lines a batch at a time. */
export function* jsonBatches(bytes: Uint8Array, fileName: string): Generator<{ records: unknown[]; fraction: number }> {
  if (!/\.(jsonl|ndjson)$/i.test(fileName) && !startsWithLines(bytes)) {
    yield { records: recordsOf(parseJson(decodeText(bytes), 1)), fraction: 1 };
    return;
  }
  for (let start = 0, line = 0; start < bytes.length; ) {
    const end = lineEnd(bytes, start, BATCH_BYTES);
    const lines = decodeText(bytes.subarray(start, end)).split("\n");
    const records: unknown[] = [];
    for (const [index, text] of lines.entries()) if (text.trim()) records.push(parseJson(text, line + index + 1));
    yield { records, fraction: end / bytes.length };
    line += lines.length - 1;
    start = end;
  }
}

function startsWithLines(bytes: Uint8Array): boolean {
  const twoLines = lineEnd(bytes, lineEnd(bytes, 0, 0), 2);
  return /^\s*\{.*\}\s*\n\s*\{/.test(decodeText(bytes.subarray(0, twoLines)));
}

/** An API's answer often wraps its list of records in an object. */
function recordsOf(document: unknown): unknown[] {
  if (Array.isArray(document)) return document;
  const lists = Object.values(isObject(document) ? document : {}).filter(
    (value) => Array.isArray(value) && isObject(value[0]),
  );
  return lists.length === 1 ? (lists[0] as unknown[]) : [document];
}

/** JSON.parse is the faster, but rounds integers past 2^53 and does not always say where a fault is. */
function parseJson(text: string, firstLine: number): unknown {
  try {
    return LONG_INTEGER.test(text) ? parseExactly(text, firstLine) : JSON.parse(text);
  } catch {
    return parseExactly(text, firstLine);
  }
}

function parseExactly(text: string, firstLine: number): unknown {
  try {
    return parse(text, null, {
      parseNumber: (digits) => (isInteger(digits) ? toExact(BigInt(digits)) : Number(digits)),
      onDuplicateKey: ({ newValue }) => newValue,
    });
  } catch (error) {
    const [fault, position = 0] = (error as Error).message.split(" at position ");
    const line = firstLine + text.slice(0, Number(position)).split("\n").length - 1;
    const excerpt = text.slice(Number(position), Number(position) + 20).split("\n")[0];
    throw unreadable(`line ${line} is not valid JSON at ${JSON.stringify(excerpt)}: ${fault}`);
  }
}
