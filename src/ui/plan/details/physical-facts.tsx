import type { ReactNode } from "react";
import type { PlanView, Profile } from "../../../engine/common/views.ts";
import { operatorFamily, viewNodes } from "../../../engine/explain/view-tree.ts";
import { Badge } from "../../kit/feedback.tsx";
import { formatCount } from "../../kit/format.ts";
import { pointsAt } from "../focus.ts";
import { Fact } from "./fact.tsx";

interface PhysicalFactsProps {
  readonly view: PlanView;
  readonly plan: PlanView;
  readonly profile?: Profile;
}

/** How an operator of our own physical plan runs, and why. */
export function PhysicalFacts({ view, plan, profile }: PhysicalFactsProps): ReactNode {
  const refinements = profile?.refinements?.[view.id] ?? [];
  return (
    <>
      <Methods view={view} />
      {refinements.length > 0 && <Fact label="At run time">{refinements.map(({ detail }) => detail).join(" ")}</Fact>}
      <Keys view={view} plan={plan} />
      <Cost view={view} total={plan.cost ?? 0} />
    </>
  );
}

function percent(share: number): string {
  return `${Number((100 * share).toPrecision(2))}%`;
}

function Methods({ view }: { view: PlanView }): ReactNode {
  const { methods } = view;
  if (!methods) return null;
  const [counted, note] =
    operatorFamily(view) === "join"
      ? [
          "with input work",
          "Input work is the scans, key tests and sorts that a method needs, on the rows that its inputs give. The plan charges it to the cards where it is done, which may have more rows.",
        ]
      : ["to find the groups", "The operator's cost adds the work that is the same for every method."];
  return (
    <Fact label="Method">
      <ul className="plain-list methods" aria-label="Methods">
        {methods.map(({ method, chosen, cost, reason }, position) => (
          <li key={position}>
            <div className="row">
              <strong>{method}</strong>
              {chosen && <Badge tone="good">chosen</Badge>}
              <span className="spacer" />
              {cost === undefined ? <span className="muted">ruled out</span> : `cost ${formatCount(cost)} ${counted}`}
            </div>
            <span className="muted">{reason}</span>
          </li>
        ))}
      </ul>
      <p className="fine-print">{note}</p>
    </Fact>
  );
}

function Keys({ view, plan }: { view: PlanView; plan: PlanView }): ReactNode {
  const nodes = viewNodes(plan);
  const sent = (view.keyEdges ?? []).flatMap((edge) =>
    nodes.filter(({ id }) => id === edge.to).map((other) => ({ ...edge, other })),
  );
  const received = nodes.flatMap((other) =>
    (other.keyEdges ?? []).filter(({ to }) => to === view.id).map((edge) => ({ ...edge, other })),
  );
  return Object.entries({ "Passes keys": sent, "Gets keys": received }).map(
    ([label, edges]) =>
      edges.length > 0 && (
        <Fact key={label} label={label}>
          <ul className="plain-list">
            {edges.map(({ other, column, share }, position) => (
              <li key={position} {...pointsAt({ spans: other.spans, nodes: new Set([other]) })}>
                {edges === sent
                  ? `To ${other.table ? other.detail : (other.cte ?? other.operator)}`
                  : `From the join on ${other.detail}`}
                , where {percent(share)} of the rows should have one in <code>{column}</code>.
              </li>
            ))}
          </ul>
        </Fact>
      ),
  );
}

function Cost({ view: { ownCost, cost = 0, costTerms = [] }, total }: { view: PlanView; total: number }): ReactNode {
  if (ownCost === undefined) return null;
  return (
    <Fact label="Cost">
      <strong>{formatCount(ownCost)}</strong> for this operator alone
      {total > 0 && `, ${percent(ownCost / total)} of the plan`}
      {cost > ownCost && `; ${formatCount(cost)} with everything below it`}
      <ul className="plain-list" aria-label="Work">
        {costTerms.map((term, position) => (
          <li key={position} className="cost-term">
            <span>
              {formatCount(term.rows)}{" "}
              {Math.round(term.rows) === 1 ? term.work.replace(/(?<=ch)es\b|s\b/, "") : term.work}
            </span>
            <span>{formatCount(term.cost)}</span>
          </li>
        ))}
      </ul>
      <p className="fine-print">Estimated before the run. One unit is one probe of a hash table.</p>
    </Fact>
  );
}
