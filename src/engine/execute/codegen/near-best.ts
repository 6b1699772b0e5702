import { TextWriter, writer } from "../../types/text-writer.ts";
import type { Groups } from "./grouping.ts";
import { type Code, ONLY_GROUP } from "./kernel.ts";
import type { Operand } from "./operand.ts";
import { isUnwritten, type Row, type Unwritten } from "./row.ts";
import { written } from "./unwritten.ts";
import { approximation } from "./wide.ts";

/** Only a value that may beat the best so far is made into a string, a bigint or an interval. */
export function openIfNearBest(
  row: Row,
  { store, current }: Pick<Groups, "store" | "current">,
  extreme: "min" | "max",
  arg: Operand | Unwritten,
  state: Code,
): void {
  const { kernel } = row;
  const sign = extreme === "min" ? "-" : "";
  if (isUnwritten(arg) && arg.isQuickToMake) return;
  if (isUnwritten(arg) && current === ONLY_GROUP) {
    const [out, best] = [kernel.argument(writer, "out"), kernel.argument(new TextWriter(), "best")];
    kernel.open(`if (${sign}${written(kernel, arg)}.compareTo(${best}) > 0 || ${state} === undefined)`);
    kernel.line(`${best}.start().copy(${out}.view, 0, ${out}.length);`);
    return;
  }
  if (isUnwritten(arg)) {
    kernel.open(`if (${state} === undefined || ${sign}${written(kernel, arg)}.compare(${state}.result()) >= 0)`);
    return;
  }
  const size = arg.limbs ? approximation(arg.limbs) : arg.whole?.value;
  if (!size) return;
  const best = kernel.addCell(store, Float64Array, current).code;
  const rank = kernel.evaluate(`${sign}${size}`, "rank");
  kernel.open(`if (${rank} >= ${best} - Math.abs(${best}) * 1e-14 || ${state} === undefined)`);
  kernel.line(`${best} = ${rank};`);
}
