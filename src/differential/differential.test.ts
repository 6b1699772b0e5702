import { afterAll, expect, test } from "vitest";
import { findFault } from "./testing/campaign.ts";
import { Trial } from "./testing/trial.ts";

const trial = new Trial();
afterAll(() => trial.close());

const QUERIES = 40;

test.each([1, 2, 3, 4, 5, 6])("random queries of seed %i give DuckDB's result under every policy", async (seed) => {
  const tally = new Map();
  expect(await findFault(trial, { seed, queries: QUERIES, everyPolicy: true }, tally)).toBeUndefined();
  expect(tally.get("matches")).toBeGreaterThan(QUERIES / 4);
});
