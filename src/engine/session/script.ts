import type { BoundQuery } from "../bind/index.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { SequenceCounters } from "../catalog/sequence-counters.ts";
import { located, SqlError, unsupported, type Warning } from "../common/errors.ts";
import { fetchingOnDemand } from "../common/on-demand.ts";
import type { Options, Settings } from "../common/option.ts";
import { Clock } from "../execute/clock.ts";
import { planText } from "../explain/plan-text.ts";
import type { Inference } from "../infer/index.ts";
import type { Query } from "../logical/node.ts";
import type { Explain, Statement } from "../sql/ast.ts";
import type { ParsedStatement } from "../sql/parser.ts";
import { plainSource, type Script } from "../sql/source.ts";
import type { Exact } from "../types/value.ts";
import type { StatementContext } from "./context.ts";
import { plainReading, type Reading } from "./dialect.ts";
import { duckDbStatement } from "./duckdb-statement.ts";
import { withFiles } from "./files.ts";
import { readsMadeUpRows } from "./made-up.ts";
import { type Execution, executePlan, type PlannedQuery, planQuery } from "./planning.ts";
import { inferenceFor } from "./reuse.ts";
import { NO_ROWS, type Rows, rowsOfText } from "./rows.ts";
import type { ScriptControls, ScriptRun, StatementRecord } from "./script-run.ts";
import { applySet, resolveSettings } from "./settings.ts";
import { type CatalogStatement, hasPlan, runStatement } from "./statement.ts";
import { StatementLog } from "./statement-log.ts";

export type { ScriptControls, ScriptRun, StatementRecord };

/** Runs every statement. */
export function runScript(
  catalog: Catalog,
  script: string | Script,
  options: Options = {},
  controls: ScriptControls = {},
): Promise<ScriptRun> {
  return guarded(catalog, script, () => runInDialect(catalog, script, options, controls, false));
}

/** Runs the statements before the shown one, and plans that. */
export function planScript(
  catalog: Catalog,
  script: string | Script,
  options: Options = {},
  controls: ScriptControls = {},
): Promise<ScriptRun> {
  return guarded(catalog, script, () => runInDialect(catalog, script, options, controls, true));
}

async function runInDialect(
  catalog: Catalog,
  script: string | Script,
  options: Options,
  given: ScriptControls,
  planOnly: boolean,
): Promise<ScriptRun> {
  const started = performance.now();
  const text = typeof script === "string" ? plainSource(script) : script;
  const source = given.memo?.recall(text) ?? text;
  const plain = await plainReading(source, resolveSettings(options), new Clock({ signal: given.signal }));
  if (!("asDuckDb" in plain)) return new ScriptRunner(catalog, script, plain, options, given, planOnly).run(started);
  const { runInLikelyDialect } = await import("./auto-dialect.ts");
  return runInLikelyDialect(plain.asDuckDb, {
    source,
    catalog,
    planOnly,
    controls: { ...given, now: given.now ?? Date.now() * 1000 },
    run: (reading, controls, onlyPlans, changes) =>
      new ScriptRunner(catalog, script, reading, { ...options, ...changes }, controls, onlyPlans).run(),
  });
}

/**
 * Says what a syntax error was probably meant to be. Turns JavaScript's own limits, such as a stack overflow, into named
 * errors, in case some input gets past ours.
 */
async function guarded(catalog: Catalog, script: string | Script, run: () => Promise<ScriptRun>): Promise<ScriptRun> {
  try {
    return await run();
  } catch (error) {
    // A template's spans do not point into the text that was parsed.
    if (error instanceof SqlError && error.kind === "syntax" && typeof script === "string")
      throw (await import("./slips.ts")).withSlip(error, script, catalog);
    const isExhaustion =
      error instanceof RangeError &&
      /call stack|allocation failed|Invalid (string|(typed )?array) length|maximum size/i.test(error.message);
    throw isExhaustion
      ? new SqlError("limit", `The query is over a limit of the JavaScript engine: ${error.message}`)
      : error;
  }
}

