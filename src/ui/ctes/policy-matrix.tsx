import type { ReactNode } from "react";
import { evidenceLabels, policies } from "../../engine/optimize/cte/policy-list.ts";
import { classes } from "../kit/controls.tsx";
import { CteName, Notice } from "../kit/feedback.tsx";
import { Awaiting } from "../plan/tab-parts.tsx";
import type { Planned } from "../store/run-slice.ts";
import { useStore } from "../store/store.ts";
import { cteClass } from "../theme/cte-color.ts";
import { pointsAtCte } from "./cte-focus.ts";
import { Decision } from "./decision.tsx";
import { useVerdicts } from "./use-verdicts.ts";
import "./policy-matrix.css";

/** Always inlining and always materializing hold no surprise, so they come last. */
const isBlanket = ({ name }: { name: string }): boolean => name === "inline" || name === "materialize";
const ROWS = [...policies.filter((policy) => !isBlanket(policy)), ...policies.filter(isBlanket)];

export function PolicyMatrix({ planned }: { planned: Planned }): ReactNode {
  const { value, error, pending } = useVerdicts(planned);
  const setOption = useStore((state) => state.setOption);
  if (!value) return <Awaiting error={error}>Asking every policy</Awaiting>;
  const chosen = planned.scenario.options.cte_policy;
  return (
    <>
      {chosen !== undefined && chosen !== planned.policy && (
        <Notice tone="warn">
          A SET statement in the script chooses the policy. Remove it to see another engine's plan.
        </Notice>
      )}
      <table className="table policy-matrix" aria-label="Decisions of every engine" aria-busy={pending}>
        <thead>
          <tr>
            <th>Engine</th>
            {planned.ctes.map((cte) => (
              <th key={cte.index} {...pointsAtCte(cte)}>
                <CteName cte={{ index: cte.index, name: cte.name }} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {ROWS.map(({ name, label, version, evidence }) => {
            const verdicts = new Map(
              value.find(({ policy }) => policy === name)?.verdicts.map((verdict) => [verdict.index, verdict]),
            );
            return (
              // The button in the row's header takes the keyboard, and its click bubbles here.
              <tr
                key={name}
                className={classes(name === planned.policy && "current")}
                onClick={() => setOption("cte_policy", name)}
              >
                <th scope="row">
                  <button type="button" aria-pressed={name === planned.policy} title={`Show the plan under ${label}`}>
                    {label} {version && <span className="muted">{version}</span>}
                  </button>
                  <div className="evidence">{evidenceLabels[evidence]}</div>
                </th>
                {planned.ctes.map(({ index }) => {
                  const verdict = verdicts.get(index);
                  return (
                    <td key={index} className={cteClass(index)}>
                      {verdict && <Decision {...verdict} />}
                      <div className="fine-print">{verdict?.reason}</div>
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
      </table>
    </>
  );
}
