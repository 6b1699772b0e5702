import type { KeyboardEvent, PointerEvent, ReactNode } from "react";

interface DividerProps {
  readonly label: string;
  readonly orientation: "horizontal" | "vertical";
  /** Its place across its parent, in percent. */
  readonly position: number;
  readonly min: number;
  readonly max: number;
  onMove(position: number): void;
}

const KEY_STEPS: Readonly<Record<string, number>> = {
  ArrowLeft: -3,
  ArrowUp: -3,
  ArrowRight: 3,
  ArrowDown: 3,
  Home: -100,
  End: 100,
};

/** The gap between two panes, which is dragged or moved with the arrow keys. */
export function Divider({ label, orientation, position, min, max, onMove }: DividerProps): ReactNode {
  const moveTo = (to: number): void => onMove(Math.max(min, Math.min(max, to)));

  function drag({ currentTarget, pointerId, clientX, clientY }: PointerEvent<HTMLElement>): void {
    const box = currentTarget.hasPointerCapture(pointerId) && currentTarget.parentElement?.getBoundingClientRect();
    if (box)
      moveTo(100 * (orientation === "vertical" ? (clientX - box.left) / box.width : (clientY - box.top) / box.height));
  }

  function step(event: KeyboardEvent): void {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    moveTo(position + KEY_STEPS[event.key]);
  }

  return (
    <hr
      className="divider"
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={Math.round(position)}
      aria-valuemin={Math.round(min)}
      aria-valuemax={Math.round(max)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={drag}
      onKeyDown={step}
    />
  );
}
