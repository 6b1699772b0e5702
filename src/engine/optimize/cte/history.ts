import type { ProducerProfile } from "../../explain/views.ts";
import { estimateRows } from "../../logical/estimates/index.ts";
import type { Expression } from "../../logical/expression.ts";
import { walkExpression } from "../../logical/expression-tree.ts";
import type { LogicalNode } from "../../logical/node.ts";
import { expressionsOf } from "../../logical/node-expressions.ts";
import { walkPlan } from "../../logical/node-tree.ts";
import { expressionKey } from "../../logical/properties.ts";
import type { Cte, CteGraph } from "./graph.ts";
import type { Verdicts } from "./verdicts.ts";

export interface MeasuredRun {
  readonly executeMs: number;
  readonly producers: readonly ProducerProfile[];
}

export class Measurements {
  fasterThan(_verdicts: Verdicts): Verdicts | undefined {
    return undefined;
  }
  storageCorrection(_cte: Cte, _plan: LogicalNode): number {
    return 0;
  }
  record(_verdicts: Verdicts, _run: MeasuredRun): void {}
}
export class CteHistory {
  of(_graph: CteGraph): Measurements {
    return new Measurements();
  }
}
