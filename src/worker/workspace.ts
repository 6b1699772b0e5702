import { datasetLabel, loadDataset } from "../data/datasets.ts";
import { Catalog, displayName } from "../engine/catalog/catalog.ts";
import type { Table } from "../engine/catalog/table.ts";
import { CteHistory } from "../engine/optimize/cte/index.ts";
import { planScript, runScript, type ScriptControls, type ScriptRun } from "../engine/session/script.ts";
import type { Options } from "../engine/types/option.ts";
import { mentions } from "../share/mentions.ts";
import type { AssumedCount, FileTable, Scenario } from "../share/scenario.ts";
import type { Activity } from "./protocol.ts";
import { Recent } from "./recent.ts";

/** Makes the tables that a scenario names. They all come from seeds and stored files, so a new worker lacks nothing. */

/** Where the page differs from the library. */
export const PAGE_DEFAULTS: Options = { infer_tables: true };

export interface ScenarioControls extends ScriptControls {
  onLoading?(activity: Activity): void;
}

/** What the runs that the user asked for have measured. Every plan reads it, so that all tabs show the same one. */
export const history = new CteHistory();

// Two of each, for a comparison with a pinned scenario.
const datasets = new Recent<Table[]>(2);
const catalogs = new Recent<Catalog>(2);

/** Loading belongs to no one call: it goes on when the call that began it is cancelled, for the next one. */
const watchers = new Set<ScenarioControls>();

function announce(what: string, fraction: number): void {
  for (const watcher of watchers) watcher.onLoading?.({ kind: "loading", what, fraction });
}

/** Errs on the side of too many: a template could spell any name. */
function filesInUse({ sql, data }: Scenario): FileTable[] {
  const named = mentions(sql);
  return data.files.filter(({ table }) => named(table) || sql.includes("{"));
}

function catalogFor(scenario: Scenario): Promise<Catalog> {
  const { dataset, files } = scenario.data;
  const wanted = filesInUse(scenario);
  return catalogs.get(JSON.stringify([dataset, files, wanted]), async () => {
    const label = datasetLabel(dataset);
    const samples = await datasets.get(label, () =>
      loadDataset(dataset, { onProgress: (done) => announce(label, done) }),
    );
    const own = files.length > 0 ? await (await import("./file-tables.ts")).fileTables(files, wanted, announce) : [];
    return [...samples, ...own].reduce((catalog, table) => catalog.with(table), Catalog.empty);
  });
}

export function optionsFor({ options }: Scenario): Options {
  return { ...PAGE_DEFAULTS, ...options };
}

/** Gives a table the counts that were set by hand. */
function assuming(sizes: readonly AssumedCount[]): (table: Table) => Table {
  return (table) => {
    const own = sizes.filter((size) => size.table.toLowerCase() === displayName(table).toLowerCase());
    if (own.length === 0) return table;
    const countOf = (column?: string): number | undefined => own.find((size) => size.column === column)?.count;
    const distinct = table.columns.map(({ name }, i) => [i, countOf(name)]).filter(([, count]) => count !== undefined);
    return { ...table, assumed: { rows: countOf() ?? table.assumed?.rows, distinct: Object.fromEntries(distinct) } };
  };
}

async function withTables(
  script: typeof runScript,
  scenario: Scenario,
  controls: ScenarioControls,
): Promise<ScriptRun> {
  const { sql, data } = scenario;
  watchers.add(controls);
  const catalog = await catalogFor(scenario).finally(() => watchers.delete(controls));
  controls.signal?.throwIfAborted();
  const assume = data.sizes.length > 0 ? assuming(data.sizes) : undefined;
  return script(catalog, sql, optionsFor(scenario), { assume, ...controls });
}

export function planScenario(scenario: Scenario, controls: ScenarioControls = {}): Promise<ScriptRun> {
  return withTables(planScript, scenario, { history, ...controls });
}

export function runScenario(scenario: Scenario, controls: ScenarioControls = {}): Promise<ScriptRun> {
  return withTables(runScript, scenario, controls);
}
