import { type TextWriter, writer } from "../../types/text-writer.ts";
import { HashTable } from "./hash-table.ts";
import type { Account } from "./memory.ts";
import type { ValueNumbers } from "./value-numbers.ts";

/** Numbers distinct texts. It keeps their bytes, so that it makes no string. */
export class TextNumbers extends HashTable implements ValueNumbers {
  constructor(account: Account, expected: number) {
    super(0, account, expected);
  }

  find(text: string): number {
    return this.findWritten(writer.start().text(text));
  }

  add(text: string): number {
    return this.addWritten(writer.start().text(text));
  }

  findWritten(text: TextWriter): number {
    this.enqueue(0, text);
    return this.lookUpOne(false);
  }

  addWritten(text: TextWriter): number {
    this.enqueue(0, text);
    return this.lookUpOne(true);
  }

  /** A key is the text's length and its bytes, filled up with zeros. */
  enqueue(position: number, { view, length }: TextWriter): void {
    const count = (length + 3) >> 2;
    const at = this.extendQueue(position, (count + 2) & ~1);
    const { words } = this;
    view.setInt32(length, 0);
    words[at + (count | 1)] = 0;
    words[at] = length;
    for (let i = 0; i < count; i++) words[at + 1 + i] = view.getInt32(4 * i, true);
  }
}
