import type { Verdict } from "../check/verdict.ts";
import type { Job } from "./job.ts";
import { keptRun, shownRows } from "./last-run.ts";
import type { TextRows } from "./protocol.ts";

/** Calls about the last result, which they name by its id. */
export const resultCalls = {
  rows(_job: Job, id: string, start: number, end: number): TextRows {
    return shownRows(keptRun(id).rows, start, end);
  },

  async verdict({ signal }: Job, id: string): Promise<Verdict> {
    const run = keptRun(id);
    return (await import("./duckdb.ts")).crossCheck.verdict(run, signal);
  },

  async csv({ signal }: Job, id: string): Promise<Blob> {
    const { rows } = keptRun(id);
    return (await import("../share/csv.ts")).resultCsv(rows, signal);
  },

  async sqllogictest(_job: Job, id: string): Promise<Blob> {
    const run = keptRun(id);
    return new Blob([(await import("../share/sqllogictest.ts")).sqllogictest(run)], { type: "text/plain" });
  },
};
