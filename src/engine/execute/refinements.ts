/** What the profile says about the things that the executor settles once it sees the data. */

import { countText } from "../common/count-text.ts";
import type { GroupingMethod, Refinement } from "../common/views.ts";
import { RankedBitmap } from "./runtime/bitmap.ts";
import type { JoinIndex } from "./runtime/join-index.ts";

export const NOTHING_TO_MATCH: Refinement = {
  label: "probe side skipped",
  detail: "The build side had no row that could match, so the probe side did not run.",
};

export const COUNTED_MATCHES: Refinement = {
  label: "counted its matches",
  detail:
    "Nothing above reads a column of the build side, so each row went on once, with the number of its matches. The cost, which was planned, still counts each pair.",
};

/** A hash join needs no hash function for keys in a narrow range. */
export function indexRefinement({ domains, slots }: JoinIndex): Refinement | undefined {
  if (domains.some(({ coding }) => coding.kind !== "range")) return undefined;
  if (!slots)
    return { label: "ran with an array", detail: "The keys had a small range, so they indexed an array unhashed." };
  if (!(slots instanceof RankedBitmap)) return undefined;
  return {
    label: "ran with a bitmap",
    detail: "The keys fitted a bitmap, whose bits were counted in place of hashing.",
  };
}

export function groupingRefinement(method: GroupingMethod): Refinement {
  return method === "array"
    ? {
        method,
        label: "ran with an array",
        detail: "The keys, or their dictionary codes, had a small range, so they indexed an array.",
      }
    : { method, label: "ran with a hash table", detail: "The keys had too many possible values for an array." };
}

export function unusedKeys(columns: readonly string[]): Refinement {
  return {
    detail: `No row was dropped early by its ${columns.join(", ")}: the join's keys would have dropped too few, or could not be kept as a set.`,
  };
}

/** `withTests` says that the simple tests of the filter above were made in the same step. */
export function usedKeys(columns: readonly string[], read: number, kept: number, withTests: boolean): Refinement {
  const also = withTests ? ", with the simple tests of the filter above," : "";
  return {
    label: `${countText(kept)} kept`,
    detail: `The keys for ${columns.join(", ")}${also} let ${countText(kept)} of ${countText(read)} rows through.`,
  };
}
