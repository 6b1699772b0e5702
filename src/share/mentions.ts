const WORD = /[\p{L}\p{N}_]+/gu;

/** Tells whether the text may name a table, without parsing it: it may not parse. */
export function mentions(sql: string): (table: string) => boolean {
  let words: Set<string> | undefined;
  return (table) => {
    words ??= new Set(sql.toLowerCase().match(WORD));
    return (table.toLowerCase().match(WORD) ?? []).every((word) => words?.has(word));
  };
}
