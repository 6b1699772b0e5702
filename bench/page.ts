import { wrap } from "comlink";
import type { RunSuite } from "./worker.ts";

interface MemoryMeasurer {
  measureUserAgentSpecificMemory(): Promise<{ breakdown: { bytes: number; attribution: { url: string }[] }[] }>;
}

// The engine runs in a worker, as it does in the app.
const inWorker = wrap<RunSuite>(new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));

/** WebAssembly memory never shrinks, so what DuckDB's worker holds at the end is its peak. */
async function memoryReport(): Promise<string> {
  const { breakdown } = await (performance as unknown as MemoryMeasurer).measureUserAgentSpecificMemory();
  const megabytes = (script: string): string => {
    const own = breakdown.filter(({ attribution }) => attribution.some(({ url }) => url.includes(script)));
    return (own.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6).toFixed(0);
  };
  return `Held at the end: ${megabytes("/worker-")} MB by our worker, ${megabytes("duckdb")} MB by DuckDB's.`;
}

const runSuite: RunSuite = async (name, request) => {
  const report = await inWorker(name, request);
  return name === "scale1" ? `${report}\n${await memoryReport()}` : report;
};

Object.assign(globalThis, { runSuite });
