import type { TableContents } from "../data/contents.ts";
import { readTable, refuseOversizedFile } from "../data/import.ts";
import type { LoadControl } from "../data/progress.ts";
import { DEFAULT_SCHEMA } from "../engine/catalog/catalog.ts";
import { columnOf } from "../engine/catalog/column-builder.ts";
import type { Table } from "../engine/catalog/table.ts";
import { TableData } from "../engine/catalog/table-data.ts";
import { attempt, SqlError } from "../engine/types/errors.ts";
import type { SqlType } from "../engine/types/sql-type.ts";
import { resolveTypeName } from "../engine/types/type-names.ts";
import type { FileTable } from "../share/scenario.ts";
import { type FileSource, findStoredFile } from "../share/stored-files.ts";

/** The rows of the files that have been read, by id. */
const loaded = new Map<string, Promise<TableContents>>();
let previewed: { id: string; contents: TableContents } | undefined;

async function read({ fileName, bytes, options }: FileSource, control: LoadControl): Promise<TableContents> {
  refuseOversizedFile(fileName, bytes.size);
  return readTable(new Uint8Array(await bytes.arrayBuffer()), fileName, { ...options, ...control });
}

/** Keeps the rows at hand for the import that is likely to follow. */
export async function readForImport(source: FileSource, control: LoadControl): Promise<TableContents> {
  previewed = { id: source.id, contents: await read(source, control) };
  return previewed.contents;
}

async function readStored(id: string, table: string, control: LoadControl): Promise<TableContents> {
  if (previewed?.id === id) return previewed.contents;
  const stored = await findStoredFile(table);
  if (stored?.id === id) return read(stored, control);
  throw new SqlError("catalog", `The file behind "${table}" was removed or replaced in another tab. Reload this page.`);
}

/** A type from a link or a warehouse. One that we lack can still be planned with. */
function typeNamed(written: string): SqlType {
  const [, name = "", modifiers] = /^([\w ]+?)\s*(?:\(([\d, ]+)\))?$/.exec(written.trim()) ?? [];
  const type = attempt(() => resolveTypeName(name, modifiers?.split(",").map(Number)));
  return type && !(type instanceof SqlError) ? type : { kind: "opaque", name: written };
}

function withoutRows(file: FileTable): TableContents & Pick<Table, "assumed"> {
  const columns = file.columns.map(({ name, type }) => ({ name, type: typeNamed(type) }));
  const empty = columns.map(({ type }) => columnOf(type, []));
  return { columns, data: new TableData(empty, 0), assumed: { rows: file.rowCount } };
}

/** Only the `wanted` files are read, because a large one takes seconds. The others are there by name and type. */
export async function fileTables(
  files: readonly FileTable[],
  wanted: readonly FileTable[],
  announce: (what: string, fraction: number) => void,
): Promise<Table[]> {
  for (const id of loaded.keys()) if (!files.some((file) => file.id === id)) loaded.delete(id);

  function contentsOf(file: FileTable): Promise<TableContents> | TableContents {
    const { id, table } = file;
    if (id === undefined || !wanted.includes(file)) return withoutRows(file);
    const contents = loaded.get(id) ?? readStored(id, table, { onProgress: (fraction) => announce(table, fraction) });
    loaded.set(id, contents);
    contents.catch(() => loaded.delete(id));
    return contents;
  }

  return Promise.all(
    files.map(async (file) => ({
      schema: file.schema ?? DEFAULT_SCHEMA,
      name: file.table,
      ...(await contentsOf(file)),
    })),
  );
}
