import { type BindContext, bindQuery, bindType } from "../bind/index.ts";
import {
  displayName,
  isView,
  parseRelationName,
  type Relation,
  type RelationName,
  relationName,
} from "../catalog/catalog.ts";
import type { Table, TableColumn } from "../catalog/table.ts";
import type { ColumnDefinition, ExpressionSyntax, QualifiedName, TableFunction } from "../sql/ast.ts";
import { attempt, type Span, SqlError } from "../types/errors.ts";
import { MAX_COLUMNS } from "../types/limits.ts";
import { VARCHAR } from "../types/sql-type.ts";
import { nearest } from "../types/suggest.ts";
import { Attribution } from "./attribution.ts";
import { ANY_KIND, kindsByName, kindsOf, typeFor } from "./kinds.ts";
import { Derived, Draft, orderedColumns, type Source } from "./sources.ts";
import { Term, TypeSolver } from "./type-solver.ts";

/** The column of a table of which none is named. */
const FILLER = "id";

interface MissingTable extends RelationName {
  readonly draft: Draft;
  /** Its first mention. */
  readonly span: Span;
  /** Tells, once the script has been read, whether the name is more likely a slip for one that it defines and never reads. */
  readonly isSlip: () => boolean;
}

/** A CTE, or a table or view that the script creates. */
export interface Definition {
  readonly name: string;
  readonly source: Source;
  isRead?: boolean;
}

/** What one pass over a script learns about the tables that it lacks. */
export class Survey {
  readonly solver = new TypeSolver();
  readonly attribution = new Attribution(this.solver);
  readonly missing = new Map<string, MissingTable>();
  readonly functions = new Map<TableFunction | ExpressionSyntax, Draft>();
  readonly #defined = new Map<string, Definition>();
  /** The branches of each set operation. Their stars must come out equally wide. */
  readonly #unions: (readonly Source[])[] = [];
  readonly #widths = new Map<Source, number>();
  /** The sample tables that the script names, or nearly names. */
  readonly #samples = new Map<Table, Source>();

  constructor(readonly context: BindContext) {}

  define(name: QualifiedName, source: Source): void {
    const key = keyOf(relationName(name));
    this.#defined.set(key, { name: key, source });
  }

