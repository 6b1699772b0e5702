/** Work that yields every so often, to let its driver report progress or cancel it. */
export type Task<Result = void> = Generator<void, Result>;

/** Runs a task without pausing. */
export function finish<Result>(task: Task<Result>): Result {
  for (;;) {
    const step = task.next();
    if (step.done) return step.value;
  }
}

const ROWS_PER_CHUNK = 1 << 14;

/** Calls `work` for one range of rows after another. */
export function* inChunks(length: number, work: (from: number, to: number) => void, size = ROWS_PER_CHUNK): Task {
  for (let from = 0; from < length; from += size) {
    if (from > 0) yield;
    work(from, Math.min(from + size, length));
  }
}

/** The result of work that may or may not have needed a task. */
export function* resultOf<Result extends object>(work: Result | Task<Result>): Task<Result> {
  return "next" in work ? yield* work : work;
}
