import fc from "fast-check";
import { expect, test } from "vitest";
import { PackedTexts } from "../../catalog/packed-texts.ts";
import { compareText } from "../../types/order.ts";
import { Abbreviations } from "./abbreviations.ts";

const keysOf = (texts) => {
  const abbreviations = Abbreviations.of(new PackedTexts().add(texts).close());
  return texts.map((_, i) => abbreviations.at(i));
};

test("a lesser text never has a greater key, even with characters that the sample missed", () => {
  const text = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 70, size: "medium" });
  const [usual, rare] = [text("bd"), text(["\0", "a", "b", "c", "d", "e", "\x7f", "é", "\uffff", "😀"])];
  const keepsOrder = (common, others) => {
    const texts = [...Array.from({ length: 9000 }, (_, i) => common[i % common.length]), ...others].sort(compareText);
    const keys = keysOf(texts);
    expect(keys.findIndex((key, i) => key < keys[i - 1])).toBe(-1);
  };
  fc.assert(fc.property(fc.array(usual, { minLength: 1 }), fc.array(rare), keepsOrder), { numRuns: 60 });
});

test("keys tell texts apart beyond a start that has a few spellings", () => {
  const urls = Array.from(
    { length: 900 },
    (_, i) => `http${i % 7 ? "s" : ""}://${i % 4 ? "www." : ""}site${i % 9}.com`,
  );
  expect(new Set(keysOf(urls)).size).toBe(new Set(urls).size);
});
