import { expect, test } from "vitest";
import { INTERVAL } from "../../engine/types/sql-type.ts";
import { ColumnSink } from "./column-sink.ts";

test("a column of intervals that are all NULL still holds intervals", () => {
  const sink = new ColumnSink(INTERVAL, 2);
  sink.add({ values: [], present: [0, 0], rowCount: 2 });
  const none = { months: 0, days: 0, micros: 0 };
  expect(sink.finish()).toMatchObject({ values: [none, none], nulls: Uint8Array.of(1, 1) });
});
