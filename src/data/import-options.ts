import { SqlError } from "../engine/types/errors.ts";

/** Settles what a text file leaves open. Plain data, so it can be stored beside the file. */
export interface ImportOptions {
  /** How to read 01/02/2024. */
  readonly dateOrder?: "day-first" | "month-first";
  /** How to read 1,234 and 1.234. */
  readonly decimalMark?: "point" | "comma";
}

export interface ImportChoice {
  /** What the doubtful value would mean, such as "1 February 2024". */
  readonly label: string;
  readonly options: ImportOptions;
}

/** The file can be read in more than one way. Import it again with the options of one of the choices. */
export class AmbiguousFileError extends SqlError {
  constructor(
    message: string,
    readonly choices: readonly ImportChoice[],
  ) {
    super("invalid_input", message);
  }
}

export const IMPORT_EXTENSIONS = [".csv", ".tsv", ".txt", ".parquet", ".json", ".jsonl", ".ndjson"];
