import { ZONE_ROWS } from "../../catalog/column.ts";
import { HashTable } from "./hash-table.ts";
import type { Account } from "./memory.ts";

const [QUEUED_ROWS, FOUND] = [new Int32Array(ZONE_ROWS), new Int32Array(ZONE_ROWS)];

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

  /** Adds the keys whose words are in these arrays, and writes their numbers. A key with a negative word gets -1. */
  addAll([first, second, ...others]: readonly Int32Array[], numbers: Int32Array): void {
    for (let row = 0; row < numbers.length; ) {
      let count = 0;
      for (; row < numbers.length && count < ZONE_ROWS; row++) {
        const b = second ? second[row] : 0;
        let signs = first[row] | b;
        for (let i = 0; i < others.length; i++) {
          this.rest[i] = others[i][row];
          signs |= others[i][row];
        }
        if (signs < 0) {
          numbers[row] = -1;
        } else {
          QUEUED_ROWS[count] = row;
          this.enqueue(count++, first[row], b);
        }
      }
      this.lookUpQueued(count, true, FOUND);
      for (let i = 0; i < count; i++) numbers[QUEUED_ROWS[i]] = FOUND[i];
    }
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
