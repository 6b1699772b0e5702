import { useCallback } from "react";
import type { PolicyVerdicts } from "../../engine/optimize/cte/index.ts";
import { callEngine } from "../../worker/client.ts";
import { type Answer, useAnswer } from "../kit/use-answer.ts";
import type { Planned } from "../store/run-slice.ts";

/** What every policy would decide. */
export function useVerdicts({ scenario }: Planned): Answer<PolicyVerdicts[]> {
  return useAnswer(useCallback((signal) => callEngine("policyVerdicts", [scenario], { signal }), [scenario]));
}
