import fc from "fast-check";
import { expect, test } from "vitest";
import { DOUBLE, HUGEINT, INTERVAL, listOf, VARCHAR } from "../../types/sql-type.ts";
import { writer } from "../../types/text-writer.ts";
import { bitmapOf, RankedBitmap } from "./bitmap.ts";
import { KeyTable } from "./key-table.ts";
import { valueNumbersFor } from "./value-numbers.ts";

const free = () => {};

test("keys keep their numbers while the table grows, and differ by their last word", () => {
  const table = new KeyTable(3, free);
  const each = (adds) =>
    Array.from({ length: 5000 }, (_, i) => {
      table.rest[0] = i % 50;
      return table.lookUpWords(-7, Math.floor(i / 50) << 20, adds);
    });
  const numbers = [...Array(5000).keys()];
  expect(each(true)).toEqual(numbers);
  expect(each(false)).toEqual(numbers);
  expect(table.lookUpWords(8, 0, false)).toBe(-1);
});

test("a ranked bitmap numbers its codes in order", () => {
  const bitmap = new RankedBitmap(bitmapOf(Int32Array.of(64, 31, -1, 0, 32, 31), 65), free);
  expect([0, 1, 31, 32, 63, 64].map((code) => bitmap.find(code))).toEqual([0, -1, 1, 2, -1, 3]);
});

test("values that SQL finds equal get one number", () => {
  const numbered = (type, values) => {
    const numbers = valueNumbersFor(type, free);
    const found = new Int32Array(values.length);
    numbers.numberRows({ type, values }, Int32Array.from(values.keys()), true, found);
    return [...found];
  };
  expect(numbered(DOUBLE, [0, -0, Number.NaN, Number.NaN, 0.5])).toEqual([0, 0, 1, 1, 2]);
  const wholes = [0, -0, -1, 2 ** 32 - 1, 2n ** 60n, 2n ** 60n, -(2n ** 60n), 2n ** 64n, 2n ** 64n, 2n ** 64n - 1n];
  expect(numbered(HUGEINT, wholes)).toEqual([0, 0, 1, 2, 3, 3, 4, 5, 5, 6]);
  const months = [
    { months: 1, days: 0, micros: 0 },
    { months: 0, days: 30, micros: 0 },
  ];
  expect(numbered(INTERVAL, months)).toEqual([0, 0]);
  expect(numbered(listOf(DOUBLE), [[0], [-0], [Number.NaN], [-Number.NaN], [null], []])).toEqual([0, 0, 1, 1, 2, 3]);
  const lists = [[["a", ""]], [["a"], [""]], [["", "a"]], [["a"], []], [["a", null]], [["a", ""]]];
  expect(numbered(listOf(listOf(VARCHAR)), lists)).toEqual([0, 1, 2, 3, 4, 0]);
});

test("texts of any length are numbered as a Map would, one at a time or in batches", () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom("\0", "a", "é"), maxLength: 12 }), {
    maxLength: 600,
    size: "max",
  });
  const agrees = (batches, expected) => {
    const [numbers, model] = [valueNumbersFor(VARCHAR, free, expected), new Map()];
    for (const [batch, adds, isBatched] of batches) {
      const found = new Int32Array(batch.length);
      if (isBatched) numbers.numberRows({ type: VARCHAR, values: batch }, Int32Array.from(batch.keys()), adds, found);
      else found.set(batch.map((text) => numbers.lookUpWritten(writer.start().text(text), adds)));
      for (const text of batch) if (adds && !model.has(text)) model.set(text, model.size);
      expect([...found]).toEqual(batch.map((text) => model.get(text) ?? -1));
    }
  };
  fc.assert(
    fc.property(fc.array(fc.tuple(texts, fc.boolean(), fc.boolean()), { maxLength: 20 }), fc.nat(9000), agrees),
  );
});
