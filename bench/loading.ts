import { AsyncDuckDB, VoidLogger } from "@duckdb/duckdb-wasm";
import workerUrl from "@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url";
import moduleUrl from "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url";
import { Database } from "../src/library/index.ts";
import { medians, timed } from "./contest.ts";
import { pairText } from "./report.ts";

const COLUMNS = ["id", "person", "amount", "day", "page", "url"];
const TABLE = "t (id INTEGER, person INTEGER, amount DOUBLE, day DATE, page VARCHAR, url VARCHAR)";

function makeRows(count: number): (string | number)[][] {
  return Array.from({ length: count }, (_, id) => {
    const mixed = (id * 48271 + 11) % 2147483647;
    const day = new Date(864e5 * (18_000 + (mixed % 1500))).toISOString().slice(0, 10);
    return [id, mixed % 9973, (mixed % 100_000) / 100, day, `page-${mixed % 500}`, `https://example.com/item/${mixed}`];
  });
}

function bytesOf(lines: readonly string[]): Uint8Array {
  return new TextEncoder().encode(lines.join("\n"));
}

/** Getting rows in. This DuckDB is not locked down, so that it can read a file; it has no reader for JSON. */
export async function loadingReport(rounds: number): Promise<string> {
  const duckDb = new AsyncDuckDB(new VoidLogger(), new Worker(workerUrl));
  await duckDb.instantiate(new URL(moduleUrl, location.href).href);
  const connection = await duckDb.connect();
  await connection.query("SET autoinstall_known_extensions = false; SET autoload_known_extensions = false");
  const lines = ["ms                 |    ours  DuckDB   ratio"];
  for (const count of [10_000, 100_000, 1_000_000]) {
    const label = (name: string): string => `${name} ${count / 1000}k`.padEnd(18);
    const rows = makeRows(count);
    const csv = bytesOf([COLUMNS, ...rows].map((row) => row.join()));
    await duckDb.registerFileBuffer(`${count}.csv`, csv.slice());
    const readCsv = (): Promise<unknown> => connection.query(`CREATE OR REPLACE TABLE t AS FROM '${count}.csv'`);
    const csvTimes = await medians(rounds, () => new Database().importFile("t", csv, "t.csv"), readCsv);
    lines.push(`${label("CSV")} | ${pairText(csvTimes)}`);

    const json = bytesOf(
      rows.map((row) => JSON.stringify(Object.fromEntries(COLUMNS.map((name, i) => [name, row[i]])))),
    );
    const [jsonMs] = await timed(() => new Database().importFile("t", json, "t.jsonl"));
    lines.push(`${label("JSON Lines")} | ${jsonMs.toFixed(1).padStart(7)}`);

    if (count > 100_000) continue;
    const values = rows.map((row) => `(${row.map((value) => (typeof value === "string" ? `'${value}'` : value))})`);
    const insert = `CREATE OR REPLACE TABLE ${TABLE}; INSERT INTO t VALUES ${values}`;
    lines.push(
      `${label("INSERT")} | ${pairText(
        await medians(
          rounds,
          () => new Database().run(insert),
          () => connection.query(insert),
        ),
      )}`,
    );
  }
  return lines.join("\n");
}
