import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { IconButton } from "../kit/controls.tsx";
import type { Selection } from "./use-selection.ts";

export function Search({ selection, text }: { selection: Selection; text: string }): ReactNode {
  const { found, active, goTo, setSearch } = selection;
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  const position = active ? found.indexOf(active) : -1;
  const step = (by: number): void => {
    const next = found.at((Math.max(position, by > 0 ? -1 : 0) + by) % found.length);
    if (next) goTo(next);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
  };
  return (
    <div className="plan-search">
      <input
        ref={input}
        className="field small"
        aria-label="Search the plan"
        placeholder="Operator, table, column or CTE"
        value={text}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <span className="muted" aria-live="polite">
        {text.trim() && (position < 0 ? `${found.length} found` : `${position + 1} of ${found.length}`)}
      </span>
      <IconButton icon={ChevronUp} label="Previous match" disabled={found.length === 0} onClick={() => step(-1)} />
      <IconButton icon={ChevronDown} label="Next match" disabled={found.length === 0} onClick={() => step(1)} />
      <IconButton icon={X} label="Close the search" onClick={() => setSearch(undefined)} />
    </div>
  );
}
