import { seriesOf } from "../../functions/series.ts";
import type { Series } from "../../logical/node.ts";
import { expressionsOf } from "../../logical/node-expressions.ts";
import type { Stage, StreamingJoin } from "../../physical/node.ts";
import { INT64 } from "../../types/exact.ts";
import { withCommonCalls } from "./common.ts";
import { bindExpression, emitExpression, emitRequirement } from "./expression.ts";
import { emitStreamingJoin } from "./join-stages.ts";
import { anyNull } from "./operand.ts";
import type { Build } from "./probe.ts";
import type { Row } from "./row.ts";
import { emitUnnest } from "./unnest.ts";

/** Emits one fused operator. */
export function emitStage(row: Row, stage: Stage, buildOf: (join: StreamingJoin) => Build): void {
  switch (stage.kind) {
    case "filter":
      emitRequirement(row, stage.logical.predicate);
      break;
    case "streamingJoin":
      emitStreamingJoin(row, stage, buildOf(stage));
      break;
    case "series":
      emitSeries(row, stage.logical);
      break;
    case "unnest":
      emitUnnest(row, stage.logical);
      break;
    case "project":
      withCommonCalls(row, expressionsOf(stage.logical), () => {
        for (const { column, expression } of stage.logical.items)
          row.bindings.set(column.id, bindExpression(row, expression));
      });
      break;
    case "sequence":
      break;
  }
}

function emitSeries(row: Row, { name, column, start, stop, step, origin }: Series): void {
  const { kernel } = row;
  const end = stop ?? { kind: "constant", type: column.type, value: INT64.max };
  const args = [start, end, step].map((arg) => emitExpression(row, arg));
  const isNull = anyNull(kernel, args);
  if (isNull) kernel.line(`if (${isNull}) continue;`);
  kernel.markPlace(origin.spans[0]);
  const value = kernel.fresh("value");
  const values = `${kernel.argument(seriesOf(column.type), "series")}(${args.map((arg) => arg.value)}, ${name === "generate_series"})`;
  row.multiply(`for (const ${value} of ${values})`, Number.MAX_SAFE_INTEGER);
  row.bindings.set(column.id, { type: column.type, value });
}