class ScriptRunner {
  /** As the user wrote it. */
  private readonly script: string;
  private readonly initialSettings: Settings;
  private readonly now: Exact;
  private readonly clock: Clock;
  private readonly log = new StatementLog();
  private readonly warnings: Warning[] = [];
  private catalog: Catalog;
  private settings: Settings;
  private inference?: Inference;
  private shown?: Statement;
  private planned?: PlannedQuery;
  private execution?: Execution;
  /** Rewrites a query for a dialect whose collation ignores case. */
  private collate?: (query: Query) => Query;
  private planMs = 0;
  /** The working memory of the current statement's queries. */
  private madeBytes = 0;
  private rows = NO_ROWS;
  /** Why the script cannot give a result. With `infer_tables` it goes on, uncommitted, until its plan is made. */
  private refusal?: SqlError;
  /** When work on the current statement began. The first one's includes parsing. */
  private started = 0;

  constructor(
    private startCatalog: Catalog,
    private readonly input: string | Script,
    private readonly reading: Reading,
    private readonly options: Options,
    private readonly controls: ScriptControls,
    private readonly planOnly: boolean,
  ) {
    this.script = typeof input === "string" ? input : input.written;
    this.catalog = startCatalog;
    this.clock = new Clock({ signal: controls.signal });
    const settings = resolveSettings(options);
    const { name } = reading.dialect;
    // Without its tables, a text that shows no dialect may still be another's.
    const isOpen = name === "duckdb" && settings.dialect === "auto" && !controls.knownTablesOnly;
    this.initialSettings = this.settings = isOpen ? settings : { ...settings, dialect: name };
    this.now = controls.now ?? Date.now() * 1000;
  }

  async run(started = performance.now()): Promise<ScriptRun> {
    this.started = started;
    const { statements, dialect } = this.reading;
    const { collationKey } = dialect;
    if (collationKey) {
      const { ignoringCase } = await import("../bind/ignoring-case.ts");
      this.collate = (query) => ignoringCase(query, collationKey);
    }
    const syntax = statements.map((statement) => statement.syntax);
    this.shown = syntax.findLast(hasPlan);
    const files = await withFiles(this.catalog.withSearchPath([]), statements, this.controls.openFile);
    this.startCatalog = this.catalog = files.catalog;
    const { clock } = this;
    await this.fetching(() => this.infer(syntax));
    for (const failure of files.failures) this.leaveOut(failure, "The plan has a made-up table in its place");
    const guesses = typeof this.input === "string" ? [] : this.input.guesses;
    for (const guess of guesses) this.leaveOut(guess, "The plan rests on a guess");
    // Before anything runs: a statement that we cannot follow, such as ROLLBACK, may be meant to undo the rest.
    for (const { refusal } of statements) if (refusal) this.leaveOut(refusal);
    this.adopt(this.catalog);
    for (const statement of statements) {
      // One clock for the whole script: many short statements add up, and none of them would pause by itself.
      if (clock.isPauseDue()) await clock.pause();
      if (statement.syntax.kind === "ignored" || this.inference?.supplied.has(statement.syntax)) continue;
      await this.fetching(() => this.step(statement)).catch((error) =>
        this.fail(statement.syntax, located(error, statement.syntax.span)),
      );
      if ((this.planOnly || this.refusal) && statement.syntax === this.shown) break;
      this.started = performance.now();
    }
    if (this.refusal && !(this.planOnly && (this.planned || this.controls.bindOnly))) throw this.refusal;
    const { script, options, now, startCatalog, catalog, settings, planned, planMs, rows } = this;
    const { executeMs = 0, rowsScanned = 0, peakBytes = 0, profile } = this.execution ?? {};
    const stats = { planMs, executeMs, rowsScanned, peakBytes };
    return {
      script,
      options,
      dialect: this.reading.choice,
      now,
      startCatalog,
      inference: this.madeUp(),
      catalog,
      settings,
      statements: this.log.records,
      hasDroppedQueries: this.log.hasDroppedQueries,
      planned,
      profile,
      stats,
      rows,
    };
  }

