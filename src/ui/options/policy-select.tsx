import type { ReactNode } from "react";
import { type PolicyDescription, policies } from "../../engine/optimize/cte/policy-list.ts";
import { Badge } from "../kit/feedback.tsx";
import { useStore } from "../store/store.ts";

const [defaultPolicy] = policies;

export function useChosenPolicy(): PolicyDescription {
  const name = useStore((state) => state.scenario.options.cte_policy);
  return policies.find((policy) => policy.name === name) ?? defaultPolicy;
}

function choices(own: boolean): ReactNode {
  return policies
    .filter((policy) => (policy.evidence === "own") === own)
    .map(({ name, label }) => (
      <option key={name} value={name}>
        {label}
      </option>
    ));
}

export function PolicySelect(): ReactNode {
  const chosen = useChosenPolicy();
  const setOption = useStore((state) => state.setOption);
  const inForce = useStore(({ planned, scenario }) =>
    planned?.scenario.options === scenario.options ? planned.policy : chosen.name,
  );
  return (
    <div className="policy row">
      <label htmlFor="cte-policy">CTE policy</label>
      <select
        id="cte-policy"
        className="field"
        title={chosen.summary}
        value={chosen.name}
        onChange={({ target }) =>
          setOption("cte_policy", target.value === defaultPolicy.name ? undefined : target.value)
        }
      >
        <optgroup label="Planground">{choices(true)}</optgroup>
        <optgroup label="As another engine decides">{choices(false)}</optgroup>
      </select>
      {inForce !== chosen.name && <Badge tone="warn">SET makes it {inForce}</Badge>}
    </div>
  );
}
