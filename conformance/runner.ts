import { type ChildProcess, fork } from "node:child_process";
import type { Request } from "./child.ts";
import type { Judgement } from "./judge.ts";

const START_TIMEOUT_MS = 300_000;

/** Runs cases in a child process, and replaces that when it hangs or dies. */
export class Runner {
  private child?: ChildProcess;

  constructor(private readonly stepTimeoutMs: number) {}

  /** One judgement for each step. */
  run(request: Request): Promise<Judgement[]> {
    this.child ??= fork(new URL("./child.ts", import.meta.url));
    const { child } = this;
    const judgements: Judgement[] = [];
    return new Promise((resolve, reject) => {
      let started = false;
      let timer = setTimeout(() => abandon("timed out"), START_TIMEOUT_MS);
      const finish = (): void => {
        clearTimeout(timer);
        child.removeAllListeners();
        resolve(judgements);
      };
      const abandon = (detail: string): void => {
        this.close();
        if (!started) reject(new Error(`Could not start the suite ${request.name}: ${detail}`));
        while (judgements.length < request.steps.length) judgements.push({ outcome: "crashed", detail });
        finish();
      };
      child.on("exit", () => abandon("the process died"));
      child.on("message", (message: Judgement | "started") => {
        if (message === "started") started = true;
        else judgements.push(message);
        clearTimeout(timer);
        timer = setTimeout(() => abandon("timed out"), this.stepTimeoutMs);
        if (judgements.length === request.steps.length) finish();
      });
      child.send(request);
    });
  }

  close(): void {
    this.child?.kill("SIGKILL");
    this.child = undefined;
  }
}
