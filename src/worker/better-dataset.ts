import { type Dataset, datasetChoices, loadDataset } from "../data/datasets.ts";
import { Catalog } from "../engine/catalog/catalog.ts";
import type { Table } from "../engine/catalog/table.ts";
import { planScript, type ScriptRun } from "../engine/session/script.ts";
import { SqlError } from "../engine/types/errors.ts";
import type { Scenario } from "../share/scenario.ts";
import type { Job } from "./job.ts";
import { Recent } from "./recent.ts";
import { optionsFor, planScenario } from "./workspace.ts";

export interface DatasetAdvice {
  readonly dataset: Dataset;
  /** False when the failure may as well be a typing error. */
  readonly certain: boolean;
}

/** Names and types are the same at every scale. */
const TRIAL_SCALE = 0.001;

const samples = datasetChoices.filter(
  ({ name }, i) => name !== "none" && datasetChoices.findIndex((first) => first.name === name) === i,
);
const trialTables = new Recent<Table[]>(samples.length);

function tablesOf(dataset: Dataset): Promise<Table[]> {
  return trialTables.get(dataset.name, () =>
    loadDataset(dataset.name === "tpch" ? { ...dataset, scale: TRIAL_SCALE } : dataset),
  );
}

/** For a query that fails, or gets made-up tables, on the chosen dataset: another on which it fares better. */
export async function betterDataset({ signal }: Job, scenario: Scenario): Promise<DatasetAdvice | undefined> {
  const outcome = await planScenario(scenario, { signal }).catch((error: unknown) => error);
  const failed = outcome instanceof SqlError;
  if (!failed && !(outcome as ScriptRun).inference) return undefined;
  const attempt = (tables: readonly Table[]): Promise<ScriptRun | undefined> => {
    const catalog = tables.reduce((sum, table) => sum.with(table), Catalog.empty);
    return planScript(catalog, scenario.sql, optionsFor(scenario), { signal }).catch(() => undefined);
  };

  const chosen = scenario.data.dataset;
  const withoutSamples = await attempt([]);
  const wanted = withoutSamples?.inference?.tables.map(({ name }) => name.toLowerCase());
  if (withoutSamples && !wanted)
    return failed && chosen.name !== "none" ? { dataset: { name: "none" }, certain: true } : undefined;
  const isLoneSlip = failed && outcome.kind === "catalog" && wanted?.length === 1;
  for (const dataset of samples.filter(({ name }) => name !== chosen.name)) {
    const run = await attempt(await tablesOf(dataset));
    if (run && !run.inference) return { dataset, certain: !isLoneSlip };
  }
  if (!failed || !wanted || chosen.name === "none") return undefined;
  const own = new Set([
    ...(await tablesOf(chosen)).map(({ name }) => name),
    ...scenario.data.files.map(({ table }) => table),
  ]);
  return { dataset: { name: "none" }, certain: outcome.kind === "binder" && wanted.some((name) => !own.has(name)) };
}
