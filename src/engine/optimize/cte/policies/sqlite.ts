import type { Policy } from "../policy.ts";
import { mergeObstacle, queryBlock } from "../query-block.ts";
import { inlined, materialized, times, Verdicts } from "../verdicts.ts";

/** SQLite ignores volatility. Of its many conditions for flattening, those on the body are modelled. */
export const sqlite: Policy = {
  decide({ graph }) {
    const verdicts = new Verdicts(graph);
    return verdicts.decideEach(graph.innermostFirst, (cte) => {
      const { directive } = cte.definition;
      if (directive === "materialized") return materialized("It is marked MATERIALIZED.");
      const obstacle = mergeObstacle(queryBlock(cte.node.body.plan));
      if (!obstacle) return inlined("Its body is simple enough to be flattened into each reader.");
      if (directive) return inlined("It is marked NOT MATERIALIZED, so each reference is an ordinary subquery.");
      const count = verdicts.count(cte);
      if (count === 1) return inlined("Read only once, as an ordinary subquery.");
      return materialized(`Read ${times(count)} and its body ${obstacle}, so it cannot be flattened.`);
    });
  },
};
