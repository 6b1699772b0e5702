import type { Spans } from "../../engine/catalog/dictionary.ts";
import { decodeText, encodeText, lineEnd, unreadable, writeBytes, writeText } from "./decode.ts";

export type Fields = string[];

export interface Dialect {
  readonly separator: string;
  /** Each separator is followed by spaces that belong to no value. */
  readonly padded?: boolean;
}

const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const TILDE = 126;
/** Stands for a separator that is not ASCII. UTF-8 has no such byte. */
const WIDE_SEPARATOR = 255;

/** Finds where the fields of CSV text start and end. Making a string of each would take longer than all the rest. */
export class Records {
  count = 0;
  /** The first badly quoted value. */
  fault?: { readonly record: number; readonly cause: string };
  /** What was split, followed by the values that it spells with escapes. */
  #text = "";
  #bytes = new DataView(new ArrayBuffer(0));
  /** The start and the end of each field, in turn. */
  #bounds = new Int32Array(0);
  /** Where in the bounds each record starts. */
  #firsts = new Int32Array(0);
  #column = new Int32Array(0);
  #unescaped: string[] = [];
  #textEnd = 0;
  readonly #separator: number;

  constructor(private readonly dialect: Dialect) {
    this.#separator = dialect.separator <= "~" ? dialect.separator.charCodeAt(0) : WIDE_SEPARATOR;
  }

  /** With `more`, a record whose quotes are still open may go on, so it is left unread. Gives its length in bytes. */
  split(utf8: Uint8Array, more: boolean): number {
    const text = decodeText(utf8);
    const { length } = text;
    // Unescaped values may double the text.
    if (this.#bytes.byteLength < 2 * length + 4) this.#bytes = new DataView(new ArrayBuffer(2 * length + 4096));
    const bytes = new Uint8Array(this.#bytes.buffer);
    writeBytes(utf8, length, bytes);
    bytes[length] = LINE_FEED;
    if (this.#separator === WIDE_SEPARATOR) {
      for (let at = 0; at < length; at++) if (text[at] === this.dialect.separator) bytes[at] = WIDE_SEPARATOR;
    }
    this.count = 0;
    this.fault = undefined;
    this.#text = text;
    this.#textEnd = length;
    this.#unescaped = [];
    const read = this.#records(more);
    if (this.#unescaped.length > 0) {
      this.#text = [text, ...this.#unescaped].join("");
      writeText(this.#unescaped.join(""), bytes.subarray(length));
    }
    return encodeText(text.slice(read)).length;
  }

  #records(more: boolean): number {
    const bytes = this.#bytes;
    let bounds = this.#bounds;
    const separator = this.#separator;
    const { length } = this.#text;
    const { padded } = this.dialect;
    let recordStart = 0;
    for (let at = 0, used = 0; recordStart < length; ) {
      if (used === bounds.length) bounds = this.#grow();
      if (bytes.getUint8(at) === QUOTE) {
        at = this.#quoted(at + 1, used);
        if (at < 0) {
          if (more) break;
          this.fault ??= { record: this.count, cause: "that is never closed" };
          at = length;
        }
      } else {
        bounds[used] = at;
        at = nextStop(bytes, at, separator);
        bounds[used + 1] = at;
      }
      used += 2;
      const ending = bytes.getUint8(at++);
      if (ending === separator) {
        while (padded && bytes.getUint8(at) === SPACE) at++;
      } else {
        if (ending === RETURN && bytes.getUint8(at) === LINE_FEED) at++;
        this.#firsts[++this.count] = used;
        recordStart = at;
      }
    }
    return recordStart;
  }

  #grow(): Int32Array<ArrayBuffer> {
    const [bounds, firsts] = [this.#bounds, this.#firsts];
    this.#bounds = new Int32Array(Math.max(1024, 2 * bounds.length));
    this.#bounds.set(bounds);
    this.#firsts = new Int32Array(this.#bounds.length / 2 + 1);
    this.#firsts.set(firsts);
    this.#column = new Int32Array(this.#bounds.length);
    return this.#bounds;
  }

  /** Notes the bounds of a quoted value, and gives the end of its field, or -1 if it has none. */
  #quoted(from: number, used: number): number {
    const bytes = this.#bytes;
    const { length } = this.#text;
    let escaped = false;
    for (let at = nextStop(bytes, from, QUOTE); at < length; at = nextStop(bytes, at + 1, QUOTE)) {
      if (bytes.getUint8(at) !== QUOTE) {
        escaped ||= bytes.getUint8(at) === RETURN;
      } else if (bytes.getUint8(at + 1) === QUOTE) {
        escaped = true;
        at++;
      } else {
        let end = at + 1;
        while (!this.#endsField(end) && this.#text[end].trim() === "") end++;
        if (this.#endsField(end)) {
          this.#bounds[used] = escaped ? this.#textEnd : from;
          this.#bounds[used + 1] = escaped ? this.#appendUnescaped(from, at) : at;
          return end;
        }
        this.fault ??= { record: this.count, cause: "with text after its closing quote" };
      }
    }
    this.#bounds[used] = from;
    this.#bounds[used + 1] = length;
    return -1;
  }

  #appendUnescaped(from: number, to: number): number {
    const value = this.#text.slice(from, to).replaceAll('""', '"').replace(/\r\n?/g, "\n");
    this.#unescaped.push(value);
    this.#textEnd += value.length;
    return this.#textEnd;
  }

  #endsField(at: number): boolean {
    const byte = this.#bytes.getUint8(at);
    return byte === this.#separator || byte === LINE_FEED || byte === RETURN;
  }

