import type { ImportJob } from "../import-job.ts";
import { AmbiguousFileError, type ImportChoice } from "../import-options.ts";

export interface Chunk {
  /** Whole lines. */
  readonly text: string;
  /** How much of the file has been read: 1 only with the last chunk. */
  readonly fraction: number;
}

/** Small enough that a chunk's strings die young. */
const CHUNK_BYTES = 1 << 16;
const LINE_FEED = 10;

const ENCODINGS: readonly ImportChoice[] = [
  { label: "Windows-1252 (Excel's CSV)", options: { encoding: "windows-1252" } },
  { label: "UTF-16 (Excel's Unicode Text)", options: { encoding: "utf-16le" } },
  { label: "UTF-8", options: { encoding: "utf-8" } },
];

export function encodingOf({ options }: ImportJob): string {
  return new TextDecoder(options.encoding).encoding;
}

export function* chunksOf(job: ImportJob): Generator<Chunk> {
  const { bytes } = job;
  const decoder = new TextDecoder(job.options.encoding, { fatal: true });
  const decode = (part?: Uint8Array): string => {
    try {
      return decoder.decode(part, { stream: part !== undefined });
    } catch {
      const choices = ENCODINGS.filter(({ options }) => options.encoding !== decoder.encoding);
      throw new AmbiguousFileError(`the text is not ${decoder.encoding.toUpperCase()}. Choose its encoding`, choices);
    }
  };
  let rest = "";
  let start = 0;
  while (start + CHUNK_BYTES < bytes.length) {
    // Bytes that end with a line leave no rest, so the text need not be copied to join it.
    const length = bytes.subarray(start, start + CHUNK_BYTES).lastIndexOf(LINE_FEED) + 1 || CHUNK_BYTES;
    const text = decode(bytes.subarray(start, start + length));
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) yield { text: rest + text.slice(0, end), fraction: start / bytes.length };
    rest = end > 0 ? text.slice(end) : rest + text;
    start += length;
  }
  yield { text: rest + decode(bytes.subarray(start)) + decode(), fraction: 1 };
}
