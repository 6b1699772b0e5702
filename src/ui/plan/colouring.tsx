import type { ReactNode } from "react";
import { type Colouring, HEAT_STEPS } from "./scene/readings.ts";

interface ColouringSelectProps {
  readonly value: Colouring;
  /** Whether the profile has times. */
  readonly timed: boolean;
  onChange(value: Colouring): void;
}

export function ColouringSelect({ value, timed, onChange }: ColouringSelectProps): ReactNode {
  return (
    <select
      className="field small colouring"
      aria-label="Colour by"
      title="Colour by"
      value={value}
      onChange={(event) => onChange(event.target.value as Colouring)}
    >
      <option value="cte">Colour: CTEs</option>
      {timed && <option value="time">Colour: time</option>}
      <option value="error">Colour: estimates</option>
    </select>
  );
}

export function HeatLegend({ colouring, fused }: { colouring: "time" | "error"; fused: boolean }): ReactNode {
  const title = colouring === "error" ? "Estimate off by" : `${fused ? "Pipeline" : "Operator"}'s share of the time`;
  return (
    <p className="heat-legend plan-drawing">
      {title}
      {HEAT_STEPS[colouring].map((step, i) => (
        <span key={step} className={`heat-${i + 1}`}>
          {colouring === "time" ? `${step * 100}%` : `${step}×`}+
        </span>
      ))}
    </p>
  );
}
