import type { Warning } from "../../types/errors.ts";
import { enclosed, firstOf, unboundedCtes, volatility, workOf } from "./facts.ts";
import { type Cte, isView } from "./graph.ts";
import type { PolicyContext } from "./policy.ts";
import { materialized, numeral, times, type Verdicts } from "./verdicts.ts";

/** Materializing must save this share of the query's estimated work before it is suggested. */
const WORTHWHILE_SAVING = 0.1;

function warningAt({ definition, references }: Cte, code: string, message: string): Warning {
  return { code, message, span: definition.spans?.name ?? references[0]?.scan.origin.spans[0] };
}

function isCopied(cte: Cte, verdicts: Verdicts): boolean {
  return verdicts.isInlined(cte) && verdicts.runs(cte) > (cte.owner ? verdicts.runs(cte.owner) : 1);
}

export function volatileCopyWarnings(verdicts: Verdicts): Warning[] {
  const volatileCall = volatility((cte) => enclosed(cte).filter((part) => !verdicts.get(part)?.global));
  return verdicts.graph.bodiesFirst.flatMap((cte) => {
    const call = !isView(cte) && isCopied(cte, verdicts) && volatileCall(cte);
    if (!call) return [];
    const message =
      `"${cte.definition.name}" calls ${call} and is inlined as ${numeral(verdicts.runs(cte))} copies, ` +
      "so its readers may see different rows";
    return warningAt(cte, "volatile_cte_inlined", message);
  });
}

/** Points out the CTEs that an engine computes again and again, where once would be cheaper. */
export function materializationAdvice(verdicts: Verdicts, context: PolicyContext): Warning[] {
  const unbounded = unboundedCtes(verdicts.graph);
  return verdicts.graph.bodiesFirst.flatMap((cte) => {
    if (!verdicts.get(cte) || !isCopied(cte, verdicts) || cte.definition.directive || unbounded.has(cte)) return [];
    const work = firstOf(
      [cte, ...verdicts.parts(cte)].flatMap((part) => part.operators),
      workOf,
    );
    if (!work || !gainsFromStoring(cte, verdicts, context)) return [];
    const message = `"${cte.definition.name}" ${work} and runs ${times(verdicts.runs(cte))}; materializing it may help`;
    return warningAt(cte, "materialization_may_help", message);
  });
}

/** Where the plan is too large to compare, repeating a costly body is taken to be a loss. */
function gainsFromStoring(cte: Cte, verdicts: Verdicts, context: PolicyContext): boolean {
  const asDecided = context.optimized(verdicts, "user");
  const stored = asDecided && context.optimized(verdicts.copy().set(cte, materialized("")), "user");
  return !asDecided || !stored || stored.total < (1 - WORTHWHILE_SAVING) * asDecided.total;
}
