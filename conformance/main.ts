import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { type Judgement, OUTCOMES, type Outcome } from "./judge.ts";
import { Runner } from "./runner.ts";
import { readSuites, type Step, type Suite } from "./suites.ts";

const USAGE = `Usage: npm run conformance -- FOLDER [SUITE...] [--case TEXT] [--verbose] [--update] [--timeout SECONDS]

Runs the recorded cases in FOLDER, and fails if a step does worse than conformance/known-failures.json says.
  SUITE      only the suites whose names contain this, such as "sql/", "window" or "tpch/cost"
  --case     only the cases whose source contains this
  --verbose  show every step that is not right, and not only new ones
  --update   record the outcome as the known failures`;

const BASELINE = new URL("./known-failures.json", import.meta.url);

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    case: { type: "string", default: "" },
    verbose: { type: "boolean" },
    update: { type: "boolean" },
    timeout: { type: "string", default: "30" },
  },
});

type Tally = Record<Outcome | "errorsRejected" | "errorsAccepted" | "statementsFailed", number>;

const known = new Map<string, Outcome>(Object.entries(JSON.parse(readFileSync(BASELINE, "utf8"))));
const runner = new Runner(Number(flags.timeout) * 1000);
let regressions = 0;

function emptyTally(): Tally {
  return {
    right: 0,
    refused: 0,
    failed: 0,
    wrong: 0,
    crashed: 0,
    errorsRejected: 0,
    errorsAccepted: 0,
    statementsFailed: 0,
  };
}

/** Queries are counted by outcome. An engine that rejected everything would pass every error step, so those are apart. */
function count(tally: Tally, { kind }: Step, outcome: Outcome): void {
  if (outcome === "crashed" || kind === "query" || kind === "decisions") tally[outcome]++;
  else if (kind === "error") tally[outcome === "right" ? "errorsRejected" : "errorsAccepted"]++;
  else if (outcome !== "right") tally.statementsFailed++;
}

function review(key: string, step: Step, { outcome, detail }: Judgement): void {
  const isWorse = OUTCOMES.indexOf(outcome) > OUTCOMES.indexOf(known.get(key) ?? "right");
  if (isWorse && !flags.update) regressions++;
  if (outcome === "right") known.delete(key);
  else known.set(key, outcome);
  if (outcome !== "right" && (flags.verbose || (isWorse && !flags.update && regressions <= 20))) {
    console.log(`${outcome.toUpperCase()} ${key}\n  ${step.sql.replace(/\s+/g, " ").slice(0, 400)}\n  ${detail}`);
  }
}

async function runSuite({ cases, ...suite }: Suite, totals: Tally[]): Promise<void> {
  for (const { source, steps } of cases.filter((candidate) => candidate.source.includes(flags.case))) {
    let blocked: Judgement | undefined;
    for (const [i, own] of (await runner.run({ ...suite, steps })).entries()) {
      // After a statement that did not run, later steps fail for its reason and not their own.
      const judgement =
        own.outcome !== "right" && own.outcome !== "crashed" && steps[i].kind !== "error" ? (blocked ?? own) : own;
      if (steps[i].kind === "statement" && own.outcome !== "right") blocked ??= { ...own, detail: `after step ${i}` };
      for (const tally of totals) count(tally, steps[i], judgement.outcome);
      review(`${suite.name} ${source} #${i}`, steps[i], judgement);
    }
  }
}

async function main(folder: string, filters: readonly string[]): Promise<void> {
  const suites = readSuites(folder).filter(
    ({ name }) => filters.length === 0 || filters.some((filter) => name.includes(filter)),
  );
  if (suites.length === 0) throw new Error(`No suite's name contains ${filters.join(" or ")}`);
  const table: Record<string, Tally> = {};
  const sql = emptyTally();
  for (const suite of suites) {
    table[suite.name] = emptyTally();
    await runSuite(suite, suite.name.startsWith("sql/") ? [table[suite.name], sql] : [table[suite.name]]);
  }
  console.table(table);
  const queries = OUTCOMES.reduce((sum, outcome) => sum + sql[outcome], 0);
  if (queries > 0) {
    const errors = sql.errorsAccepted + sql.errorsRejected;
    console.log(
      `sql/: ${sql.right} of ${queries} queries right (${((100 * sql.right) / queries).toFixed(2)}%), ${sql.wrong} wrong; ${sql.errorsAccepted} of ${errors} error steps accepted`,
    );
  }
  if (flags.update) writeFileSync(BASELINE, `${JSON.stringify(Object.fromEntries([...known].sort()), null, 2)}\n`);
  if (regressions > 0) console.log(`${regressions} steps did worse than conformance/known-failures.json allows`);
  process.exitCode = regressions > 0 ? 1 : 0;
}

const [folder, ...filters] = positionals;
if (folder) await main(folder, filters).finally(() => runner.close());
else {
  console.error(USAGE);
  process.exitCode = 2;
}
