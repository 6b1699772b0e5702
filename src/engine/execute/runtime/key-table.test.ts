import { expect, test } from "vitest";
import { DOUBLE, HUGEINT, INTERVAL } from "../../types/sql-type.ts";
import { bitmapOf, RankedBitmap } from "./bitmap.ts";
import { KeyTable } from "./key-table.ts";
import { valueNumbersFor } from "./value-numbers.ts";

const free = () => {};

test("keys keep their numbers while the table grows, and differ by their last word", () => {
  const table = new KeyTable(3, free);
  const each = (method) =>
    Array.from({ length: 5000 }, (_, i) => {
      table.rest[0] = i % 50;
      return table[method](-7, Math.floor(i / 50) << 20);
    });
  const numbers = [...Array(5000).keys()];
  expect(each("add")).toEqual(numbers);
  expect(each("find")).toEqual(numbers);
  expect(table.find(8, 0)).toBe(-1);
});

test("a ranked bitmap numbers its codes in order", () => {
  const bitmap = new RankedBitmap(bitmapOf(Int32Array.of(64, 31, -1, 0, 32, 31), 65), free);
  expect([0, 1, 31, 32, 63, 64].map((code) => bitmap.find(code))).toEqual([0, -1, 1, 2, -1, 3]);
});

test("values that SQL finds equal get one number", () => {
  const numbered = (type, values) => {
    const numbers = valueNumbersFor(type, free);
    return values.map((value) => numbers.add(value));
  };
  expect(numbered(DOUBLE, [0, -0, Number.NaN, Number.NaN, 0.5])).toEqual([0, 0, 1, 1, 2]);
  const wholes = [0, -0, -1, 2 ** 32 - 1, 2n ** 60n, 2n ** 60n, -(2n ** 60n), 2n ** 64n, 2n ** 64n, 2n ** 64n - 1n];
  expect(numbered(HUGEINT, wholes)).toEqual([0, 0, 1, 2, 3, 3, 4, 5, 5, 6]);
  const months = [
    { months: 1, days: 0, micros: 0 },
    { months: 0, days: 30, micros: 0 },
  ];
  expect(numbered(INTERVAL, months)).toEqual([0, 0]);
});
