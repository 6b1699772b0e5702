import { valueAt } from "../../engine/catalog/column.ts";
import { formatterFor } from "../../engine/types/format.ts";
import { typeName } from "../../engine/types/sql-type.ts";
import type { TableContents } from "../contents.ts";
import { readTable } from "../import.ts";
import type { ImportOptions } from "../import-options.ts";

/** A table's columns as "name TYPE", each with its values as text. */
export function textOf({ columns, data }: TableContents): Record<string, (string | null)[]> {
  return Object.fromEntries(
    columns.map(({ name, type }, position) => {
      const values = Array.from({ length: data.rowCount }, (_, row) => valueAt(data.column(position), row));
      return [`${name} ${typeName(type)}`, values.map((value) => (value === null ? null : formatterFor(type)(value)))];
    }),
  );
}

export async function importText(
  text: string,
  fileName: string,
  options?: ImportOptions,
): Promise<ReturnType<typeof textOf>> {
  return textOf(await readTable(new TextEncoder().encode(text), fileName, options));
}
