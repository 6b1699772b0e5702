import { SqlError } from "../../common/errors.ts";
import { conjuncts } from "../../logical/build.ts";
import type { Expression } from "../../logical/expression.ts";
import type { Join, StreamingJoin } from "../../physical/node.ts";
import { BOOLEAN } from "../../types/sql-type.ts";
import { emitExpression, emitRequirement } from "./expression.ts";
import type { Code, Kernel } from "./kernel.ts";
import { anyNull, isTrue, type Operand } from "./operand.ts";
import { type Build, type Chain, emitChain, emitLookup, loopOver, openSearch } from "./probe.ts";
import type { Row } from "./row.ts";

function severalRows(): never {
  throw new SqlError("invalid_input", "More than one row returned by a subquery used as an expression");
}

export function emitSeveralRowsCheck(kernel: Kernel, { logical }: Join, condition: Code): void {
  kernel.block(`if (${condition})`, () => {
    if (logical.takesAny) return kernel.line("continue;");
    kernel.markPlace(logical.origin.spans[0]);
    kernel.line(`${kernel.argument(severalRows, "severalRows")}();`);
  });
}

export function emitStreamingJoin(row: Row, join: StreamingJoin, build: Build): void {
  const chain = emitChain(row, join, build);
  if (join.build.kind === "rowLookup") row.kernel.countRows(join.build, `${chain.match} >= 0`);
  if (build.matchCounts) {
    emitMatchCount(row, chain, build.matchCounts, join.mode === "left");
    return;
  }
  switch (join.mode) {
    case "inner":
      emitMatches(row, chain, join.residual);
      break;
    case "left":
      emitMatchesOrPadding(row, chain, join.residual);
      break;
    case "single":
      emitOnlyMatch(row, chain, join);
      break;
    case "mark":
      emitMark(row, chain, join, build.candidates);
      break;
    default:
      emitAnyMatch(row, chain, join.residual);
      row.kernel.line(`if (${chain.match} ${join.mode === "semi" ? "<" : ">="} 0) continue;`);
  }
}

/** Undefined unless the index alone says how many rows the join makes of a probe row. */
export function matchCountsOf({ mode, residual }: StreamingJoin, { index, range }: Build): Int32Array | undefined {
  const keepsAllMatches = (mode === "inner" || mode === "left") && conjuncts(residual).length === 0 && !range;
  return keepsAllMatches ? index?.lengths : undefined;
}

function emitMatchCount(row: Row, { match, longest }: Chain, lengths: Int32Array, keepsUnmatched: boolean): void {
  const { kernel } = row;
  if (!keepsUnmatched) kernel.line(`if (${match} < 0) continue;`);
  const matches = `${keepsUnmatched ? `${match} < 0 ? 1 : ` : ""}${kernel.element(lengths, match)}`;
  kernel.weight = kernel.define(`${kernel.weight} * (${matches})`, "weight");
  row.heaviest *= longest;
}

/** The code that follows runs once for each match. */
export function emitMatches(row: Row, chain: Chain, residual: Expression): void {
  if (chain.longest > 1) row.multiply(loopOver(chain), chain.longest);
  else row.kernel.line(`if (${chain.match} < 0) continue;`);
  row.bindRelation(chain.relation, { index: chain.match });
  emitRequirement(row, residual);
}

/** The code that follows runs once for each match, or once with `match` at -1. */
export function emitMatchesOrPadding(row: Row, chain: Chain, residual: Expression): void {
  const { kernel } = row;
  const { relation, match, next, longest } = chain;
  if (longest > 1) {
    const owed = kernel.variable("true", "owed");
    row.multiply(`for (; ${match} >= 0 || ${owed}; ${match} = ${match} < 0 ? -1 : ${next})`, longest + 1);
    row.bindRelation(relation, { index: match });
    if (conjuncts(residual).length > 0) kernel.block(`if (${match} >= 0)`, () => emitRequirement(row, residual));
    kernel.line(`${owed} = false;`);
  } else {
    emitAnyMatch(row, chain, residual);
  }
  row.bindRelation(relation, { index: match, padded: true });
}

/** Moves to the first row of the chain that meets the residual condition. */
function emitAnyMatch(row: Row, chain: Chain, residual: Expression): void {
  if (conjuncts(residual).length === 0) return;
  row.kernel.enclose(() => {
    openSearch(row, chain, residual);
    row.kernel.line("break;");
  });
}

function emitOnlyMatch(row: Row, chain: Chain, join: StreamingJoin): void {
  const { kernel } = row;
  const only = kernel.variable("-1", "only");
  kernel.enclose(() => {
    openSearch(row, chain, join.residual);
    if (chain.longest > 1) emitSeveralRowsCheck(kernel, join, `${only} >= 0`);
    kernel.line(`${only} = ${chain.match};`);
  });
  row.bindRelation(chain.relation, { index: only, padded: true });
}

function emitMark(row: Row, chain: Chain, join: StreamingJoin, candidates: Build["candidates"]): void {
  const { kernel } = row;
  const { mark } = join.logical;
  if (!mark) throw new Error("A mark join has no mark");
  const unknown = kernel.variable("false", "unknown");
  const emitTest = (): Operand => {
    const test = emitExpression(row, mark.test);
    if (test.isNull) kernel.line(`if (${test.isNull}) ${unknown} = true;`);
    return test;
  };
  kernel.enclose(() => {
    openSearch(row, chain, join.residual);
    kernel.line(candidates ? "break;" : `if (${isTrue(emitTest())}) break;`);
  });
  const value = kernel.evaluate(`${chain.match} >= 0`, "mark");

  // Without an equal row, the mark is NULL if the test is NULL for some row, which needs a NULL on one side.
  const probeHasNull = anyNull(
    kernel,
    join.markKeys.map((key) => emitExpression(row, key.probe)),
  );
  if (candidates && (probeHasNull || candidates.hasNull.includes(1))) {
    kernel.block(`if (!${value})`, () => {
      const others = emitLookup(row, chain.relation, candidates.index, join.keys);
      const hasNull = `${probeHasNull ?? false} || ${kernel.element(candidates.hasNull, others.match)} === 1`;
      openSearch(row, others, join.residual, `!${unknown} && (${hasNull})`);
      emitTest();
    });
  }
  const isNull = kernel.evaluate(`${unknown} && !${value}`, "isNull");
  row.bindings.set(mark.column.id, { type: BOOLEAN, value, isNull });
}
