import { readFile, stat } from "node:fs/promises";

import { getSystemErrorMap } from "node:util";
import { AmbiguousFileError, type ImportOptions } from "../data/import-options.ts";
import { Catalog, parseRelationName } from "../engine/catalog/catalog.ts";
import { resolveSettings } from "../engine/session/settings.ts";
import { SqlError } from "../engine/types/errors.ts";
import { MAX_SQL_LENGTH, overLimit } from "../engine/types/limits.ts";
import type { Options } from "../engine/types/option.ts";
import { assignment, type Flags, oneOf, UsageError } from "./arguments.ts";
import type { Script, Terminal } from "./terminal.ts";

/** `refuseSize` sees the file's size before it is read. */
async function readBytes(file: string, refuseSize: (size: number) => void): Promise<Uint8Array> {
  try {
    refuseSize((await stat(file)).size);
    return await readFile(file);
  } catch (error) {
    const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0);
    throw cause ? new SqlError("invalid_input", `Cannot read ${file}: ${cause[1]}`) : error;
  }
}

function refuseLongScript(size: number): void {
  if (size > MAX_SQL_LENGTH) throw overLimit("The size of the script in bytes", MAX_SQL_LENGTH);
}

export async function readScript(file: string, terminal: Terminal): Promise<Script> {
  const bytes = file === "-" ? await terminal.readInput() : await readBytes(file, refuseLongScript);
  try {
    return { file: file === "-" ? "<stdin>" : file, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw new SqlError("invalid_input", "This is not UTF-8 text. Save it as UTF-8");
  }
}

export function readOptions(flags: Flags): Options {
  const pairs = flags.set.map((text) => assignment("set", text, "OPTION=VALUE"));
  const options = Object.fromEntries(pairs.map(([name, value]) => [name, value.replace(/^'(.*)'$/, "$1")]));
  try {
    resolveSettings(options);
  } catch (error) {
    throw error instanceof SqlError ? new UsageError(error.message) : error;
  }
  return options;
}

function asFlags({ dateOrder, decimalMark }: ImportOptions): string {
  return [dateOrder && `--date-order ${dateOrder}`, decimalMark && `--decimal-mark ${decimalMark}`]
    .filter(Boolean)
    .join(" ");
}

export async function loadTables(flags: Flags): Promise<Catalog> {
  const dateOrder = oneOf("date-order", flags["date-order"], ["day-first", "month-first"] as const);
  const decimalMark = oneOf("decimal-mark", flags["decimal-mark"], ["point", "comma"] as const);
  let catalog = Catalog.empty;
  for (const [table, file] of flags.table.map((text) => assignment("table", text, "NAME=FILE"))) {
    const name = parseRelationName(table);
    if (catalog.exact(name)) throw new UsageError(`--table names "${table}" twice`);
    const { readTable, refuseOversizedFile } = await import("../data/import.ts");
    const bytes = await readBytes(file, (size) => refuseOversizedFile(file, size));
    try {
      catalog = catalog.with({ ...name, ...(await readTable(bytes, file, { dateOrder, decimalMark })) });
    } catch (error) {
      if (!(error instanceof AmbiguousFileError)) throw error;
      const choices = error.choices.map(({ label, options }) => `\n  ${asFlags(options)} for ${label}`);
      throw new SqlError(error.kind, `${error.message}${choices.join("")}`);
    }
  }
  return catalog;
}
