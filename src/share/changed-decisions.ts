import type { Link } from "./link.ts";

type Decisions = NonNullable<Link["decisions"]>;

/** A phrase for each CTE that is now decided otherwise than when a link was made. */
export function changedDecisions(then: Decisions, now: Decisions): string[] {
  return now.flatMap(({ name, decision }, index) => {
    const before = then.at(index);
    return before?.name === name && before.decision !== decision
      ? [`${name} was ${before.decision} and is now ${decision}`]
      : [];
  });
}
