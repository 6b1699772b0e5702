import type { Column } from "../../catalog/column.ts";
import { workingColumn } from "../../catalog/column-builder.ts";
import { bytesOfObjects } from "../../catalog/column-ops.ts";
import { placeholderFor } from "../../types/kinds.ts";
import type { SqlType } from "../../types/sql-type.ts";
import type { Value } from "../../types/value.ts";
import type { Account } from "./memory.ts";
import { scratch } from "./scratch.ts";

const FEW_ROWS = 16;

/** Makes a column of a known length, in a typed array for as long as its values are numbers. */
export class ColumnWriter {
  readonly #numbers: Float64Array;
  readonly #nulls: Uint8Array;
  #objects: Value[] | undefined;

  constructor(
    readonly type: SqlType,
    length: number,
    readonly account: Account,
  ) {
    account(9 * length);
    this.#numbers = scratch(Float64Array, length);
    this.#nulls = scratch(Uint8Array, length);
    if (typeof placeholderFor(type) !== "number") this.#objects = new Array(length).fill(placeholderFor(type));
  }

  set(row: number, value: Value): void {
    if (value === null) {
      this.#nulls[row] = 1;
    } else if (typeof value === "number" && !this.#objects) {
      this.#numbers[row] = value;
    } else {
      this.#objects ??= Array.from(this.#numbers);
      this.#objects[row] = value;
      this.account(bytesOfObjects(this.#objects, row, row + 1));
    }
  }

  fill(from: number, to: number, value: Value): void {
    if (typeof value === "number" && !this.#objects && to - from > FEW_ROWS) this.#numbers.fill(value, from, to);
    else for (let row = from; row < to; row++) this.set(row, value);
  }

  column(): Column {
    return workingColumn(this.type, this.#objects ?? this.#numbers, this.#nulls);
  }
}
