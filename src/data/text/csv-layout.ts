import { batchText, type Dialect, type Fields, isBlank, parseRecords } from "./csv-records.ts";
import { lineEnd, unreadable } from "./decode.ts";
import { isTyped } from "./readings.ts";

/** Where the table is in a file that may have a title above it, and how its fields are separated. */
export interface Layout extends Dialect {
  readonly names: readonly string[];
  /** How many records, blank ones too, come before the first row of data. */
  readonly skip: number;
}

/** The rarer in ordinary text, the earlier: that breaks ties. */
const SEPARATORS = ["\t", ";", ",", "|"];
/** For a file of one column. */
const NO_SEPARATOR = "\u001f";
const SAMPLE_BYTES = 1 << 16;
const SAMPLE_ROWS = 60;
const EXCEL_HINT = /^"?sep=(.)"?\n/i;
const UNIT = /^(?:[([].*[)\]]|[\p{Sc}%]|°.?|[kcm]?m|[km]?g|m?s|min|h|m?l|pcs|USD|EUR|GBP)$/u;

interface Sample {
  readonly separator: string;
  readonly records: readonly Fields[];
  readonly rows: readonly Fields[];
  /** The commonest number of fields above one, and how many rows have it. */
  readonly width: number;
  readonly fit: number;
}

export function findLayout(bytes: Uint8Array): Layout {
  const end = lineEnd(bytes, 0, SAMPLE_BYTES);
  const text = batchText(bytes, 0, end);
  const hint = EXCEL_HINT.exec(text)?.[1];
  const sampleWith = (separator: string): Sample => sample(text.replace(EXCEL_HINT, "\n"), separator);
  const best = (hint ? [hint] : SEPARATORS).map(sampleWith).reduce((a, b) => (b.fit > a.fit ? b : a));
  if (best.rows.length === 0) throw unreadable("it is empty");
  return layoutOf(isOneColumn(best) ? sampleWith(NO_SEPARATOR) : best);
}

function sample(text: string, separator: string): Sample {
  const records = parseRecords(text, { separator }, false).data;
  const rows = records.filter((fields) => !isBlank(fields)).slice(0, SAMPLE_ROWS);
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [width, fit] = [...counts].reduce((a, b) => (b[1] > a[1] ? b : a), [1, 0]);
  return { separator, records, rows, width, fit };
}

/** Under a single name, the separator is rare, or is the comma of 1,5. */
function isOneColumn({ rows, fit, separator }: Sample): boolean {
  if (rows[0].length > 1) return false;
  return fit * 2 < rows.length || rows.slice(1).every((fields) => isTyped(fields.join(separator)));
}

function layoutOf(found: Sample): Layout {
  const { separator, records, rows } = found;
  const top = topRow(found);
  const header = rows[top];
  const padded = header.length > 1 && header.slice(1).every((field) => field.startsWith(" "));
  if (isData(rows, top)) return { separator, padded, names: header.map(() => ""), skip: records.indexOf(header) };
  const names = header.map((field) =>
    field
      .trim()
      .normalize()
      .replace(/^"(.*)"$/, padded ? "$1" : "$&"),
  );
  return { separator, padded, names, skip: records.indexOf(rows[isUnits(rows, top + 1) ? top + 1 : top]) + 1 };
}

/** The corner above a column of row labels may be blank. */
function filled(fields: Fields): number {
  const count = fields.filter((field) => field.trim() !== "").length;
  return fields[0].trim() === "" && count === fields.length - 1 ? fields.length : count;
}

/** The first row of the table: titles and notes above it fill few of its columns. */
function topRow({ rows, width }: Sample): number {
  const fullest = Math.max(...rows.filter((fields) => fields.length === width).map(filled));
  const top = rows.findIndex((fields) => fields.length >= fullest && filled(fields) * 2 > fullest);
  const next = rows[top + 1];
  const namesGroups = next && filled(next) > filled(rows[top]) && overTypedColumns(rows, top + 1).length > 0;
  if (namesGroups && !next.some(isTyped) && !isUnits(rows, top + 1)) return top + 1;
  // Rows that were passed over for being sparse or short belong to the table if its header is among them.
  const header = rows.slice(0, top).findLastIndex((fields) => filled(fields) > 1 && !fields.some(isTyped));
  return header >= 0 && isData(rows, top) ? header : top;
}

/** The row's words that stand above nothing but numbers or dates. */
function overTypedColumns(rows: readonly Fields[], index: number): string[] {
  const below = rows.slice(index + 1, index + 11);
  return rows[index].filter((field, position) => {
    if (field.trim() === "" || isTyped(field)) return false;
    const cells = below.map((fields) => fields[position]?.trim()).filter(Boolean);
    return cells.length > 0 && cells.every(isTyped);
  });
}

function isData(rows: readonly Fields[], index: number): boolean {
  const typed = rows[index].filter(isTyped);
  const years =
    typed.length > 1 && typed.every((field, i) => /^\d{4}$/.test(field) && Number(field) === Number(typed[0]) + i);
  return typed.length > 0 && !years && overTypedColumns(rows, index).length === 0;
}

function isUnits(rows: readonly Fields[], index: number): boolean {
  if (index >= rows.length || rows[index].some(isTyped)) return false;
  return overTypedColumns(rows, index).some((field) => UNIT.test(field.trim()));
}