  /** A table of the script, of the catalog, or a missing one. A near miss is not made up, and so fails to bind. */
  table(written: QualifiedName, ctes: () => Definition[]): Source {
    const name = relationName(written);
    const key = keyOf(name);
    const { catalog } = this.context;
    const defined =
      this.#defined.get(key) ?? this.#defined.get(key.replace(/^public\./, "")) ?? this.#defined.get(`public.${key}`);
    if (defined) defined.isRead = true;
    const relation = defined ? undefined : catalog.find(name);
    const known = defined?.source ?? (relation ? this.#existing(relation) : this.missing.get(key)?.draft);
    if (known) return known;
    const meant = nearest(key, catalog.relations().map(displayName));
    const near = meant && catalog.find(parseRelationName(meant));
    if (near) return this.#existing(near);
    const visible = [...this.#defined.values(), ...(written.parts.length === 1 ? ctes() : [])];
    const draft = new Draft(name.name);
    const isSlip = (): boolean => visible.some((definition) => couldMean(key, draft, definition));
    this.missing.set(key, { ...name, draft, span: written.span, isSlip });
    return draft;
  }

  /** The columns of something that we cannot see into are found as those of a table are. */
  draftFor(syntax: TableFunction | ExpressionSyntax, name: string): Draft {
    const draft = new Draft(name);
    this.functions.set(syntax, draft);
    return draft;
  }

  unite(branches: readonly Source[]): void {
    this.#unions.push(branches);
  }

  /** The query refers to its columns by position, so its stars must give at least this many in all. */
  widen(source: Source, width: number): void {
    if (width > 0) this.#widths.set(source, Math.min(width, MAX_COLUMNS));
  }

  /** The sample tables from which the script reads columns that are not theirs, nor slips for theirs. */
  mistakenSamples(): Table[] {
    const searched = this.attribution.strays.flatMap(({ name, levels }) => {
      const sources = levels.flat();
      const names = sources.flatMap((source) => source.columns().map((column) => column.name));
      return nearest(name, names) ? [] : sources;
    });
    return [...this.#samples]
      .filter(([, sample]) => searched.some((source) => source instanceof Derived && source.reaches(sample)))
      .map(([table]) => table);
  }

  /** Settles every column's table, if anything hangs on that. */
  attribute(): void {
    if (this.missing.size + this.functions.size + this.#samples.size > 0) this.attribution.resolve();
  }

  /** Fills out the tables, and settles every column's type. */
  conclude(): void {
    const drafts = [...this.missing.values()].map(({ draft }) => draft).concat([...this.functions.values()]);
    for (const [source, width] of this.#widths) {
      const [draft] = source.drafts();
      for (let count = orderedColumns(source).length; draft && count < width; count++)
        draft.provide(`column${count + 1}`);
    }
    const countColumns = (): number => drafts.reduce((sum, draft) => sum + draft.columns().length, 0);
    for (let before = -1; before < countColumns(); ) {
      before = countColumns();
      for (const branches of this.#unions) evenOut(branches);
      if (before < countColumns()) continue;
      drafts.find((draft) => draft.columns().length === 0)?.provide(FILLER);
    }
    for (const branches of this.#unions) this.#matchTypes(branches);
    for (const { name, term } of drafts.flatMap((draft) => draft.columns())) {
      this.solver.prefer(term, kindsByName(name), "name");
      this.solver.prefer(term, ANY_KIND, "default");
    }
    this.solver.solve();
  }

  columnsOf(draft: Draft): TableColumn[] {
    const rank = ({ name }: TableColumn): number =>
      this.attribution.ranks.get(name.toLowerCase()) ?? this.attribution.ranks.size;
    return draft
      .columns()
      .map(({ name, term }) => ({ name, type: typeFor(term.kinds) }))
      .sort((a, b) => rank(a) - rank(b));
  }

  #existing(relation: Relation): Source {
    if (!isView(relation)) {
      const source = this.#samples.get(relation) ?? knownSource(relation.columns);
      if (relation.sample) this.#samples.set(relation, source);
      return source;
    }
    const query = attempt(() => bindQuery(relation.query, this.context));
    if (query instanceof SqlError) return new Derived([]);
    return knownSource(query.columns.map(({ type }, i) => ({ name: relation.columnNames[i] ?? query.names[i], type })));
  }

  #matchTypes([first, ...others]: readonly Source[]): void {
    const columns = orderedColumns(first);
    for (const other of others) {
      const isOpen = first.drafts().length > 0 || other.drafts().length > 0;
      const theirs = orderedColumns(other);
      for (const [i, { name, term }] of columns.entries()) {
        const match = isOpen ? other.find(name.toLowerCase()) : theirs[i]?.term;
        if (match) this.solver.alike(term, match);
      }
    }
  }
}

/** Nothing reads the definition, its name is near, and it has whatever is read under the missing name. */
function couldMean(key: string, draft: Draft, { name, source, isRead }: Definition): boolean {
  if (isRead || !nearest(key, [name])) return false;
  const has = (column: string): boolean => source.find(column) !== undefined || source.drafts(column).length > 0;
  return draft.columns().every((column) => column.name === FILLER || has(column.name.toLowerCase()));
}

function keyOf(name: RelationName): string {
  return displayName(name).toLowerCase();
}

export function knownSource(columns: readonly TableColumn[]): Source {
  return new Derived(columns.map(({ name, type }) => ({ name, term: new Term(kindsOf(type)) })));
}

export function declaredColumns(columns: readonly ColumnDefinition[]): TableColumn[] {
  return columns.map((column) => {
    const type = attempt(() => bindType(column.type));
    return { name: column.name.text, type: type instanceof SqlError ? VARCHAR : type };
  });
}

/** Gives each branch that is narrower than the widest the names that it lacks, and those behind stars to all. */
function evenOut(branches: readonly Source[]): void {
  const open = branches.filter((branch) => branch.drafts().length > 0);
  const starred = open.flatMap((branch) =>
    branch
      .drafts()
      .flatMap((draft) => draft.columns().filter(({ name, term }) => branch.find(name.toLowerCase()) === term)),
  );
  const closed = branches.find((branch) => !open.includes(branch));
  for (const branch of open) {
    const give = (name: string): void => {
      if (!branch.find(name.toLowerCase())) branch.drafts(name.toLowerCase())[0]?.provide(name);
    };
    if (!closed) for (const { name } of starred) give(name);
    const wanted = orderedColumns(closed ?? branches[0]);
    for (const [i, { name }] of wanted.entries())
      if (orderedColumns(branch).length < wanted.length) give(name || `column${i + 1}`);
  }
}
