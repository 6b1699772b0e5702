import { mentions } from "../../share/mentions.ts";
import type { FunctionView, TableView } from "../../worker/protocol.ts";
import { KEYWORDS } from "./keywords.ts";

export interface Completion {
  readonly kind: "column" | "cte" | "table" | "word" | "function" | "keyword";
  readonly label: string;
  readonly text: string;
  readonly detail?: string;
  readonly summary?: string;
}

export interface Vocabulary {
  readonly tables: readonly TableView[];
  readonly ctes: readonly string[];
  readonly functions: readonly FunctionView[];
}

const IDENTIFIER = /[a-z_]\w*/gi;

function quoted(name: string): string {
  const plain = /^[a-z_]\w*$/i.test(name) && !KEYWORDS.includes(name.toUpperCase());
  return plain ? name : `"${name.replaceAll('"', '""')}"`;
}

function columnsOf({ name: table, columns }: TableView): Completion[] {
  return columns.map(({ name, type }) => ({
    kind: "column",
    label: name,
    text: quoted(name),
    detail: `${type} in ${table}`,
  }));
}

/** The table that `qualifier` names, itself or as an alias. Text that is being typed seldom parses. */
function tableBehind(qualifier: string, sql: string, tables: readonly TableView[]): TableView | undefined {
  const aliased = sql.matchAll(new RegExp(String.raw`([\w.]+)"?\s+(?:as\s+)?${qualifier}\b(?!\.)`, "gi"));
  const names = [...Array.from(aliased, ([, name]) => name), qualifier].map((name) => name.toLowerCase());
  return tables.find(({ name }) => names.includes(name.toLowerCase()));
}

/** What may be written at `offset`, the start of the word under the cursor. The likeliest come first. */
export function completions(sql: string, offset: number, { tables, ctes, functions }: Vocabulary): Completion[] {
  const before = sql.slice(Math.max(0, offset - 200), offset);
  const qualifier = /([a-z_]\w*)\.$/i.exec(before)?.[1];
  const qualified = qualifier && tableBehind(qualifier, sql, tables);
  if (qualified) return columnsOf(qualified);
  if (/\d\.$/.test(before) && !qualifier) return [];

  const relations: Completion[] = [
    ...ctes.map((name) => ({ kind: "cte" as const, label: name, text: quoted(name), detail: "CTE" })),
    ...tables.map(({ name }) => ({
      kind: "table" as const,
      label: name,
      text: name.split(".").map(quoted).join("."),
      detail: "table",
    })),
  ];
  if (/\b(from|join)\s+$/i.test(before)) return relations;

  const named = mentions(sql);
  const inUse = tables.filter(({ name }) => named(name));
  const known: Completion[] = [
    ...(inUse.length > 0 ? inUse : tables).flatMap(columnsOf),
    ...relations,
    ...KEYWORDS.map((word) => ({ kind: "keyword" as const, label: word, text: word })),
    ...functions.map(({ name, usage, summary }) => ({
      kind: "function" as const,
      label: name,
      text: name,
      detail: usage,
      summary,
    })),
  ];
  const all = [...known, ...otherWords(sql, offset, known)];
  return qualifier ? all.filter(({ kind }) => kind === "column" || kind === "word") : all;
}

/** The aliases, and with them the columns of CTEs. */
function otherWords(sql: string, offset: number, known: readonly Completion[]): Completion[] {
  const taken = new Set(known.map(({ label }) => label.toLowerCase()));
  const code = sql.replace(/--.*|'[^']*'/g, (text) => " ".repeat(text.length));
  const words = Array.from(code.matchAll(IDENTIFIER)).filter(({ index }) => index !== offset);
  return [...new Set(words.map(([word]) => word))]
    .filter((word) => !taken.has(word.toLowerCase()))
    .map((word) => ({ kind: "word", label: word, text: word }));
}
