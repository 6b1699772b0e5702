import { conjuncts } from "../../logical/build.ts";
import { outputOf } from "../../logical/node-tree.ts";
import type { BlockingJoin } from "../../physical/node.ts";
import { emitCollection, emitNumber } from "../codegen/collector.ts";
import { emitRequirement } from "../codegen/expression.ts";
import { emitMatches, emitMatchesOrPadding, emitSeveralRowsCheck } from "../codegen/join-stages.ts";
import { type Build, emitChain, loopOver } from "../codegen/probe.ts";
import type { Row } from "../codegen/row.ts";
import { type Demand, demandFor } from "../demand.ts";
import { demandedBindings, runInto } from "../pipeline/drive.ts";
import type { Run } from "../run.ts";
import type { Account } from "../runtime/memory.ts";
import { beside, emptyRelation, padTo, type Relation, take } from "../runtime/relation.ts";
import { RowStore } from "../runtime/row-store.ts";
import { scratch } from "../runtime/scratch.ts";
import { prepareBuild } from "./build.ts";

/** Flags the build rows that find a match, and gives them, or the others, once the probe side has ended. */
export async function blockingJoin(run: Run, join: BlockingJoin, demand: Demand): Promise<Relation> {
  const { logical, probe, mode } = join;
  const own = demandFor([logical.condition], demand);
  const build = await prepareBuild(run, join, own);
  const matched = scratch(Uint8Array, build.relation.length);
  const givesPairs = mode !== "semi" && mode !== "anti";
  const keptRows = (): Relation => take(build.relation, rowsFlagged(matched, mode === "semi" ? 1 : 0));
  if (build.matchesNothing) {
    return givesPairs
      ? withUnmatched(emptyRelation(outputOf(probe.logical)), new Int32Array(), build, matched)
      : keptRows();
  }
  return runInto(run, probe, own, join, (row) => {
    if (givesPairs) return emitPairs(row, join, build, matched, demand, run.accountOf(join));
    emitFlagging(row, join, build, matched);
    return keptRows;
  });
}

function emitFlagging(row: Row, join: BlockingJoin, build: Build, matched: Uint8Array): void {
  const { residual } = join;
  const chain = emitChain(row, join, build);
  const flag = row.kernel.element(matched, chain.match);
  row.search(loopOver(chain), chain.longest);
  // Without a residual condition, the rows of a chain are flagged all together.
  row.kernel.line(`if (${flag} === 1) ${conjuncts(residual).length > 0 ? "continue" : "break"};`);
  row.bindRelation(build.relation, { index: chain.match });
  emitRequirement(row, residual);
  row.kernel.line(`${flag} = 1;`);
}

function emitPairs(
  row: Row,
  join: BlockingJoin,
  build: Build,
  matched: Uint8Array,
  demand: Demand,
  account: Account,
): () => Relation {
  const { kernel } = row;
  const chain = emitChain(row, join, build);
  const { match } = chain;
  (join.mode === "full" ? emitMatchesOrPadding : emitMatches)(row, chain, join.residual);
  const flag = kernel.element(matched, match);
  if (join.mode === "single") emitSeveralRowsCheck(kernel, join, `${flag} === 1`);
  kernel.line(`if (${match} >= 0) ${flag} = 1;`);
  const store = new RowStore(account, row.mostRows);
  const count = kernel.attach(store);
  const probeRows = emitCollection(kernel, store, count, demandedBindings(row, join.probe, demand));
  const matches = emitNumber(kernel, store, count, Int32Array, match);
  kernel.line(`${count}++;`);
  return () => withUnmatched(probeRows(), store.filled(matches) as Int32Array, build, matched, join.mode === "full");
}

/** The pairs, followed by the build rows that are in none. */
function withUnmatched(
  probeRows: Relation,
  matches: Int32Array,
  build: Build,
  matched: Uint8Array,
  padsBuild = false,
): Relation {
  const unmatched = rowsFlagged(matched, 0);
  if (unmatched.length === 0) return beside(probeRows, take(build.relation, matches, padsBuild));
  const buildRows = scratch(Int32Array, matches.length + unmatched.length);
  buildRows.set(matches);
  buildRows.set(unmatched, matches.length);
  return beside(padTo(probeRows, buildRows.length), take(build.relation, buildRows, padsBuild));
}

function rowsFlagged(flags: Uint8Array, flag: 0 | 1): Int32Array {
  const rows = scratch(Int32Array, flags.length);
  return rows.subarray(0, listFlagged(flags, flag, rows));
}

/** A loop of its own: V8 throws its optimized loop away on meeting a call after it that has never been made. */
function listFlagged(flags: Uint8Array, flag: number, rows: Int32Array): number {
  let count = 0;
  for (let row = 0; row < flags.length; row++) if (flags[row] === flag) rows[count++] = row;
  return count;
}
