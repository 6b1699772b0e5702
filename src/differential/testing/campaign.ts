import fc from "fast-check";
import { type Case, Cases, scriptOf } from "./cases.ts";
import { Dice } from "./dice.ts";
import { randomTables } from "./tables.ts";
import type { Outcome, Pass, Trial } from "./trial.ts";

export interface Round {
  /** Makes both the tables and the queries. */
  readonly seed: number;
  readonly queries: number;
  /** Otherwise a query with CTEs runs under three policies. */
  readonly everyPolicy?: boolean;
}

export type Tally = Map<Pass | "faults", number>;

const SHRINK_MS = 20_000;

/** Tries random queries on one set of tables. It stops at a fault, and gives the smallest script found that has it. */
export async function findFault(
  trial: Trial,
  { seed, queries, everyPolicy = false }: Round,
  tally: Tally,
): Promise<string | undefined> {
  let found: Extract<Outcome, { fault: string }> | undefined;
  let deadline = Number.POSITIVE_INFINITY;
  const holds = async (candidate: Case): Promise<boolean> => {
    if (performance.now() > deadline) return true;
    const outcome = await trial.outcome(candidate);
    if (!found) {
      const label = "pass" in outcome ? outcome.pass : "faults";
      tally.set(label, (tally.get(label) ?? 0) + 1);
    }
    if ("pass" in outcome || (found && found.fault !== outcome.fault)) return true;
    if (!found) deadline = performance.now() + SHRINK_MS;
    found = outcome;
    return false;
  };
  const cases = new Cases(randomTables(new Dice(seed)), everyPolicy);
  const { counterexample } = await fc.check(fc.asyncProperty(cases, holds), { seed, numRuns: queries });
  return counterexample
    ? `Seed ${seed}, ${found?.fault}\n${found?.details}\n${scriptOf(counterexample[0])}`
    : undefined;
}
