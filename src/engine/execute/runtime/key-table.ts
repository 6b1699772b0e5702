import { HashTable } from "./hash-table.ts";
import type { Account } from "./memory.ts";

/** For keys of a fixed number of 32-bit words. Two are passed as arguments, and any others are first written to `rest`. */
export class KeyTable extends HashTable {
  readonly rest: Int32Array;

  constructor(width: number, account: Account, expected = 0) {
    super(2 * Math.ceil(Math.max(1, width) / 2), account, expected);
    this.rest = new Int32Array(this.width - 2);
  }

  /** The key's number, or -1. */
  lookUpWords(a: number, b: number, adds: boolean): number {
    this.enqueue(0, a, b);
    return this.lookUpOne(adds);
  }

  enqueue(position: number, a: number, b: number): void {
    const { width } = this;
    const at = this.extendQueue(position, width);
    const { words } = this;
    words[at] = a;
    words[at + 1] = b;
    for (let i = 2; i < width; i++) words[at + i] = this.rest[i - 2];
  }
}
