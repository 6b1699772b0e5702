import type { Span } from "../types/errors.ts";

/** The text that the lexer reads, and the way back from it to the text that the user wrote. */
export interface Source {
  readonly text: string;
  locate(start: number, end: number): Span;
}

export function plainSource(text: string): Source {
  return { text, locate: (start, end) => ({ start, end }) };
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function quoteString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
