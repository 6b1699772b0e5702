import { cteClass } from "../../theme/cte-color.ts";
import type { Item } from "./outline.ts";

/** A subplan that the optimizer shares is grey, so that it is not taken for one of the user's CTEs. */
export function colourClass(cteIndex: number | undefined): string {
  return cteIndex === undefined ? "shared-subplan" : cteClass(cteIndex);
}

export function frameColour({ frames, view }: Item): string {
  return colourClass(frames[0]?.cteIndex ?? view.cteIndex);
}
