import { wrap } from "comlink";
import type { RunSuite } from "./worker.ts";

// The engine runs in a worker, as it does in the app.
const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
Object.assign(globalThis, { runSuite: wrap<RunSuite>(worker) });
