import { ZONE_ROWS } from "../../catalog/column.ts";
import { assemble } from "../wasm/assembler.ts";
import { type HashLoop, hashLoop } from "../wasm/hash-loop.ts";
import type { Account } from "./memory.ts";
import { memoryOf, wasmScratch } from "./scratch.ts";

const KEYS_BEFORE_BELIEVING = 1 << 11;
const MOST_BELIEVED_KEYS = 1 << 21;
/** Up to here a table is kept a quarter full rather than half, since a collision is a mispredicted branch. */
const MOST_CACHED_KEYS = 1 << 19;

/** Beyond this, a wrong forecast could run into the memory limit. */
const MOST_FORECAST_WORDS = 1 << 23;

const loops = new WeakMap<WebAssembly.Memory, HashLoop[]>();

function loopFor(memory: WebAssembly.Memory, width: number): HashLoop {
  const byWidth = loops.get(memory) ?? [];
  loops.set(memory, byWidth);
  byWidth[width] ??= assemble(hashLoop(4 * width), memory);
  return byWidth[width];
}

/** How many keys a table has room for, and the bits of its slots' numbers. */
function sizesFor(keys: number): [number, number] {
  const bits = 32 - Math.clz32(Math.max(4, keys - 1));
  return [2 ** bits, bits + (keys <= MOST_CACHED_KEYS ? 2 : 1)];
}

/**
 * Numbers distinct keys from 0 in order of arrival. It is one array, laid out for `hashLoop`: the slots, where the keys
 * start if their size varies, the keys, and a queue of those that are about to be looked up.
 */
export abstract class HashTable {
  count = 0;
  protected words: Int32Array = new Int32Array(0);
  #loop: HashLoop | undefined;
  /** The array's address, which is slow to ask for. */
  #address = 0;
  /** There are 2 ** bits slots, for so many keys. */
  #bits = 0;
  #capacity = 0;
  /** Where the keys start, where the queue does, and where it ends. */
  #keys = 0;
  #queue = 0;
  #end = 0;

  constructor(
    /** The words of a key, an even number; or 0 if that varies. */
    readonly width: number,
    readonly account: Account,
    /** The estimated number of keys. It is trusted only once the table has some thousands. */
    readonly expected: number,
  ) {}

  /** Writes the numbers of the keys that have been queued, or -1 for those that the table lacks. */
  lookUpQueued(count: number, adds: boolean, numbers: Int32Array): void {
    if (count === 0) return;
    const found = this.#run(count, adds);
    numbers.set(this.words.subarray(found, found + count));
  }

  /** Makes room for a key at the next position of the queue, and returns where its words go. */
  protected extendQueue(position: number, width: number): number {
    if (position === 0) this.#end = this.#queue;
    if (this.#end + width > this.words.length) this.#grow(position + 1, width, false);
    this.#end += width;
    return this.#end - width;
  }

  /** The number of the only key in the queue, or -1. */
  protected lookUpOne(adds: boolean): number {
    const found = this.#run(1, adds);
    return this.words[found];
  }

  /** Returns where the numbers are: after the queue. */
  #run(count: number, adds: boolean): number {
    if (this.#end + count > this.words.length || (adds && this.count + count > this.#capacity))
      this.#grow(count, count, adds);
    this.#lookUp(this.#queue, count, this.#end, adds);
    this.#queue = this.#endOfKeys();
    return this.#end;
  }

  #endOfKeys(): number {
    return this.#keys + (this.width > 0 ? this.count * this.width : this.words[(1 << this.#bits) + this.count] >>> 2);
  }

  #lookUp(first: number, count: number, numbers: number, adds: boolean): void {
    const address = this.#address;
    const bits = this.#bits;
    const loop = this.#loop as HashLoop;
    this.count = loop(
      address + 4 * first,
      count,
      address + 4 * numbers,
      +adds,
      this.count,
      address,
      bits,
      address + 4 * this.#keys,
      address + (4 << bits),
    );
  }

  /** Makes room for more words after a queue of so many keys, and if they are to be added, for that too. */
  #grow(queued: number, more: number, adds: boolean): void {
    const needed = this.count + (adds ? queued : 0);
    const isFull = needed > this.#capacity || this.#capacity === 0;
    const [capacity, bits] = isFull ? sizesFor(this.#keysWanted(needed)) : [this.#capacity, this.#bits];
    const keys = 2 ** bits + (this.width > 0 ? 0 : capacity + 2);
    const held = this.words.subarray(this.#keys, this.#end);
    const length = keys + this.#wordsWanted(held.length + more, capacity, this.count + queued);
    this.account(4 * (length - this.words.length));
    const words = wasmScratch(length, 2 ** bits + 1);
    const keepsSlots = bits === this.#bits;
    if (keepsSlots) words.set(this.words.subarray(0, this.#keys));
    words.set(held, keys);
    this.#queue += keys - this.#keys;
    this.#end += keys - this.#keys;
    [this.words, this.#keys, this.#capacity, this.#bits] = [words, keys, capacity, bits];
    this.#address = words.byteOffset;
    this.#loop = loopFor(memoryOf(words), this.width);
    if (!keepsSlots) this.#rehash();
  }

  #keysWanted(needed: number): number {
    const believed = Math.min(
      this.expected,
      this.count < KEYS_BEFORE_BELIEVING ? KEYS_BEFORE_BELIEVING : MOST_BELIEVED_KEYS,
    );
    return believed >= needed ? believed : needed * (needed < 1 << 16 ? 2 : 1);
  }

  /** Enough for a full table, if its keys are like those so far, and for a queue with its numbers. */
  #wordsWanted(needed: number, capacity: number, keys: number): number {
    const forecast = Math.ceil(
      needed * Math.min(needed < MOST_FORECAST_WORDS ? 8 : 1.5, Math.max(1.5, (1.1 * capacity) / keys)),
    );
    const forKeys = Math.max(capacity * this.width || forecast, needed + Math.min(needed, 1 << 16));
    return forKeys + Math.min(capacity, ZONE_ROWS) * (this.width + 1);
  }

  /** Adds the keys again where they lie. */
  #rehash(): void {
    const { count } = this;
    this.count = 0;
    while (this.count < count)
      this.#lookUp(this.#endOfKeys(), Math.min(ZONE_ROWS, count - this.count), this.#end, true);
  }
}
