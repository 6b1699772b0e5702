import { directed, type Policy, pushEverything } from "../policy.ts";
import { inlined, materialized, type Verdict, Verdicts } from "../verdicts.ts";

function always(verdict: Verdict): Policy {
  return {
    decide: ({ graph }) => new Verdicts(graph).decideEach(graph.bodiesFirst, (cte) => directed(cte) ?? verdict),
    pushdown: pushEverything,
  };
}

export const inline = always(inlined("It has no directive, and the policy inlines every such CTE."));

export const materialize = always(materialized("It has no directive, and the policy materializes every such CTE."));
