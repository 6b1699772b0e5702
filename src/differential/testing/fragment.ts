/** SQL text as a tree, whose parts know simpler text that could take their place. */
export type Sql = string | Fragment;

interface Fragment {
  readonly parts: readonly Sql[];
  readonly simpler: readonly Sql[];
  /** Makes the parts a list, from which any but the last one left can be dropped. */
  readonly separator?: string;
}

export function sql(texts: TemplateStringsArray, ...holes: (Sql | number)[]): Sql {
  const parts = texts.flatMap((text, i) =>
    i < holes.length ? [text, typeof holes[i] === "number" ? String(holes[i]) : holes[i]] : [text],
  );
  return { parts: parts as Sql[], simpler: [] };
}

export function reducible(full: Sql, ...simpler: Sql[]): Sql {
  return { parts: [full], simpler };
}

export function optional(clause: Sql): Sql {
  return reducible(clause, "");
}

export function list(parts: readonly Sql[], separator = ", "): Sql {
  return { parts, simpler: [], separator };
}

export function textOf(fragment: Sql): string {
  return typeof fragment === "string" ? fragment : fragment.parts.map(textOf).join(fragment.separator ?? "");
}

/** Every text that is one step simpler, the largest steps first. Not all are valid SQL. */
export function* reductionsOf(fragment: Sql): Generator<Sql> {
  if (typeof fragment === "string") return;
  const { parts, simpler, separator } = fragment;
  yield* simpler;
  if (separator !== undefined && parts.length > 1) {
    for (const i of parts.keys()) yield { ...fragment, parts: parts.toSpliced(i, 1) };
  }
  for (const [i, part] of parts.entries()) {
    for (const reduced of reductionsOf(part)) yield { ...fragment, parts: parts.with(i, reduced) };
  }
}
