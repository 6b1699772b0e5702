import { SqlError } from "../engine/types/errors.ts";
import { MAX_FILE_BYTES } from "../engine/types/limits.ts";
import type { TableContents } from "./contents.ts";
import type { ImportOptions } from "./import-options.ts";
import { type LoadControl, Progress } from "./progress.ts";

export const IMPORT_EXTENSIONS = [".csv", ".tsv", ".txt", ".parquet", ".json", ".jsonl", ".ndjson"];

/** Call this before reading a file's bytes, so that the refusal is immediate. */
export function refuseOversizedFile(fileName: string, byteLength: number): void {
  if (byteLength <= MAX_FILE_BYTES) return;
  throw new SqlError("limit", `${fileName} is larger than the limit of ${MAX_FILE_BYTES / 1024 ** 2} MB for a file`);
}

export async function readTable(
  bytes: Uint8Array,
  fileName: string,
  options: ImportOptions & LoadControl = {},
): Promise<TableContents> {
  refuseOversizedFile(fileName, bytes.length);
  return (await import("./parquet/read.ts")).readParquet(bytes, new Progress(options));
}
