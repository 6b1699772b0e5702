import { SqlError } from "../engine/types/errors.ts";
import { MAX_FILE_BYTES } from "../engine/types/limits.ts";
import type { TableContents } from "./contents.ts";
import { AmbiguousFileError, type ImportOptions } from "./import-options.ts";
import { type LoadControl, Progress } from "./progress.ts";

/** Call this before reading a file's bytes, so that the refusal is immediate. */
export function refuseOversizedFile(fileName: string, byteLength: number): void {
  if (byteLength <= MAX_FILE_BYTES) return;
  throw new SqlError("limit", `${fileName} is larger than the limit of ${MAX_FILE_BYTES / 1024 ** 2} MB for a file`);
}

/** Reads a CSV, TSV, Parquet, JSON or JSON Lines file. A failure is a SqlError that names the file and the cause. */
export async function readTable(
  bytes: Uint8Array,
  fileName: string,
  options: ImportOptions & LoadControl = {},
): Promise<TableContents> {
  refuseOversizedFile(fileName, bytes.length);
  try {
    return await read(bytes, fileName, options, new Progress(options));
  } catch (error) {
    if (error instanceof SqlError && error.kind !== "cancelled") {
      const opening = error instanceof AmbiguousFileError ? `In ${fileName},` : `Cannot import ${fileName}:`;
      error.message = `${opening} ${error.message}`;
    }
    throw error;
  }
}

/** Each reader loads on first use. */
async function read(
  bytes: Uint8Array,
  fileName: string,
  options: ImportOptions,
  progress: Progress,
): Promise<TableContents> {
  const start = new TextDecoder().decode(bytes.subarray(0, 64));
  if (bytes.length < 64 && start.trim() === "") throw new SqlError("invalid_input", "it is empty");
  if (/\.(xlsx?|ods|zip|gz|zst|bz2)$/i.test(fileName)) {
    throw new SqlError("invalid_input", "workbooks and archives are not supported. Unpack it, or save it as CSV");
  }
  if (/\.parquet$/i.test(fileName) || start.startsWith("PAR1\u0015")) {
    return (await import("./parquet/read.ts")).readParquet(bytes, progress);
  }
  if (/\.(json|jsonl|ndjson)$/i.test(fileName) || /^\s*(\[\s*)?\{\s*"/.test(start)) {
    return (await import("./text/json.ts")).readJson(bytes, fileName, options, progress);
  }
  return (await import("./text/csv.ts")).readCsv(bytes, options, progress);
}
