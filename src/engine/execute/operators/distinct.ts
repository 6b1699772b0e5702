import { estimateRows } from "../../logical/estimates/index.ts";
import type { Distinct } from "../../physical/node.ts";
import { bindExpression } from "../codegen/expression.ts";
import { emitGroups } from "../codegen/grouping.ts";
import { type Demand, demandFor, filtersOn } from "../demand.ts";
import { demandedBindings, runInto } from "../pipeline/drive.ts";
import type { Run } from "../run.ts";
import type { Relation } from "../runtime/relation.ts";

export function distinct(run: Run, node: Distinct, demand: Demand): Promise<Relation> {
  const {
    logical: { keys },
    input,
  } = node;
  return runInto(run, input, demandFor(keys, filtersOn(demand.filters, keys), demand), node, (row) => {
    const bindings = keys.map((key) => bindExpression(row, key));
    const kept = demandedBindings(row, input, demand);
    return emitGroups(row, bindings, kept, run.accountOf(node), estimateRows(node.logical)).firstRows;
  });
}
