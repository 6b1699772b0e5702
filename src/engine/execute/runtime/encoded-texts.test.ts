import { expect, test } from "vitest";
import { PackedTexts } from "../../catalog/packed-texts.ts";
import { writer } from "../../types/text-writer.ts";
import { EncodedTexts } from "./encoded-texts.ts";

function packed(count, textOf) {
  return new PackedTexts().add(Array.from({ length: count }, (_, i) => textOf(i))).close();
}

function read(encoded, position) {
  return encoded.write(writer.start(), position) ? writer.finish() : undefined;
}

test("bytes that the ring has overwritten are never read", () => {
  const texts = packed(2000, (i) => `é😀${i}`);
  const early = new EncodedTexts(texts);
  expect([read(early, 1999), read(early, 7)]).toEqual(["é😀1999", "é😀7"]);
  const filler = Array(1024).fill("x".repeat(250));
  for (let i = 0; i < 600; i++) read(new EncodedTexts(new PackedTexts().add(filler)), 0);
  expect(read(early, 7)).toBeUndefined();
  expect(read(new EncodedTexts(texts), 7)).toBe("é😀7");
});

test("a block with half of a surrogate pair is left to each row's own call", () => {
  expect(read(new EncodedTexts(packed(2, (i) => ["\ud83d", "a"][i])), 1)).toBeUndefined();
});
