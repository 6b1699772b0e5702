import { expect, test } from "vitest";
import { BIGINT, BOOLEAN, DOUBLE, INTEGER, VARCHAR } from "../types/sql-type.ts";
import { valueAt } from "./column.ts";
import { columnOf, dictionaryColumn, encodeColumn } from "./column-builder.ts";
import { concatenate, gather } from "./column-ops.ts";
import { statisticsOf } from "./statistics.ts";
import { TableData } from "./table-data.ts";

const contents = (column) => Array.from({ length: column.length }, (_, row) => valueAt(column, row));

test.each([
  [[0, 255], Uint8Array],
  [[0, 256], Uint16Array],
  [[-1, 2 ** 31 - 1], Int32Array],
  [[0, 2 ** 31], Float64Array],
  [[0, 2n ** 53n], Array],
])("the values %s are stored in the narrowest array that holds them", (values, kind) => {
  const column = encodeColumn(BIGINT, [...values, null]);
  expect(column.values).toBeInstanceOf(kind);
  expect(contents(column)).toEqual([...values, null]);
});

test("a dictionary that lists a text twice gives it one code", () => {
  const column = dictionaryColumn(["a", "b", "a"], Uint8Array.of(2, 1, 0));
  expect([...column.values]).toEqual([0, 1, 0]);
  expect(contents(column)).toEqual(["a", "b", "a"]);
});

test("only a column without NULLs or repeats is unique", () => {
  const layouts = [
    [1, 2, 3],
    [1, 2, 2],
    [1, 3, 2, 3],
    [1, 2, null],
  ].map((values) => encodeColumn(INTEGER, values).layout);
  expect(layouts.map(({ sorted, unique }) => [sorted, unique])).toEqual([
    [true, true],
    [true, false],
    [false, false],
    [false, false],
  ]);
});

test("gathering the row -1 gives NULL", () => {
  expect(contents(gather(columnOf(BOOLEAN, [true, false]), Int32Array.of(1, -1, 0)))).toEqual([false, null, true]);
});

test("columns in different encodings concatenate", () => {
  const texts = [
    encodeColumn(VARCHAR, Array(9).fill("x")),
    columnOf(VARCHAR, ["y", null]),
    encodeColumn(VARCHAR, [null]),
  ];
  expect(contents(concatenate(VARCHAR, texts))).toEqual([...Array(9).fill("x"), "y", null, null]);
  const numbers = [encodeColumn(BIGINT, [1]), encodeColumn(BIGINT, [-70000, null]), columnOf(BIGINT, [2n ** 60n])];
  expect(contents(concatenate(BIGINT, numbers))).toEqual([1, -70000, null, 2n ** 60n]);
});

test("statistics count distinct values and leave NaN out of the range", () => {
  expect(statisticsOf(encodeColumn(INTEGER, [5, 7, 5, null]))).toMatchObject({
    distinct: 2,
    nullCount: 1,
    min: 5,
    max: 7,
  });
  expect(statisticsOf(encodeColumn(DOUBLE, [1.5, Number.NaN, -2, 1.5]))).toMatchObject({
    distinct: 3,
    min: -2,
    max: 1.5,
  });
});

test("appending to a table leaves the earlier snapshot as it was", () => {
  const before = new TableData([columnOf(INTEGER, [1])], 1);
  const after = before.append([columnOf(INTEGER, [2])], 1).append([columnOf(INTEGER, [null])], 1);
  expect(contents(after.column(0))).toEqual([1, 2, null]);
  expect(contents(before.column(0))).toEqual([1]);
});
