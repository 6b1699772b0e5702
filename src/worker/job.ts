/** The first argument of every call that the worker serves. */
export interface Job<Progress = never> {
  /** Aborted when the page cancels the call. */
  readonly signal: AbortSignal;
  report(progress: Progress): void;
}
