import { type ReactNode, useEffect } from "react";
import { useStore } from "../store/store.ts";

const SHOWN_MS = 6000;

function dismiss(): void {
  useStore.setState({ message: undefined });
}

export function Toast(): ReactNode {
  const message = useStore((state) => state.message);
  const action = useStore((state) => (state.message?.action?.applies(state) ? state.message.action : undefined));
  useEffect(() => {
    const timer = message && setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);
  return (
    <div aria-live="polite">
      {message && (
        <div className="toast">
          {message.text}
          {action && (
            <button
              type="button"
              onClick={() => {
                dismiss();
                action.perform();
              }}
            >
              {action.label}
            </button>
          )}
        </div>
      )}
    </div>
  );
}
