import type { Catalog } from "../catalog/catalog.ts";
import type { Table } from "../catalog/table.ts";
import type { Options, Settings } from "../common/option.ts";
import type { Profile, RunStats } from "../common/views.ts";
import type { Controls } from "../execute/clock.ts";
import type { Inference } from "../infer/index.ts";
import type { Query } from "../logical/node.ts";
import type { CteHistory } from "../optimize/cte/index.ts";
import type { Statement } from "../sql/ast.ts";
import type { Exact } from "../types/value.ts";
import type { DialectChoice } from "./dialect.ts";
import type { OpenFile } from "./files.ts";
import type { PlannedQuery } from "./planning.ts";
import type { ScriptMemo } from "./reuse.ts";
import type { Rows } from "./rows.ts";

/** A script's *shown* statement is the last one that has a plan. */
export interface ScriptControls extends Controls {
  readonly history?: CteHistory;
  readonly memo?: ScriptMemo;
  /** The TIMESTAMP that `now()` gives throughout the script. */
  readonly now?: Exact;
  /** Applied to every table that planning sees, to set its assumed size. */
  readonly assume?: (table: Table) => Table;
  readonly openFile?: OpenFile;
  /** Under `infer_tables`, still plans what cannot run, but makes a table that does not exist an error. */
  readonly knownTablesOnly?: boolean;
  /** Binds each query and neither optimizes nor runs it, so tables made from queries stay empty. For `planScript`. */
  readonly bindOnly?: boolean;
  /** Replaces the shown statement's query before it is optimized. The statement then gives that query's rows. */
  readonly transform?: (query: Query) => Query;
  /** Called with the shown statement's plan, before it runs. */
  readonly onPlanned?: (planned: PlannedQuery, soFar: ScriptSoFar) => void;
  /** Called after each statement that succeeds. */
  readonly onCatalog?: (catalog: Catalog) => void;
}

export interface StatementRecord {
  readonly syntax: Statement;
  /** Its query, bound but not optimized. An INSERT of literals has none. */
  readonly query?: Query;
  /** The queries by which an ALTER TABLE computed its columns. */
  readonly probes: readonly Query[];
  /** Its text for DuckDB, with the clock pinned. Undefined when DuckDB has nothing to do, as for SET. */
  toDuckDb(): string | undefined;
}

export type ScriptSoFar = Pick<ScriptRun, "dialect" | "inference" | "statements">;

export interface ScriptRun {
  readonly script: string;
  readonly options: Options;
  readonly dialect: DialectChoice;
  readonly now: Exact;
  /** The catalog that the caller gave, and a table for each file that the script reads. */
  readonly startCatalog: Catalog;
  /** Present when tables were made up. */
  readonly inference?: Inference;
  /** After the last statement, made-up tables included. */
  readonly catalog: Catalog;
  readonly settings: Settings;
  readonly statements: readonly StatementRecord[];
  /** Earlier statements have lost their `query` and `probes`, which held more than `MAX_REPLACED_BYTES`. */
  readonly hasDroppedQueries: boolean;
  /** The shown statement's plan. `profile` and `stats` are that statement's too. */
  readonly planned?: PlannedQuery;
  readonly profile?: Profile;
  readonly stats: RunStats;
  /** The last statement's result. */
  readonly rows: Rows;
}
