/** The loop of a hash table with linear probing. V8 runs it two to three times as fast as the same in JavaScript. */

import { SEED } from "../../catalog/dictionary.ts";
import {
  assign,
  type Definition,
  doWhile,
  I32,
  I64,
  i32,
  i64,
  increase,
  leaveIf,
  locals,
  repeat,
  type Wasm,
  when,
} from "./assembler.ts";

/**
 * Looks up `keyCount` keys, at least one, that lie in a row from `key`, and writes their numbers, or -1, from `numbers`.
 * Returns how many keys the table has then, where it had `count`. All addresses are in bytes.
 *
 * There are 2 ** `bits` slots. A slot is one word, so that a million of them stay in the cache: a key's number plus one,
 * and above it as much more of its hash as fits. The table's keys lie in a row from `keys`, before those that are sought.
 * For keys of varying size, `starts` lists where each begins, counted from `keys`, and last where they end.
 */
export type HashLoop = (
  key: number,
  keyCount: number,
  numbers: number,
  adds: number,
  count: number,
  slots: number,
  bits: number,
  keys: number,
  starts: number,
) => number;

const [key, keyCount, numbers, adds, count, slots, bits, keys, starts, ...variables] = locals;
const [mask, tag, at, slot, number, own, size, offset, long] = variables;

const [ZERO, ONE, TWO, FOUR, EIGHT] = [0, 1, 2, 4, 8].map(i32.const);
const GOLDEN_RATIO = i64.const(0x9e3779b97f4a7c15n);
const HALF = i64.const(32n);

/** A key is a whole number of 8 bytes. Without a `fixedSize`, its first word says how many of its other bytes count. */
export function hashLoop(fixedSize?: number): Definition {
  const sizeOfKey = fixedSize
    ? i32.const(fixedSize)
    : i32.and(i32.add(i32.load(0, key), i32.const(4 + 7)), i32.const(-8));
  const startAt = i32.add(starts, i32.shl(number, TWO));
  const findOwn = assign(own, i32.add(keys, fixedSize ? i32.mul(number, size) : i32.load(0, startAt)));
  const slotAt = i32.add(slots, i32.shl(at, TWO));
  /** The step is given the means to reach the same 8 bytes of any key. */
  const eachLong = (step: (within: (address: Wasm) => [number, Wasm]) => Wasm[]): Wasm[] =>
    fixedSize
      ? Array.from({ length: fixedSize / 8 }, (_, i) => step((address) => [8 * i, address])).flat()
      : [
          assign(offset, ZERO),
          doWhile(
            [...step((address) => [0, i32.add(address, offset)]), increase(offset, EIGHT)],
            i32.ltUnsigned(offset, size),
          ),
        ];

  // The high bits of a product are the best mixed.
  const hash = [
    assign(long, i64.const(BigInt(SEED))),
    ...eachLong((within) => [
      assign(long, i64.xor(long, i64.load(...within(key)))),
      assign(long, i64.mul(i64.xor(long, i64.shr(long, HALF)), GOLDEN_RATIO)),
    ]),
    assign(tag, i32.fromLong(i64.shr(long, HALF))),
    assign(at, i32.shr(tag, i32.sub(i32.const(32), bits))),
    assign(tag, i32.shl(tag, bits)),
  ];
  const leaveIfSame = [
    findOwn,
    assign(long, i64.const(0n)),
    ...eachLong((within) => [assign(long, i64.or(long, i64.xor(i64.load(...within(key)), i64.load(...within(own)))))]),
    leaveIf(i64.isZero(long), 1),
  ];
  const add = [
    assign(number, count),
    increase(count, ONE),
    i32.store(0, slotAt, i32.or(tag, count)),
    findOwn,
    ...eachLong((within) => [i64.store(...within(own), i64.load(...within(key)))]),
    fixedSize ? [] : i32.store(4, startAt, i32.add(i32.load(0, startAt), size)),
  ];
  const probe = repeat([
    assign(slot, i32.load(0, slotAt)),
    when(i32.isZero(slot), [assign(number, i32.const(-1)), when(adds, add), leaveIf(ONE, 1)]),
    assign(number, i32.sub(i32.xor(slot, tag), ONE)),
    when(i32.ltUnsigned(number, mask), leaveIfSame),
    assign(at, i32.and(i32.add(at, ONE), mask)),
  ]);
  const round = [
    assign(size, sizeOfKey),
    ...hash,
    probe,
    i32.store(0, numbers, number),
    increase(numbers, FOUR),
    increase(key, size),
    assign(keyCount, i32.sub(keyCount, ONE)),
  ];
  return {
    parameters: Array.from({ length: 9 }, () => I32),
    variables: [...Array.from({ length: 8 }, () => I32), I64],
    body: [assign(mask, i32.sub(i32.shl(ONE, bits), ONE)), doWhile(round, keyCount), count],
  };
}
