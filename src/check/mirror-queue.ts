import { cancelled, type DuckDb, stopIfCancelled } from "./duckdb/client.ts";
import { Mirror } from "./mirror.ts";

/** How long a cancelled job may go on before its DuckDB is ended. It cannot be interrupted while it plans. */
const GRACE_MS = 2000;

/** Lends one DuckDB to one job at a time, and replaces it when it breaks or will not stop. */
export class MirrorQueue {
  #mirror?: Mirror;
  #idle: Promise<unknown> = Promise.resolve();

  constructor(private readonly start: () => Promise<DuckDb>) {}

  /** Rejects as soon as it is cancelled, even while the job winds down. */
  run<T>(signal: AbortSignal, job: (mirror: Mirror) => Promise<T>): Promise<T> {
    const turn = this.#idle.then(() => this.#take(signal, job));
    this.#idle = turn.catch(() => {});
    return untilCancelled(turn, signal, 0);
  }

  async close(): Promise<void> {
    const mirror = this.#mirror;
    this.#mirror = undefined;
    await mirror?.duckDb.close();
  }

  async #take<T>(signal: AbortSignal, job: (mirror: Mirror) => Promise<T>): Promise<T> {
    stopIfCancelled(signal);
    this.#mirror ??= await this.#started();
    const mirror = this.#mirror;
    stopIfCancelled(signal);
    let running = true;
    try {
      const work = job(mirror).finally(() => {
        running = false;
      });
      return await untilCancelled(work, signal, GRACE_MS);
    } finally {
      if (running || mirror.broken) await this.close().catch(() => {});
    }
  }

  async #started(): Promise<Mirror> {
    try {
      return new Mirror(await this.start());
    } catch (error) {
      throw new Error(`DuckDB failed to load: ${(error as Error).message}`);
    }
  }
}

function untilCancelled<T>(work: Promise<T>, signal: AbortSignal, graceMs: number): Promise<T> {
  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const giveUp = (): void => {
      timer = setTimeout(() => reject(cancelled()), graceMs);
    };
    signal.addEventListener("abort", giveUp);
    if (signal.aborted) giveUp();
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener("abort", giveUp);
    });
  });
}
