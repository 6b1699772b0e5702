import { loadDataset } from "../src/data/datasets.ts";
import { readTable } from "../src/data/import.ts";
import { Catalog } from "../src/engine/catalog/catalog.ts";
import type { Table } from "../src/engine/catalog/table.ts";
import tpchScript from "../src/engine/physical/golden/tpch.sql?raw";
import { runScript } from "../src/engine/session/script.ts";
import { Database } from "../src/library/index.ts";
import { Contest } from "./contest.ts";
import { benchmarkCtes, type Workload } from "./cte.ts";
import { cteReportText } from "./cte-report.ts";
import { joinsReport, type RecordedQuery, statsReport } from "./estimates.ts";
import { FEATURE_QUERIES, featureTables } from "./features.ts";
import { FUNCTION_QUERIES, logTable } from "./functions.ts";
import { loadingReport } from "./loading.ts";
import { plansReport } from "./plans.ts";
import { SIZE_QUERIES, SIZE_TABLES } from "./query-size.ts";
import { raceReport } from "./report.ts";
import { SMALL_QUERIES } from "./small-queries.ts";
import { timed } from "./timing.ts";
import { WORKLOADS } from "./workloads/index.ts";
import type { GeneratedWorkload } from "./workloads/workload.ts";

export interface SuiteRequest {
  /** The paths in the data folder. */
  readonly files: readonly string[];
  /** A pattern for the names of the queries to run. */
  readonly only: string;
  readonly rounds: number;
  /** Of a generated workload's largest table. */
  readonly rows: number;
  /** The milliseconds of native DuckDB, by the name of the query. */
  readonly native?: Readonly<Record<string, number>>;
}

type Queries = Iterable<readonly [string, string]>;

async function fetchAll<Content>(
  { files }: SuiteRequest,
  folder: string,
  read: (response: Response) => Promise<Content>,
): Promise<Map<string, Content>> {
  const contents = new Map<string, Content>();
  for (const path of files.filter((file) => file.startsWith(`${folder}/`))) {
    contents.set(path.slice(folder.length + 1).replace(/\.\w+$/, ""), await read(await fetch(`/${path}`)));
  }
  return contents;
}

/** Ends a suite that needs recorded files, which are kept outside the repository. */
export class MissingFiles extends Error {}

function hasFiles({ files }: SuiteRequest, name: string): boolean {
  return files.some((file) => file.startsWith(`${name}/`));
}

async function workload(request: SuiteRequest, name: string): Promise<Workload> {
  if (!hasFiles(request, name))
    throw new MissingFiles(`it needs the files in ${name}/. Name their folder with --data.`);
  return {
    tables: await fetchAll(request, `${name}/data`, async (response) => new Uint8Array(await response.arrayBuffer())),
    queries: await fetchAll(request, `${name}/queries`, (response) => response.text()),
  };
}

async function raceAll(contest: Contest, queries: Queries, { only, rounds, native }: SuiteRequest): Promise<string> {
  const races = [];
  for (const [name, sql] of queries)
    if (new RegExp(only).test(name)) races.push({ ...(await contest.race(name, sql, rounds)), native: native?.[name] });
  return races.length > 0 ? raceReport(races) : "";
}

async function raceLoaded(load: () => Promise<Table[]>, queries: Queries, request: SuiteRequest): Promise<string> {
  const contest = await Contest.start();
  const [loadMs, tables] = await timed(load);
  await contest.add(tables);
  const report = await raceAll(contest, queries, request);
  const loading = `Loading with statistics: ${loadMs.toFixed(0)} ms. Copying to DuckDB: ${contest.copyMs.toFixed(0)} ms.`;
  const [[duckDbBytes]] = (await contest.duckDb.query("SELECT sum(memory_usage_bytes) FROM duckdb_memory()")).values();
  const [ours, theirs] = [contest.peakBytes, Number(duckDbBytes)].map((bytes) => (bytes / 1e6).toFixed(0));
  return `${report}\n\n${loading}\nOur largest working memory was ${ours} MB. DuckDB's tables take ${theirs} MB.`;
}

async function raceWorkload({ tables, queries }: GeneratedWorkload, request: SuiteRequest): Promise<string> {
  // Only making the tables gets more than the default memory limit.
  const make = async (): Promise<Table[]> =>
    (await runScript(Catalog.empty, tables(request.rows), { memory_limit: "4GB" })).catalog.tables();
  return raceLoaded(make, Object.entries(queries), request);
}

const STATS_JOINS_PER_RACE = 6;
const MOST_JOINED_ROWS = 2e7;

