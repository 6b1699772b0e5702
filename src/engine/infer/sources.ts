import { foreignName } from "../bind/namespace.ts";
import { Term } from "./type-solver.ts";

export interface NamedTerm {
  readonly name: string;
  readonly term: Term;
}

/** Rows whose columns may be known only in part. Names are looked up in lower case. */
export interface Source {
  /** The columns known so far. */
  columns(): NamedTerm[];
  find(key: string): Term | undefined;
  /** The drafts in which a new column of this name would show through. */
  drafts(key?: string): Draft[];
}

/** A table or a table function that we do not have. It gets a column for each name that is read from it. */
export class Draft implements Source {
  readonly #columns = new Map<string, NamedTerm>();

  constructor(readonly name: string) {}

  columns(): NamedTerm[] {
    return [...this.#columns.values()];
  }

  find(key: string): Term | undefined {
    return this.#columns.get(key)?.term;
  }

  drafts(): Draft[] {
    return [this];
  }

  provide(name: string): Term {
    const column = this.#columns.get(name.toLowerCase()) ?? { name, term: new Term() };
    this.#columns.set(name.toLowerCase(), column);
    return column.term;
  }
}

/** What a `*` passes on. */
export interface Passage {
  readonly source: Source;
  readonly hidden: ReadonlySet<string>;
}

/** The result of a query: the columns that it names, and whatever its stars let through. */
export class Derived implements Source {
  readonly #own = new Map<string, Term>();

  constructor(readonly parts: readonly (NamedTerm | Passage)[]) {
    for (const { name, term } of this.named().toReversed()) {
      this.#own.set(name.toLowerCase(), term).set(foreignName(name) ?? name.toLowerCase(), term);
    }
  }

  named(): NamedTerm[] {
    return this.parts.filter((part) => "term" in part);
  }

  columns(): NamedTerm[] {
    const columns = new Map<string, NamedTerm>();
    this.#visit(undefined, (source, hidden) => {
      for (const column of source instanceof Derived ? source.named() : source.columns()) {
        const key = column.name.toLowerCase();
        if (!hidden.has(key) && !columns.has(key)) columns.set(key, column);
      }
      return false;
    });
    return [...columns.values()];
  }

  find(key: string): Term | undefined {
    let term: Term | undefined;
    this.#visit(key, (source) => {
      term = source instanceof Derived ? source.#own.get(key) : source.find(key);
      return term !== undefined;
    });
    return term;
  }

  drafts(key?: string): Draft[] {
    const drafts: Draft[] = [];
    this.#visit(key, (source) => {
      if (source instanceof Draft) drafts.push(source);
      return false;
    });
    return drafts;
  }

  reaches(wanted: Source): boolean {
    let isReached = false;
    this.#visit(undefined, (source) => {
      isReached = source === wanted;
      return isReached;
    });
    return isReached;
  }

  /** Visits itself and what its stars reach, each once, until `visit` is true. Chains of stars can be long. */
  #visit(key: string | undefined, visit: (source: Source, hidden: ReadonlySet<string>) => boolean): void {
    const seen = new Set<Source>();
    const stack: Passage[] = [{ source: this, hidden: new Set() }];
    for (let next = stack.pop(); next; next = stack.pop()) {
      const { source, hidden } = next;
      if (seen.has(source) || (key !== undefined && hidden.has(key))) continue;
      seen.add(source);
      if (visit(source, hidden)) return;
      for (const part of source instanceof Derived ? source.parts.toReversed() : []) {
        if ("term" in part) continue;
        stack.push({
          source: part.source,
          hidden: part.hidden.size > 0 ? new Set([...hidden, ...part.hidden]) : hidden,
        });
      }
    }
  }
}

/** The columns in order, for a source with no draft behind it. */
export function orderedColumns(source: Source): NamedTerm[] {
  if (!(source instanceof Derived)) return source.columns();
  return source.parts.flatMap((part) =>
    "term" in part ? part : part.source.columns().filter(({ name }) => !part.hidden.has(name.toLowerCase())),
  );
}
