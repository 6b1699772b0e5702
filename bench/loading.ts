import { AsyncDuckDB, VoidLogger } from "@duckdb/duckdb-wasm";
import workerUrl from "@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url";
import moduleUrl from "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url";
import { Database } from "../src/library/index.ts";
import { pairText } from "./report.ts";
import { medians } from "./timing.ts";

const COLUMNS = ["id", "person", "amount", "day", "page", "url"];
const TABLE = "t (id INTEGER, person INTEGER, amount DOUBLE, day DATE, page VARCHAR, url VARCHAR)";

type Row = (string | number)[];

function rowAt(id: number): Row {
  const mixed = (id * 48271 + 11) % 2147483647;
  const day = new Date(864e5 * (18_000 + (mixed % 1500))).toISOString().slice(0, 10);
  return [id, mixed % 9973, (mixed % 100_000) / 100, day, `page-${mixed % 500}`, `https://example.com/item/${mixed}`];
}

function rowsFrom(first: number, count: number): Row[] {
  return Array.from({ length: count }, (_, i) => rowAt(first + i));
}

const CITIES = ["Zürich", "東京", "Москва", "São Paulo", "Łódź", "Cork"];

/** Other kinds of CSV line, made from the same rows. */
const CSV_KINDS: Record<string, (row: Row, id: number) => string> = {
  quoted: (row, id) => `${row.map((value, i) => `"${value}${i === 4 && id % 4 === 0 ? ', ""new""' : ""}"`)}\r`,
  Unicode: (row, id) => `${row.slice(0, 4)},${CITIES[id % 6]},${CITIES[id % 5]} ${row[2]}`,
  NULLs: (row) => `${row.map((value, i) => ((Number(row[1]) >> i) & 1 && i > 0 ? "" : value))}`,
  "web log": ([id, person, amount, , page, url]) => {
    const seen = new Date(17e11 + ((Number(id) * 48271) % 7_862_400) * 1000)
      .toISOString()
      .slice(0, 19)
      .replace("T", " ");
    const [hit, user] = [id, person].map((n) => BigInt.asUintN(63, (BigInt(n) + 1n) * 0x9e3779b97f4a7c15n));
    return `${hit},${user},${seen},${url}?from=${page},${Number(id) % 9 ? "" : `how to ${person}`},${Number(amount) / 7},${amount}`;
  },
  times: ([id, person, amount]) => {
    const at = new Date(16e11 + Number(id) * 7919).toISOString();
    return `${at.slice(0, 10)} ${at.slice(11, 19)},${at.slice(0, -1)},${at.slice(11, 19)},${Number(person) % 3 === 0},${Number(amount) / 7},${id}`;
  },
};

/** Some of the work of loading waits for the first query that needs it, so these are timed with the load. */
const FIRST_QUERIES = {
  "+ group": "SELECT page, count(*), sum(amount) FROM t GROUP BY page",
  "+ LIKE": "SELECT count(*) FROM t WHERE url LIKE '%777%'",
  "+ by URL": "SELECT url, count(*) AS n FROM t GROUP BY url ORDER BY n DESC, url LIMIT 10",
};

const BLOCK_LINES = 1000;

/** Made a block at a time. Otherwise our heap, which DuckDB does not share, would be full of the lines when timing starts. */
async function fileOf(count: number, lineAt: (line: number) => string, header = ""): Promise<Uint8Array> {
  const blocks = Array.from({ length: count / BLOCK_LINES }, (_, block) => {
    const lines = Array.from({ length: BLOCK_LINES }, (_, i) => `${lineAt(block * BLOCK_LINES + i)}\n`);
    return new TextEncoder().encode(lines.join(""));
  });
  return new Uint8Array(await new Blob([header, ...blocks]).arrayBuffer());
}

async function jsonText(count: number, rounds: number): Promise<string> {
  const json = await fileOf(count, (id) =>
    JSON.stringify(Object.fromEntries(rowAt(id).map((value, i) => [COLUMNS[i], value]))),
  );
  const [ms] = await medians(
    rounds,
    () => new Database().importFile("t", json, "t.jsonl"),
    async () => {},
  );
  return ms.toFixed(1).padStart(7);
}

function insertOf(count: number): string {
  const values = rowsFrom(0, count).map(
    (row) => `(${row.map((value) => (typeof value === "string" ? `'${value}'` : value))})`,
  );
  return `CREATE OR REPLACE TABLE ${TABLE}; INSERT INTO t VALUES ${values}`;
}

/** Getting rows in. This DuckDB is not locked down, so that it can read a file; it has no reader for JSON. */
export async function loadingReport(rounds: number, only: RegExp): Promise<string> {
  const duckDb = new AsyncDuckDB(new VoidLogger(), new Worker(workerUrl));
  await duckDb.instantiate(new URL(moduleUrl, location.href).href);
  const connection = await duckDb.connect();
  await connection.query("SET autoinstall_known_extensions = false; SET autoload_known_extensions = false");
  const lines = ["ms                   |    ours  DuckDB   ratio"];
  const raceCsv = async (label: string, csv: Uint8Array, query?: string): Promise<void> => {
    if (!only.test(label)) return;
    const file = `${lines.length}.csv`;
    await duckDb.registerFileBuffer(file, csv.slice());
    const ours = async (): Promise<void> => {
      const database = new Database();
      await database.importFile("t", csv, file);
      if (query) await database.run(query);
    };
    const theirs = (): Promise<unknown> =>
      connection.query(`CREATE OR REPLACE TABLE t AS FROM '${file}'; ${query ?? ""}`);
    const times = await medians(rounds, ours, theirs);
    lines.push(`${label.padEnd(20)} | ${pairText(times)}`);
    await duckDb.dropFile(file);
  };
  for (const count of [10_000, 100_000, 1_000_000]) {
    const label = (name: string): string => `${name} ${count / 1000}k`.padEnd(20);
    const csv = await fileOf(count, (id) => rowAt(id).join(), `${COLUMNS}\n`);
    await raceCsv(label("CSV"), csv);
    for (const [name, query] of Object.entries(FIRST_QUERIES)) await raceCsv(label(`CSV ${name}`), csv, query);

    if (only.test(label("JSON Lines"))) lines.push(`${label("JSON Lines")} | ${await jsonText(count, rounds)}`);
    if (count > 100_000 || !only.test(label("INSERT"))) continue;
    const insert = insertOf(count);
    const times = await medians(
      rounds,
      () => new Database().run(insert),
      () => connection.query(insert),
    );
    lines.push(`${label("INSERT")} | ${pairText(times)}`);
  }
  for (const [kind, lineOf] of Object.entries(CSV_KINDS)) {
    await raceCsv(`CSV ${kind} 300k`, await fileOf(300_000, (id) => lineOf(rowAt(id), id)));
  }
  const wide = await fileOf(5000, (line) => `${rowsFrom(50 * line, 50).map((row) => row.slice(0, 5))}`);
  await raceCsv("CSV 250 columns 5k", wide);
  return lines.join("\n");
}