  width(record: number): number {
    return (this.#firsts[record + 1] - this.#firsts[record]) >> 1;
  }

  fields(record: number): Fields {
    const bounds = this.#bounds.subarray(this.#firsts[record]);
    return Array.from({ length: this.width(record) }, (_, i) => this.#text.slice(bounds[2 * i], bounds[2 * i + 1]));
  }

  /** Whether the fields from `position` on hold nothing but spaces. */
  isBlank(record: number, position = 0): boolean {
    for (let at = this.#firsts[record] + 2 * position; at < this.#firsts[record + 1]; at += 2) {
      const from = this.#bounds[at];
      const to = this.#bounds[at + 1];
      if (from === to) continue;
      const code = this.#bytes.getUint8(from);
      if ((code > SPACE && code <= TILDE) || this.#text.slice(from, to).trim() !== "") return false;
    }
    return true;
  }

  /** One field of each of the given records. Those that are empty or left out are NULL. Valid until the next call. */
  column(records: readonly number[], position: number): Spans {
    const bounds = this.#bounds;
    const firsts = this.#firsts;
    const spans = this.#column.subarray(0, 2 * records.length);
    let nulls: Uint8Array | undefined;
    for (let row = 0; row < records.length; row++) {
      const record = records[row];
      const at = firsts[record] + 2 * position;
      const from = at < firsts[record + 1] ? bounds[at] : 0;
      const to = at < firsts[record + 1] ? bounds[at + 1] : 0;
      spans[2 * row] = from;
      spans[2 * row + 1] = to;
      if (from < to) continue;
      nulls ??= new Uint8Array(records.length);
      nulls[row] = 1;
    }
    return { text: this.#text, bytes: this.#bytes, bounds: spans, nulls };
  }
}

/** The position of the next line end or byte that is `wanted`. */
function nextStop(bytes: DataView, from: number, wanted: number): number {
  for (let at = from; ; at++) {
    const byte = bytes.getUint8(at);
    if (byte === wanted || (byte <= RETURN && (byte === LINE_FEED || byte === RETURN))) return at;
  }
}

export interface RecordBatch {
  /** Valid until the next batch is asked for. */
  readonly records: Records;
  /** How many records, blank ones too, came before. */
  readonly before: number;
  readonly fraction: number;
}

export function* recordBatches(bytes: Uint8Array, dialect: Dialect, batchBytes: number): Generator<RecordBatch> {
  const records = new Records(dialect);
  for (let start = 0, unread = 0, before = 0; start < bytes.length; before += records.count) {
    const end = lineEnd(bytes, start, Math.max(batchBytes, 2 * unread));
    unread = records.split(bytes.subarray(start, end), end < bytes.length);
    const { fault } = records;
    if (fault) throw unreadable(`row ${before + fault.record + 1} has a quoted value ${fault.cause}`);
    yield { records, before, fraction: end / bytes.length };
    start = end - unread;
  }
}
