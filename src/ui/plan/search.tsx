import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { IconButton } from "../kit/controls.tsx";
import type { Item } from "./scene/outline.ts";

/** The items that mention the text anywhere, even in what only the inspector shows. */
export function findItems(items: readonly Item[], text: string): Item[] {
  const sought = text.trim().toLowerCase();
  const mentions = (words: string): boolean => words.toLowerCase().includes(sought);
  if (!sought) return [];
  return items.filter(
    ({ view, frames, tags }) =>
      mentions(`${view.operator} ${view.detail}`) ||
      view.properties.some(({ value }) => mentions(value)) ||
      [...frames, ...tags].some(({ name }) => mentions(name)),
  );
}

interface SearchProps {
  readonly text: string;
  readonly found: readonly Item[];
  readonly active?: Item;
  onChange(text: string): void;
  onGo(item: Item): void;
  onClose(): void;
}

export function Search({ text, found, active, onChange, onGo, onClose }: SearchProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  const position = active ? found.indexOf(active) : -1;
  const step = (by: number): void => {
    const next = found.at((Math.max(position, by > 0 ? -1 : 0) + by) % found.length);
    if (next) onGo(next);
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
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <span className="muted" aria-live="polite">
        {text.trim() && (position < 0 ? `${found.length} found` : `${position + 1} of ${found.length}`)}
      </span>
      <IconButton icon={ChevronUp} label="Previous match" disabled={found.length === 0} onClick={() => step(-1)} />
      <IconButton icon={ChevronDown} label="Next match" disabled={found.length === 0} onClick={() => step(1)} />
      <IconButton icon={X} label="Close the search" onClick={onClose} />
    </div>
  );
}