  /** The wait for code that is fetched on demand is no part of the time to plan. */
  private fetching(work: () => void | Promise<void>): Promise<void> {
    return fetchingOnDemand(work, () => {
      this.started = performance.now();
    });
  }

  /**
   * Handles a failed statement. One that only changes rows need not stop a later plan, and in a partly guessed script
   * the failure may be ours.
   */
  private fail(statement: Statement, error: unknown): void {
    const isGuessed = this.refusal !== undefined || this.madeUp() !== undefined;
    const isNeeded = statement === this.shown || !["insert", "update", "delete"].includes(statement.kind);
    if (!isGuessed || isNeeded || !(error instanceof SqlError && error.kind === "binder")) throw error;
    this.leaveOut(error);
  }

  private leaveOut(refusal: SqlError, consequence = "The plan leaves it out"): void {
    if (!this.inference) throw refusal;
    this.refusal ??= refusal;
    const message = `${refusal.message.replace(/\.$/, "")}. ${consequence}, and the script cannot be run.`;
    this.warnings.push({ code: "unsupported_syntax", message, span: refusal.span });
  }

  private madeUp(): Inference | undefined {
    return this.inference?.tables.length ? this.inference : undefined;
  }

  /** Once for the whole script, because a later statement may tell more about a table than an earlier one. */
  private async infer(statements: readonly Statement[]): Promise<void> {
    const { clock } = this;
    let { settings } = this;
    for (const statement of statements) {
      if (statement === this.shown) break;
      if (statement.kind === "set" && /^infer_(tables|rows)$/.test(statement.name.text)) {
        settings = applySet(settings, statement, this.initialSettings, () => {});
      }
    }
    if (!settings.infer_tables) return;
    const inference = await inferenceFor(this.reading, this.catalog, settings, clock);
    if (this.controls.knownTablesOnly && inference.ddl !== "") return;
    this.inference = inference;
    this.catalog = this.inference.catalog;
    this.warnings.push(...this.inference.warnings);
  }

  private adopt(catalog: Catalog): void {
    const { assume, onCatalog } = this.controls;
    this.catalog = assume ? catalog.mapTables(assume) : catalog;
    if (!this.refusal) onCatalog?.(this.catalog);
  }

  private async step(statement: ParsedStatement): Promise<void> {
    const { syntax } = statement;
    const { catalog, settings, now } = this;
    let query: Query | undefined;
    const probes: Query[] = [];
    this.madeBytes = 0;
    this.rows = NO_ROWS;
    if (syntax.kind === "set") {
      this.settings = applySet(settings, syntax, this.initialSettings, (warning) => this.warnings.push(warning));
      if (![settings.dialect, this.reading.dialect.name, "auto"].includes(this.settings.dialect))
        throw new SqlError("invalid_input", "A script has one dialect. Set it at the start.");
      this.settings = { ...this.settings, dialect: settings.dialect };
    } else {
      const context = this.contextFor(syntax, (bound) => {
        query = bound;
      });
      const outcome = await runStatement(subjectOf(syntax), {
        ...context,
        probe: (bound) => {
          if (syntax.kind === "alterTable") probes.push(bound);
          return context.probe(bound);
        },
      });
      if (outcome.catalog !== catalog || syntax !== this.shown)
        this.log.admit({ query, probes }, outcome.catalog, this.madeBytes);
      if (syntax.kind !== "explain" || syntax.analyze) this.adopt(context.sequences.storedIn(outcome.catalog));
      this.rows = syntax.kind === "explain" ? this.explained(syntax) : (this.transformed(syntax) ?? outcome.rows);
    }
    const change = [catalog, this.catalog] as const;
    this.log.records.push({ syntax, query, probes, toDuckDb: duckDbStatement(statement, change, settings, now) });
  }

  private transformed(statement: Statement): Rows | undefined {
    return statement === this.shown && this.controls.transform ? this.execution?.rows : undefined;
  }

