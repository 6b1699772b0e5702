import type { TableContents } from "../data/contents.ts";
import { readTable, refuseOversizedFile } from "../data/import.ts";
import type { LoadControl } from "../data/progress.ts";
import { DEFAULT_SCHEMA } from "../engine/catalog/catalog.ts";
import { columnOf } from "../engine/catalog/column-builder.ts";
import type { Table } from "../engine/catalog/table.ts";
import { TableData } from "../engine/catalog/table-data.ts";
import { SqlError } from "../engine/types/errors.ts";
import type { SqlType } from "../engine/types/sql-type.ts";
import { resolveTypeName } from "../engine/types/type-names.ts";
import type { FileTable } from "../share/scenario.ts";
import { type FileSource, findStoredFile } from "../share/stored-files.ts";

/** By file id. An entry lasts while a catalog or the import dialog holds its rows. */
const loaded = new Map<string, WeakRef<TableData> & { columns: Table["columns"] }>();
const previewed: TableContents[] = [];

async function read({ id, fileName, bytes, options }: FileSource, control: LoadControl): Promise<TableContents> {
  refuseOversizedFile(fileName, bytes.size);
  const contents = await readTable(new Uint8Array(await bytes.arrayBuffer()), fileName, { ...options, ...control });
  loaded.set(id, Object.assign(new WeakRef(contents.data), { columns: contents.columns }));
  return contents;
}

/** Keeps the rows at hand for the import that is likely to follow. */
export async function readForImport(source: FileSource, control: LoadControl): Promise<TableContents> {
  previewed.length = 0;
  previewed.push(await read(source, control));
  return previewed[0];
}

async function storedContents(id: string, table: string, control: LoadControl): Promise<TableContents> {
  const entry = loaded.get(id);
  const data = entry?.deref();
  if (entry && data) return { columns: entry.columns, data };
  const stored = await findStoredFile(table);
  if (stored?.id === id) return read(stored, control);
  throw new SqlError("catalog", `The file behind "${table}" was removed or replaced in another tab. Reload this page.`);
}

/** A type from a link or a warehouse. One that we lack can still be planned with. */
function typeNamed(written: string): SqlType {
  const [, name = "", modifiers] = /^([\w ]+?)\s*(?:\(([\d, ]+)\))?$/.exec(written.trim()) ?? [];
  return resolveTypeName(name, modifiers?.split(",").map(Number)) ?? { kind: "opaque", name: written };
}

function withoutRows(file: FileTable): TableContents & Pick<Table, "assumed"> {
  const columns = file.columns.map(({ name, type }) => ({ name, type: typeNamed(type) }));
  const empty = columns.map(({ type }) => columnOf(type, []));
  return { columns, data: new TableData(empty, 0), assumed: { rows: file.rowCount } };
}

export async function fileTables(
  files: readonly FileTable[],
  announce: (what: string, fraction: number) => void,
): Promise<Table[]> {
  const tables: Table[] = [];
  for (const file of files) {
    const { id, schema = DEFAULT_SCHEMA, table: name } = file;
    const onProgress = (fraction: number): void => announce(name, fraction);
    tables.push({
      schema,
      name,
      ...(id === undefined ? withoutRows(file) : await storedContents(id, name, { onProgress })),
    });
  }
  return tables;
}
