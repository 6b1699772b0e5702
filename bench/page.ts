import { wrap } from "comlink";
import type { RunSuite } from "./worker.ts";

interface MemoryMeasurer {
  measureUserAgentSpecificMemory(): Promise<{ breakdown: { bytes: number; attribution: { url: string }[] }[] }>;
}

// The engine runs in a worker, as it does in the app.
const inWorker = wrap<RunSuite>(new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));

/** Everything that the worker still holds: the tables, the scratch buffer and compiled code. */
async function memoryReport(): Promise<string> {
  const { breakdown } = await (performance as unknown as MemoryMeasurer).measureUserAgentSpecificMemory();
  const own = breakdown.filter(({ attribution }) => attribution.some(({ url }) => url.includes("/worker-")));
  return `Our worker holds ${(own.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6).toFixed(0)} MB at the end.`;
}

const runSuite: RunSuite = async (name, request) => {
  const report = await inWorker(name, request);
  return name === "scale1" ? `${report}\n${await memoryReport()}` : report;
};

Object.assign(globalThis, { runSuite });
