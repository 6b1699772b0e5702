import { type Dataset, datasetLabel, loadDataset } from "../data/datasets.ts";
import { Catalog, DEFAULT_SCHEMA, displayName } from "../engine/catalog/catalog.ts";
import type { Table } from "../engine/catalog/table.ts";
import type { Options } from "../engine/common/option.ts";
import { CteHistory } from "../engine/optimize/cte/index.ts";
import { ScriptMemo } from "../engine/session/reuse.ts";
import type { ScriptControls, ScriptRun } from "../engine/session/script.ts";
import { mentionsFile } from "../share/mentions.ts";
import type { AssumedCount, FileTable, Scenario } from "../share/scenario.ts";
import { isTemplate } from "../templates/detect.ts";
import { planInput, runInput } from "../templates/index.ts";
import { templateOptions } from "../templates/options.ts";
import type { Activity } from "./protocol.ts";
import { Recent } from "./recent.ts";

/**
 * Makes the tables that a scenario names. They all come from seeds and stored files, so a new worker lacks nothing.
 * A name means the script's own table, then the user's file, then the sample's. Tables are made up only when that is
 * the chosen dataset, so never beside a sample.
 */

/** The page plans other engines' SQL as far as it can. Whether it also makes tables up is for the dataset to say. */
const PAGE_DEFAULTS: Options = { infer_tables: true };

export interface ScenarioControls extends ScriptControls {
  onLoading?(activity: Activity): void;
}

/** What the runs that the user asked for have measured. Every plan reads it, so that all tabs show the same one. */
export const history = new CteHistory();

// The caches keep two entries, for a comparison with a pinned scenario.
const datasets = new Recent<Table[]>(2);
const catalogs = new Recent<Catalog>(2);
const memos = new Recent<ScriptMemo>(2);

/** Names and types are the same at every scale. */
const SMALLEST_SCALE = 0.001;
const smallDatasets = new Recent<Table[]>(4);

/** The calls that want progress. Loading belongs to no one call: it goes on after a cancellation, for the next call. */
const watchers = new Set<ScenarioControls>();

function announce(what: string, fraction: number): void {
  for (const watcher of watchers) watcher.onLoading?.({ kind: "loading", what, fraction });
}

/** Only the `wanted` files are read, because a large one takes seconds. The others are there by name and type. */
async function withFiles(
  samples: Table[],
  files: readonly FileTable[],
  wanted: readonly FileTable[],
): Promise<Catalog> {
  let catalog = samples.reduce((all, table) => all.with(table), Catalog.empty);
  for (const file of files) {
    if (file.source === "removed") catalog = catalog.without({ schema: DEFAULT_SCHEMA, name: file.table });
    else {
      const { fileTable } = await import("./file-tables.ts");
      catalog = catalog.with(await fileTable(file, wanted.includes(file) ? announce : undefined));
    }
  }
  return catalog;
}

export function catalogFor({ sql, options, data: { dataset, files } }: Scenario): Promise<Catalog> {
  // A template could spell any name.
  const wanted = isTemplate(sql, options) ? files : files.filter(mentionsFile(sql));
  return catalogs.get(JSON.stringify([dataset, files, wanted]), async () => {
    const label = datasetLabel(dataset);
    const onProgress = (done: number): void => announce(label, done);
    const samples = await datasets.get(label, () => loadDataset(dataset, { onProgress }));
    if (files.length > 0) (await import("./file-tables.ts")).keepOnly(files);
    return withFiles(samples, files, wanted);
  });
}

/** The scenario's tables with their columns, but not their real rows, which may take seconds to load. */
export async function describedCatalog({ data: { dataset, files } }: Scenario): Promise<Catalog> {
  const small: Dataset = dataset.name === "tpch" ? { ...dataset, scale: SMALLEST_SCALE } : dataset;
  return withFiles(await smallDatasets.get(dataset.name, () => loadDataset(small)), files, []);
}

function optionsFor({ options }: Scenario): Options {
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

function controlsFor({ data }: Scenario, readsFiles: boolean): ScriptControls {
  return {
    assume: data.sizes.length > 0 ? assuming(data.sizes) : undefined,
    knownTablesOnly: data.dataset.name !== "made up",
    openFile: async (file) =>
      (await import("./file-tables.ts")).openFile(file, data.files, readsFiles ? announce : undefined),
  };
}

async function withTables(script: typeof runInput, scenario: Scenario, controls: ScenarioControls): Promise<ScriptRun> {
  watchers.add(controls);
  const catalog = await catalogFor(scenario).finally(() => watchers.delete(controls));
  const { sql, options } = scenario;
  const key = JSON.stringify([sql, templateOptions.map(({ name }) => options[name])]);
  const memo = await memos.get(key, async () => new ScriptMemo());
  controls.signal?.throwIfAborted();
  return script(catalog, sql, optionsFor(scenario), { ...controlsFor(scenario, true), memo, ...controls });
}

/** Resolves the script's names and types, at once: it loads no rows, and neither optimizes nor runs a query. */
export async function bindScenario(scenario: Scenario, controls: ScriptControls, start?: Catalog): Promise<ScriptRun> {
  const catalog = start ?? (await describedCatalog(scenario));
  const all = { ...controlsFor(scenario, false), ...controls, bindOnly: true };
  return planInput(catalog, scenario.sql, optionsFor(scenario), all);
}

export function planScenario(scenario: Scenario, controls: ScenarioControls = {}): Promise<ScriptRun> {
  return withTables(planInput, scenario, { history, ...controls });
}

export function runScenario(scenario: Scenario, controls: ScenarioControls = {}): Promise<ScriptRun> {
  return withTables(runInput, scenario, controls);
}