/** A spread of the recorded joins, counted as the benchmark counts them. */
async function statsJoins(): Promise<Queries> {
  const recorded: RecordedQuery[] = await (await fetch("/stats/queries.json")).json();
  return recorded
    .filter(({ kind, rows }) => kind === "join" && rows <= MOST_JOINED_ROWS)
    .map(({ sql }, i) => [`join ${i}`, sql.replace("*", "count(*)")] as const)
    .filter((_, i) => i % STATS_JOINS_PER_RACE === 0);
}

async function raceFiles(request: SuiteRequest, name: string, queriesOf?: () => Promise<Queries>): Promise<string> {
  const { tables, queries } = await workload(request, name);
  const load = async (): Promise<Table[]> => {
    const loaded = [];
    for (const [table, bytes] of tables)
      loaded.push({ schema: "main", name: table, ...(await readTable(bytes, `${table}.parquet`)) });
    for (const { data } of loaded) data.prepare();
    return loaded;
  };
  return raceLoaded(load, (await queriesOf?.()) ?? queries, request);
}

/** Without the benchmark's own queries, the repository's wording of the same 22 questions. */
async function raceGenerated(request: SuiteRequest, scale: number): Promise<string> {
  const isRecorded = hasFiles(request, "tpch");
  const queries = isRecorded
    ? await fetchAll(request, "tpch/queries", (response) => response.text())
    : [...tpchScript.matchAll(/^-- Q(\d+)\n([^;]+)/gm)].map(([, n, sql]) => [`q${n.padStart(2, "0")}`, sql] as const);
  const report = await raceLoaded(() => loadDataset({ name: "tpch", scale }), queries, request);
  return isRecorded ? report : `${report}\nThe tables are generated, and the queries are the repository's own.`;
}

async function databaseOf({ tables }: Workload): Promise<Database> {
  const database = new Database();
  for (const [table, bytes] of tables) await database.importFile(table, bytes, `${table}.parquet`);
  return database;
}

async function rankPlans(request: SuiteRequest, name: string): Promise<string> {
  const files = await workload(request, name);
  const queries = [...files.queries].filter(([query]) => new RegExp(request.only).test(query));
  return plansReport(await databaseOf(files), queries, request.rounds);
}

export const suites: Record<string, (request: SuiteRequest) => Promise<string>> = {
  tpch: (request) => (hasFiles(request, "tpch") ? raceFiles(request, "tpch") : raceGenerated(request, 0.1)),
  ...Object.fromEntries(
    Object.entries(WORKLOADS).map(([name, each]) => [name, (request) => raceWorkload(each, request)]),
  ),
  stats: (request) => raceFiles(request, "stats", statsJoins),
  tpcds: (request) => raceFiles(request, "tpcds"),
  scale1: (request) => raceGenerated(request, 1),
  small: (request) => raceLoaded(() => loadDataset({ name: "shop" }), Object.entries(SMALL_QUERIES), request),
  async features(request) {
    const contest = await Contest.start();
    const reports = [];
    for (const rows of [10_000, 100_000, 1_000_000]) {
      await contest.create(featureTables(rows));
      const queries = Object.entries(FEATURE_QUERIES).map(([name, sql]) => [`${name} ${rows / 1000}k`, sql] as const);
      reports.push(await raceAll(contest, queries, request));
    }
    return reports.join("\n\n");
  },
  async functions(request) {
    const contest = await Contest.start();
    await contest.create(logTable(1_000_000));
    return raceAll(contest, Object.entries(FUNCTION_QUERIES), request);
  },
  async size(request) {
    const contest = await Contest.start();
    await contest.create(SIZE_TABLES);
    return raceAll(contest, Object.entries(SIZE_QUERIES), request);
  },
  loading: ({ rounds, only }) => loadingReport(rounds, new RegExp(only)),
  async estimates(request) {
    const stats = await databaseOf(await workload(request, "stats"));
    const lines = [await statsReport(stats, await (await fetch("/stats/queries.json")).json())];
    for (const [name, label] of Object.entries({ tpch: "TPC-H", tpcds: "TPC-DS" })) {
      const files = await workload(request, name);
      lines.push(await joinsReport(label, await databaseOf(files), files.queries.values()));
    }
    return lines.join("\n");
  },
  plans: (request) => rankPlans(request, "tpch"),
  "tpcds-plans": (request) => rankPlans(request, "tpcds"),
  async ctes(request) {
    const [tpcds, tpch] = [await workload(request, "tpcds"), await workload(request, "tpch")];
    return cteReportText(await benchmarkCtes(Database, tpcds, tpch, request.rounds));
  },
};