  private contextFor(statement: Statement, onBound: (query: Query) => void): StatementContext {
    const { catalog, settings, now, script, controls, clock } = this;
    const isShown = statement === this.shown;
    const warnings: Warning[] = [];
    const plan = async (bound: BoundQuery): Promise<PlannedQuery> => {
      const collated = this.collate?.(bound) ?? bound;
      onBound(collated);
      const query = isShown && controls.transform ? controls.transform(collated) : collated;
      const planned = await clock.complete(
        planQuery(query, settings, controls.history, [...this.warnings, ...warnings]),
      );
      if (isShown) {
        this.planned = planned;
        this.planMs = performance.now() - this.started;
        controls.onPlanned?.(planned, {
          dialect: this.reading.choice,
          inference: this.madeUp(),
          statements: this.log.records,
        });
      }
      return planned;
    };
    const wantsPlan = isShown && (this.planOnly || statement.kind === "explain");
    return {
      catalog,
      settings,
      now,
      script,
      wantsPlan,
      inSelectInto: statement.kind === "createTableAs" && statement.selectInto,
      sequences: new SequenceCounters(),
      functionColumns: this.inference?.functionColumns,
      hasGaps: this.refusal !== undefined,
      warn: (warning) => warnings.push(warning),
      driver: clock,
      show: async (bound) => void (isShown && !controls.bindOnly ? await plan(bound) : onBound(bound)),
      probe: async (bound) => (await this.execute(bound, await clock.complete(planQuery(bound, settings)))).rows,
      run: async (bound) => {
        if (!controls.bindOnly) return this.runOwn(statement, bound, await plan(bound));
        onBound(bound);
        return NO_ROWS;
      },
    };
  }

  private async execute(bound: BoundQuery, planned: PlannedQuery): Promise<Execution> {
    if (bound.refusal) throw bound.refusal;
    const execution = await executePlan(planned, this.controls);
    this.madeBytes += execution.peakBytes;
    return execution;
  }

  private async runOwn(statement: Statement, bound: BoundQuery, planned: PlannedQuery): Promise<Rows> {
    const isShown = statement === this.shown;
    if (statement.kind === "explain" && !statement.analyze) return NO_ROWS;
    if ((this.planOnly || this.refusal) && (isShown || statement.kind === "query")) return NO_ROWS;
    try {
      const execution = await this.execute(bound, planned);
      if (!isShown) return execution.rows;
      this.execution = execution;
      return this.controls.transform ? NO_ROWS : execution.rows;
    } catch (error) {
      // The plan of a later statement needs only the columns of a table whose rows we cannot compute.
      const isEngineGap =
        error instanceof SqlError && error.kind !== "cancelled" && (bound.refusal || readsMadeUpRows(bound));
      if (isShown || !isEngineGap) throw error;
      this.refusal ??= error;
      return NO_ROWS;
    }
  }

  private explained(statement: Explain): Rows {
    if (statement !== this.shown || !this.planned || this.planOnly) return NO_ROWS;
    const { logical, physical, ctes } = this.planned.explanation;
    const decisions = ctes.map(({ name, decision, reason }) => `${name}: ${decision}. ${reason}`).join("\n");
    return rowsOfText(
      ["explain_key", "explain_value"],
      [
        ["logical_plan", planText(logical)],
        [statement.analyze ? "analyzed_plan" : "physical_plan", planText(physical, this.execution?.profile)],
        ...(decisions ? [["ctes", decisions]] : []),
      ],
    );
  }
}

/** The statement itself, or the one that EXPLAIN is about. */
function subjectOf(statement: Statement): CatalogStatement {
  const subject = statement.kind === "explain" ? statement.statement : statement;
  if (
    subject.kind === "set" ||
    subject.kind === "explain" ||
    subject.kind === "ignored" ||
    (subject !== statement && !hasPlan(subject))
  ) {
    throw unsupported("EXPLAIN of a statement that has no query", subject.span);
  }
  return subject;
}
