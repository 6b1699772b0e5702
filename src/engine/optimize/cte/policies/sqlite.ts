import type { Policy } from "../policy.ts";
import { expandedReferences } from "../query-block.ts";
import { inlined, materialized, times, Verdicts } from "../verdicts.ts";
import { Flattening } from "./sqlite-flattening.ts";

/** SQLite flattens each reference where it can, and ignores volatility. */
export const sqlite: Policy = {
  decide({ graph }) {
    const { unflattened } = new Flattening(graph);
    const references = expandedReferences(graph);
    return new Verdicts(graph).decideEach(graph.innermostFirst, (cte) => {
      const { directive } = cte.definition;
      if (directive === "materialized") return materialized("It is marked MATERIALIZED.");
      const subquery = unflattened.get(cte);
      if (!subquery) return inlined("Its body is simple enough to be flattened into each reader.");
      if (directive) return inlined("It is marked NOT MATERIALIZED, so each reference is an ordinary subquery.");
      const count = references(cte);
      if (count > 1) return materialized(`Read ${times(count)}, and not flattened because ${subquery.obstacle}.`);
      if (!subquery.stored) return inlined("Read only once, as an ordinary subquery.");
      return materialized(
        `Its place in a join cannot be streamed, and it is not flattened because ${subquery.obstacle}.`,
      );
    });
  },
  pushdown: () => ({ filters: true, sparesSharedBodies: true, sparesMarkedBodies: true }),
};
