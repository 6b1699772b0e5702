import { type Column, valueAt } from "../../catalog/column.ts";
import { identityKey } from "../../types/compare.ts";
import { type TextWriter, type Write, writer } from "../../types/text-writer.ts";
import { isParts, type Value } from "../../types/value.ts";
import { HashTable } from "./hash-table.ts";
import type { Account } from "./memory.ts";

const MOST_QUEUED_BYTES = 1 << 20;

/** Bytes that UTF-8 lacks. */
const [END_OF_TEXT, NULL, DOUBLE, OPEN, CLOSE] = [0xfb, 0xfc, 0xfd, 0xfe, 0xff];

/** Writes bytes that two values of one type share exactly when SQL finds them equal. */
export function writeIdentity(out: TextWriter, value: Value): void {
  if (value === null) {
    out.byte(NULL);
  } else if (typeof value === "number" && !Number.isNaN(value)) {
    const at = out.byte(DOUBLE).extend(8);
    out.view.setFloat64(at, value + 0);
  } else if (isParts(value)) {
    out.byte(OPEN);
    for (let i = 0; i < value.length; i++) writeIdentity(out, value[i]);
    out.byte(CLOSE);
  } else {
    out.text(typeof value === "string" ? value : `${identityKey(value)}`).byte(END_OF_TEXT);
  }
}

/** Numbers texts or nested values. It keeps their bytes, and so needs no string for a text that has been written. */
export class ByteNumbers extends HashTable {
  constructor(
    readonly write: Write<[never]>,
    account: Account,
    expected: number,
  ) {
    super(0, account, expected);
  }

  /** The number of the bytes, or -1. */
  lookUpWritten(bytes: TextWriter, adds: boolean): number {
    this.enqueue(0, bytes);
    return this.lookUpOne(adds);
  }

  /** A key is the number of bytes and then those, filled up with zeros. */
  enqueue(position: number, { view, length }: TextWriter): void {
    const count = (length + 3) >> 2;
    const at = this.extendQueue(position, (count + 2) & ~1);
    const { words } = this;
    view.setInt32(length, 0);
    words[at + (count | 1)] = 0;
    words[at] = length;
    for (let i = 0; i < count; i++) words[at + 1 + i] = view.getInt32(4 * i, true);
  }

  numberRows(column: Column, rows: Int32Array, adds: boolean, numbers: Int32Array): void {
    for (let first = 0, i = 0; i < rows.length; first = i) {
      for (let bytes = 0; i < rows.length && bytes < MOST_QUEUED_BYTES; i++) {
        const value = rows[i] < 0 ? null : valueAt(column, rows[i]);
        (value === null ? writeIdentity : this.write)(writer.start(), value as never);
        this.enqueue(i - first, writer);
        bytes += writer.length;
      }
      this.lookUpQueued(i - first, adds, numbers.subarray(first));
    }
  }
}
