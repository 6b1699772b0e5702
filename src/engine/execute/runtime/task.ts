/** Work that yields every so often, to let its driver report progress or cancel it. */
export type Task<Result = void> = Generator<void, Result>;

/** Runs a task without pausing. */
export function finish<Result>(task: Task<Result>): Result {
  for (;;) {
    const step = task.next();
    if (step.done) return step.value;
  }
}
