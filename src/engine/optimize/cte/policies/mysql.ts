import { someExpression } from "../../../logical/expression-tree.ts";
import type { LogicalNode } from "../../../logical/node.ts";
import { isVolatile, outerReads } from "../../../logical/properties.ts";
import { everyPart, volatility } from "../facts.ts";
import type { Cte } from "../graph.ts";
import type { Policy } from "../policy.ts";
import { expandedReferences, mergeObstacle, queryBlock, tablesInBlock } from "../query-block.ts";
import { inlined, materialized, times, type Verdict, Verdicts } from "../verdicts.ts";

const MAX_TABLES_IN_BLOCK = 61;

/** MySQL merges a body into its readers whenever it can. The directives stand for its MERGE and NO_MERGE hints. */
export const mysql: Policy = {
  decide({ graph, settings }) {
    const verdicts = new Verdicts(graph);
    const merges = !/derived_merge\s*=\s*off/i.test(String(settings.optimizer_switch));
    const tables = new Map<Cte, number>();
    const references = expandedReferences(graph);
    const volatileCall = volatility(everyPart);
    return verdicts.decideEach(graph.bodiesFirst, (cte) => {
      const { directive } = cte.definition;
      if (directive === "materialized") return materialized("It is marked MATERIALIZED, which stands for NO_MERGE.");
      if (!merges && !directive) return materialized("The derived_merge flag is off.");
      const call = references(cte) > 1 && volatileCall(cte);
      if (call)
        return materialized(`Read ${times(references(cte))} and its rows depend on the non-deterministic ${call}.`);
      return decide(cte, verdicts, tables);
    });
  },
  pushdown: () => ({ filters: true, sparesSharedBodies: true }),
};

/** `merged` holds the number of tables that each CTE merged so far brings into a block. */
function decide(cte: Cte, { graph }: Verdicts, merged: Map<Cte, number>): Verdict {
  const block = queryBlock(cte.node.body.plan);
  const avoidsMerge = !cte.definition.directive && selectsVaryingSubquery(cte, block);
  const obstacle =
    mergeObstacle(block) ?? (avoidsMerge ? "has a subquery in a select item that is not constant" : undefined);
  if (obstacle) return materialized(`Its body ${obstacle}, so it cannot be merged.`);
  merged.set(cte, tablesInBlock(cte.node.body.plan, graph, merged));
  const readers = new Set(cte.references.map(({ holder }) => holder?.node.body.plan ?? cte.node.input));
  if ([...readers].every((reader) => tablesInBlock(reader, graph, merged) <= MAX_TABLES_IN_BLOCK)) {
    return inlined("Its body only selects, joins and filters, so it is merged into each reader.");
  }
  merged.delete(cte);
  return materialized(`Merging it would put more than ${MAX_TABLES_IN_BLOCK} tables in one query block.`);
}

/** Merging would run such a subquery again at each use of its column. The keys of ORDER BY do not count. */
function selectsVaryingSubquery(cte: Cte, block: readonly LogicalNode[]): boolean {
  const selected = new Set(cte.node.body.columns.map(({ id }) => id));
  return block
    .flatMap((node) => (node.kind === "project" ? node.items : []))
    .some(
      ({ column, expression }) =>
        selected.has(column.id) &&
        someExpression(expression, ({ kind }) => kind === "subquery") &&
        (outerReads(expression).size > 0 || isVolatile(expression)),
    );
}
