import { parseArgs } from "node:util";
import { findFault, type Tally } from "./campaign.ts";
import { Trial } from "./trial.ts";

const QUERIES_PER_SEED = 100;

const { values } = parseArgs({
  options: { queries: { type: "string", default: "10000" }, seed: { type: "string", default: "1" } },
});
const trial = new Trial();
const tally: Tally = new Map();
const total = (): number => [...tally.values()].reduce((sum, count) => sum + count, 0);

for (let seed = Number(values.seed); total() < Number(values.queries); seed++) {
  const fault = await findFault(trial, { seed, queries: QUERIES_PER_SEED }, tally);
  if (fault) console.log(`${fault}\n`);
  console.error(`After seed ${seed}, ${total()} queries:`, JSON.stringify(Object.fromEntries(tally)));
}
await trial.close();
process.exitCode = tally.has("faults") ? 1 : 0;
