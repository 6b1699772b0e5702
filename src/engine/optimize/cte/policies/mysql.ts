import { subqueriesOf } from "../../../logical/node-expressions.ts";
import type { Cte } from "../graph.ts";
import type { Policy } from "../policy.ts";
import { mergeObstacle, queryBlock, tablesInBlock } from "../query-block.ts";
import { inlined, materialized, type Verdict, Verdicts } from "../verdicts.ts";

const MAX_TABLES_IN_BLOCK = 61;

/** MySQL merges a body into its readers whenever it can. The directives stand for its MERGE and NO_MERGE hints. */
export const mysql: Policy = {
  decide({ graph, settings }) {
    const verdicts = new Verdicts(graph);
    const merges = !/derived_merge\s*=\s*off/i.test(String(settings.optimizer_switch));
    const tables = new Map<Cte, number>();
    return verdicts.decideEach(graph.bodiesFirst, (cte) => {
      const { directive } = cte.definition;
      if (directive === "materialized") return materialized("It is marked MATERIALIZED, which stands for NO_MERGE.");
      if (!merges && !directive) return materialized("The derived_merge flag is off.");
      return decide(cte, verdicts, tables);
    });
  },
};

/** `merged` holds the number of tables that each CTE merged so far brings into a block. */
function decide(cte: Cte, { graph }: Verdicts, merged: Map<Cte, number>): Verdict {
  const block = queryBlock(cte.node.body.plan);
  const selectsSubquery = block.some((node) => node.kind === "project" && subqueriesOf(node).length > 0);
  const obstacle = mergeObstacle(block) ?? (selectsSubquery ? "has a subquery in its select list" : undefined);
  if (obstacle) return materialized(`Its body ${obstacle}, so it cannot be merged.`);
  merged.set(cte, tablesInBlock(cte.node.body.plan, graph, merged));
  const readers = new Set(cte.references.map(({ holder }) => holder?.node.body.plan ?? cte.node.input));
  if ([...readers].every((reader) => tablesInBlock(reader, graph, merged) <= MAX_TABLES_IN_BLOCK)) {
    return inlined("Its body only selects, joins and filters, so it is merged into each reader.");
  }
  merged.delete(cte);
  return materialized(`Merging it would put more than ${MAX_TABLES_IN_BLOCK} tables in one query block.`);
}
