/**
 * MD5, by RFC 1321. It makes most surrogate keys, so it runs on every row of a table. For a short text, the libraries
 * take three to six times as long, in WebAssembly too, and most of that goes on starting and finishing.
 */

import type { TextWriter } from "../../types/text-writer.ts";

const BLOCK_BYTES = 64;
const INITIAL = Int32Array.of(0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476);

/** For each round: how it mixes three words, which word of the block each step takes, and the rotations. */
const ROUNDS = [
  { mix: "d ^ (b & (c ^ d))", first: 0, stride: 1, rotations: [7, 12, 17, 22] },
  { mix: "(b & d) | (c & ~d)", first: 1, stride: 5, rotations: [5, 9, 14, 20] },
  { mix: "b ^ (c ^ d)", first: 5, stride: 3, rotations: [4, 11, 16, 23] },
  { mix: "c ^ (b | ~d)", first: 0, stride: 7, rotations: [6, 10, 15, 21] },
];

function stepCode(step: number): string {
  const { mix, first, stride, rotations } = ROUNDS[step >> 4];
  const word = `view.getInt32(at + ${4 * ((first + stride * step) % 16)} | 0, true)`;
  const sine = (Math.abs(Math.sin(step + 1)) * 2 ** 32) | 0;
  const bits = rotations[step % 4];
  return `sum = (a + ${word} + ${sine} | 0) + (${mix}) | 0;
    a = d; d = c; c = b; b = b + (sum << ${bits} | sum >>> ${32 - bits}) | 0;`;
}

/** The 64 steps are written out, so that their constants are part of the machine code. */
const compress = new Function(
  "state",
  "view",
  "at",
  `let a = state[0], b = state[1], c = state[2], d = state[3], sum = 0;
   ${Array.from({ length: 64 }, (_, step) => stepCode(step)).join("\n")}
   state[0] += a; state[1] += b; state[2] += c; state[3] += d;`,
) as (state: Int32Array, view: DataView, at: number) => void;

const state = new Int32Array(4);

/** Replaces the bytes from a position on with their digest. */
export function md5(out: TextWriter, from: number): void {
  const count = out.length - from;
  const padding = out.extend(BLOCK_BYTES + 8 - ((count + 8) % BLOCK_BYTES));
  const { view, length } = out;
  view.setUint8(padding, 0x80);
  for (let at = padding + 1; at < length - 8; at += 4) view.setInt32(at, 0);
  view.setInt32(length - 8, count << 3, true);
  view.setInt32(length - 4, count >>> 29, true);
  for (let i = 0; i < 4; i++) state[i] = INITIAL[i];
  for (let at = from; at < length; at += BLOCK_BYTES) compress(state, view, at);
  for (let i = 0; i < 4; i++) view.setInt32(from + 4 * i, state[i], true);
  out.length = from + 16;
}
