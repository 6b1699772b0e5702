import { DIALECT_TITLES, type DialectName } from "../common/dialect-names.ts";
import { type Span, SqlError } from "../common/errors.ts";
import type { Settings } from "../common/option.ts";
import { type Dialect, DUCKDB } from "../dialects/dialect.ts";
import type { Clock } from "../execute/clock.ts";
import { isFunctionName } from "../functions/table.ts";
import type { CallSyntax } from "../sql/ast.ts";
import { type ParsedStatement, parsing } from "../sql/parser.ts";
import type { Source } from "../sql/source.ts";

/** Something in the text that DuckDB does not have. */
export interface Evidence {
  readonly name: string;
  readonly span: Span;
}

export interface DialectChoice {
  readonly name: DialectName;
  /** Under `auto`: every dialect that fits the evidence as well as `name` does, itself included. */
  readonly candidates: readonly DialectName[];
  readonly evidence: readonly Evidence[];
  /** The CTE policy that models its engine. */
  readonly policy?: string;
}

/** A script as one dialect reads it. */
export interface Reading {
  readonly dialect: Dialect;
  readonly choice: DialectChoice;
  readonly statements: readonly ParsedStatement[];
}

export function isDialectName(name: unknown): name is DialectName {
  return typeof name === "string" && Object.hasOwn(DIALECT_TITLES, name);
}

/** The dialect decides how the text is read, so a SET of it counts only among the SETs that open the script. */
const OPENING_SET = /^(?:\s|--.*\n|set\s(?!dialect\b)[^;]*;)*set\s+dialect\s*(?:=|to)\s*'?(\w+)/i;

function dialectSetIn(text: string): string | undefined {
  return OPENING_SET.exec(text.slice(0, 10_000))?.[1].toLowerCase();
}

/** DuckDB's functions that other dialects call with a bare date part, each with its number of arguments in DuckDB. */
const NAMESAKES = new Map(
  Object.entries({
    date_diff: 3,
    datediff: 3,
    date_sub: 3,
    date_add: 2,
    date_part: 2,
    datepart: 2,
    date_trunc: 2,
    datetrunc: 2,
    last_day: 1,
    date: 1,
    lpad: 3,
    rpad: 3,
  }),
);

/** Whether the call may be another dialect's, as far as its syntax tells. */
export function isDoubtful({ name, args }: CallSyntax): boolean {
  if (name === "count") return args.length > 1;
  const count = NAMESAKES.get(name);
  if (count === undefined) return !isFunctionName(name);
  const takesPartFirst = count === (/diff|sub/.test(name) ? 3 : 2) && /diff|sub|part|trunc/.test(name);
  return args.length !== count || (takesPartFirst && !(args[0].kind === "literal" && args[0].type === "string"));
}

export function readingIn(dialect: Dialect, statements: readonly ParsedStatement[]): Reading {
  const { name, policy } = dialect;
  return { dialect, statements, choice: { name, candidates: [name], evidence: [], policy } };
}

const parsed = new WeakMap<Source, Map<Dialect, ParsedStatement[]>>();

async function parsedOnce(source: Source, dialect: Dialect, clock: Clock): Promise<ParsedStatement[]> {
  const known = parsed.get(source) ?? new Map<Dialect, ParsedStatement[]>();
  const statements = known.get(dialect) ?? (await clock.complete(parsing(source, dialect)));
  parsed.set(source, known.set(dialect, statements));
  return statements;
}

/** The statements, or why the dialect cannot read them. */
export function tryParsing(source: Source, dialect: Dialect, clock: Clock): Promise<ParsedStatement[] | SqlError> {
  return parsedOnce(source, dialect, clock).catch((error) => {
    if (error instanceof SqlError && error.kind !== "cancelled") return error;
    throw error;
  });
}

/**
 * The script in the dialect that was asked for, or in DuckDB's if nothing in it is foreign. Otherwise, the outcome of
 * parsing it as DuckDB's.
 */
export async function plainReading(
  source: Source,
  settings: Settings,
  clock: Clock,
): Promise<Reading | { readonly asDuckDb: readonly ParsedStatement[] | SqlError }> {
  const name = dialectSetIn(source.text) ?? settings.dialect;
  if (isDialectName(name)) {
    const dialect = await (await import("../dialects/index.ts")).loadDialect(name);
    return readingIn(dialect, await parsedOnce(source, dialect, clock));
  }
  const asDuckDb = await tryParsing(source, DUCKDB, clock);
  if (asDuckDb instanceof SqlError) {
    if (asDuckDb.kind !== "syntax") throw asDuckDb;
    return { asDuckDb };
  }
  const isPlain = asDuckDb.every(({ signs, calls }) => signs.size === 0 && !calls.some(isDoubtful));
  return isPlain ? readingIn(DUCKDB, asDuckDb) : { asDuckDb };
}
