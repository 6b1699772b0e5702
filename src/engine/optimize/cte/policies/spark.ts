import { isCorrelated, volatility } from "../facts.ts";
import { writtenReferences } from "../graph.ts";
import { directed, type Policy, pushEverything } from "../policy.ts";
import { inlined, materialized, times, Verdicts } from "../verdicts.ts";

/** Spark decides in order of definition, so a body turns non-deterministic when such a CTE is inlined into it. */
export const spark: Policy = {
  decide({ graph }) {
    const verdicts = new Verdicts(graph);
    const volatileCall = volatility((cte) => verdicts.parts(cte));
    return verdicts.decideEach(graph.bodiesFirst, (cte) => {
      const asked = directed(cte);
      if (asked) return asked;
      const count = writtenReferences(cte.references.filter(({ holder }) => holder?.used ?? true)).length;
      if (count === 1) return inlined("Referenced once as written.");
      const referenced = `Referenced ${times(count)}`;
      const call = volatileCall(cte);
      if (!call) return inlined(`${referenced}, but its body is deterministic.`);
      if (isCorrelated(cte)) return inlined(`${referenced}, but its body is correlated.`);
      return materialized(`${referenced} and its body calls the non-deterministic ${call}.`);
    });
  },
  pushdown: pushEverything,
};
