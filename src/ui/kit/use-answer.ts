import { useEffect, useState } from "react";

export interface Answer<Value> {
  /** The latest answer. While `pending`, it is that of an earlier question. */
  readonly value?: Value;
  readonly error?: Error;
  readonly pending: boolean;
}

/**
 * Asks whenever `ask` changes, so wrap it in `useCallback`. The question before is aborted, and
 * its answer is dropped.
 */
export function useAnswer<Value>(ask: (signal: AbortSignal) => Promise<Value>): Answer<Value> {
  const [last, setLast] = useState<{ ask: unknown; value?: Value; error?: Error }>();
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    ask(signal).then(
      (value) => signal.aborted || setLast({ ask, value }),
      (error: Error) => signal.aborted || setLast({ ask, error }),
    );
    return () => controller.abort();
  }, [ask]);
  const pending = last?.ask !== ask;
  return { value: last?.value, error: pending ? undefined : last?.error, pending };
}
