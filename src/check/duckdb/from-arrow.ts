import { type Batch, type Column, Type } from "@uwdata/flechette";
import { toExact, type Value } from "../../engine/types/value.ts";

export function arrowValues(column: Column<unknown>): Value[] {
  const values: Value[] = [];
  for (const batch of column.data) {
    const read = readerOf(batch);
    for (let row = 0; row < batch.length; row++) values.push(batch.nullCount && !batch.isValid(row) ? null : read(row));
  }
  return values;
}

/** Dates and intervals are read from their buffers, because flechette turns them into milliseconds and doubles. */
function readerOf(batch: Batch<unknown>): (row: number) => Value {
  const { typeId } = batch.type;
  if (typeId === Type.Date) return (row) => batch.values[row] as number;
  if (typeId === Type.Interval) {
    const view = new DataView(batch.values.buffer, batch.values.byteOffset);
    return (row) => ({
      months: view.getInt32(row * 16, true),
      days: view.getInt32(row * 16 + 4, true),
      micros: toExact(view.getBigInt64(row * 16 + 8, true) / 1000n),
    });
  }
  return (row) => {
    const value = batch.at(row);
    return typeof value === "bigint" ? toExact(value) : (value as Value);
  };
}
