import type { Series } from "../../logical/node.ts";
import type { Stage, StreamingJoin } from "../../physical/node.ts";
import { INT64 } from "../../types/exact.ts";
import type { KeySet } from "../runtime/key-set.ts";
import { seriesValues } from "../runtime/series.ts";
import { bindExpression, emitExpression, emitRequirement } from "./expression.ts";
import { emitStreamingJoin } from "./join-stages.ts";
import { anyNull, type Operand } from "./operand.ts";
import type { Build } from "./probe.ts";
import type { Row } from "./row.ts";

/** Emits one fused operator. Returns whether it can change the number of rows. */
export function emitStage(row: Row, stage: Stage, buildOf: (join: StreamingJoin) => Build): boolean {
  switch (stage.kind) {
    case "filter":
      emitRequirement(row, stage.logical.predicate);
      return true;
    case "streamingJoin":
      emitStreamingJoin(row, stage, buildOf(stage));
      return true;
    case "series":
      emitSeries(row, stage.logical);
      return true;
    case "project":
      for (const { column, expression } of stage.logical.items)
        row.bindings.set(column.id, bindExpression(row, expression));
      return false;
    case "sequence":
      return false;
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
  const values = `${kernel.argument(seriesValues, "series")}(${args.map((arg) => arg.value)}, ${name === "generate_series"})`;
  row.multiply(`for (const ${value} of ${values})`, Number.MAX_SAFE_INTEGER);
  row.bindings.set(column.id, { type: column.type, value });
}

/** Drops the row unless a join further on has its key. */
export function emitKeyTest({ kernel, sourceRows }: Row, { value, isNull, bounds }: Operand, given: KeySet): void {
  if (!bounds) return;
  const keys = bounds.max - bounds.min < 64 * sourceRows ? given.covering(bounds) : given;
  const min = kernel.literal(keys.bounds.min);
  if (isNull) kernel.line(`if (${isNull}) continue;`);
  if (bounds.min < keys.bounds.min || bounds.max > keys.bounds.max) {
    kernel.line(`if (${value} < ${min} || ${value} > ${kernel.literal(keys.bounds.max)}) continue;`);
  }
  const bit = kernel.define(`(${value} - ${min}) | 0`, "bit");
  kernel.line(`if ((${kernel.argument(keys.bits)}[${bit} >>> 5] >>> ${bit} & 1) === 0) continue;`);
}
