import { ignoringDirective, type Policy } from "../policy.ts";
import { inlined, Verdicts } from "../verdicts.ts";

export const trino: Policy = {
  decide: ({ graph }) =>
    new Verdicts(graph).decideEach(graph.bodiesFirst, (cte) =>
      inlined(`Every CTE is inlined, however often it is read${ignoringDirective(cte, "Trino")}`),
    ),
};
