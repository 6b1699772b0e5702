/** Which CTEs to flip from what the policy chose, by their position in the list of those tuned. */
export type Flips = ReadonlySet<number>;

/** Measures one alternative. Lower is better; one that fails or changes the answer costs Infinity. */
export type Cost = (flips: Flips) => Promise<number>;

export const MAX_EXHAUSTIVE_CTES = 4;
const MAX_GUIDED_TRIALS = 32;
/** A flip is kept only if it gains this much, so that the search does not follow noise. */
const KEEP_BELOW = 0.92;

export function trialBudget(cteCount: number): number {
  return cteCount <= MAX_EXHAUSTIVE_CTES ? 2 ** cteCount - 1 : Math.min(MAX_GUIDED_TRIALS, 2 * cteCount);
}

/** Tries every combination for a few CTEs. For more, it flips one at a time, in `order`, and keeps what helps. */
export async function search(order: readonly number[], startCost: number, cost: Cost): Promise<void> {
  const budget = trialBudget(order.length);
  if (order.length <= MAX_EXHAUSTIVE_CTES) {
    for (let mask = 1; mask <= budget; mask++) await cost(new Set(order.filter((_, bit) => mask & (1 << bit))));
    return;
  }
  let best = { flips: new Set<number>(), cost: startCost };
  for (let trial = 0, sinceGain = 0; trial < budget && sinceGain < order.length; trial++, sinceGain++) {
    const flips = new Set(best.flips);
    const position = order[trial % order.length];
    if (!flips.delete(position)) flips.add(position);
    const found = await cost(flips);
    if (found >= KEEP_BELOW * best.cost) continue;
    best = { flips, cost: found };
    sinceGain = 0;
  }
}
