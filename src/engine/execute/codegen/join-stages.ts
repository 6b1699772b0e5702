import { conjuncts } from "../../logical/build.ts";
import type { Expression } from "../../logical/expression.ts";
import type { BlockingJoin, StreamingJoin } from "../../physical/node.ts";
import { SqlError } from "../../types/errors.ts";
import { BOOLEAN } from "../../types/sql-type.ts";
import type { JoinIndex } from "../runtime/join-index.ts";
import type { Relation } from "../runtime/relation.ts";
import { emitExpression, emitRequirement } from "./expression.ts";
import type { Code, Kernel } from "./kernel.ts";
import { anyNull, isTrue, type Operand } from "./operand.ts";
import { emitFirstMatch, nextMatch, openSearch } from "./probe.ts";
import type { Row } from "./row.ts";

/** The build side of a join, ready to be probed. */
export interface Build {
  readonly relation: Relation;
  /** On the join's keys, followed by those of its mark. */
  readonly index: JoinIndex;
  /** For a mark with keys: an index without them, whose chains start with the rows where one of them is NULL. */
  readonly candidates?: { readonly index: JoinIndex; readonly hasNull: Uint8Array };
}

function severalRows(): never {
  throw new SqlError("invalid_input", "More than one row returned by a subquery used as an expression");
}

export function emitSeveralRowsCheck(kernel: Kernel, { logical }: StreamingJoin | BlockingJoin, condition: Code): void {
  kernel.block(`if (${condition})`, () => {
    kernel.markPlace(logical.origin.spans[0]);
    kernel.line(`${kernel.argument(severalRows, "severalRows")}();`);
  });
}

export function emitStreamingJoin(row: Row, join: StreamingJoin, build: Build): void {
  const match = emitFirstMatch(row, build.index, [...join.keys, ...join.markKeys]);
  switch (join.mode) {
    case "inner":
      emitMatches(row, build, match, join.residual);
      break;
    case "left":
      emitMatchesOrPadding(row, build, match, join.residual);
      break;
    case "single":
      emitOnlyMatch(row, join, build, match);
      break;
    case "mark":
      emitMark(row, join, build, match);
      break;
    default:
      emitAnyMatch(row, build, match, join.residual);
      row.kernel.line(`if (${match} ${join.mode === "semi" ? "<" : ">="} 0) continue;`);
  }
}

/** The code that follows runs once for each match. */
export function emitMatches(row: Row, { relation, index }: Build, match: Code, residual: Expression): void {
  if (index.next) row.multiply(`for (; ${match} >= 0; ${match} = ${nextMatch(row, index, match)})`, index.longestChain);
  else row.kernel.line(`if (${match} < 0) continue;`);
  row.bindRelation(relation, { index: match });
  emitRequirement(row, residual);
}

/** The code that follows runs once for each match, or once with `match` at -1. */
export function emitMatchesOrPadding(row: Row, build: Build, match: Code, residual: Expression): void {
  const { kernel } = row;
  const { relation, index } = build;
  if (index.next) {
    const owed = kernel.variable("true", "owed");
    const advance = `${match} = ${match} < 0 ? -1 : ${nextMatch(row, index, match)}`;
    row.multiply(`for (; ${match} >= 0 || ${owed}; ${advance})`, index.longestChain + 1);
    row.bindRelation(relation, { index: match });
    if (conjuncts(residual).length > 0) kernel.block(`if (${match} >= 0)`, () => emitRequirement(row, residual));
    kernel.line(`${owed} = false;`);
  } else {
    emitAnyMatch(row, build, match, residual);
  }
  row.bindRelation(relation, { index: match, padded: true });
}

/** Moves `match` to the first row of its chain that meets the residual condition. */
function emitAnyMatch(row: Row, { relation, index }: Build, match: Code, residual: Expression): void {
  if (conjuncts(residual).length === 0) return;
  row.kernel.enclose(() => {
    openSearch(row, index, relation, match, residual);
    row.kernel.line("break;");
  });
}

function emitOnlyMatch(row: Row, join: StreamingJoin, { relation, index }: Build, match: Code): void {
  const { kernel } = row;
  const only = kernel.variable("-1", "only");
  kernel.enclose(() => {
    openSearch(row, index, relation, match, join.residual);
    if (index.next) emitSeveralRowsCheck(kernel, join, `${only} >= 0`);
    kernel.line(`${only} = ${match};`);
  });
  row.bindRelation(relation, { index: only, padded: true });
}

function emitMark(row: Row, join: StreamingJoin, build: Build, match: Code): void {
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
    openSearch(row, build.index, build.relation, match, join.residual);
    kernel.line(`if (${build.candidates ? true : isTrue(emitTest())}) break;`);
  });

  // Without an equal row, the mark is still NULL if some row's test is. That takes a NULL on one side.
  const { candidates } = build;
  if (candidates) {
    const probeHasNull = anyNull(
      kernel,
      join.markKeys.map((key) => emitExpression(row, key.probe)),
    );
    if (probeHasNull || candidates.hasNull.includes(1)) {
      kernel.block(`if (${match} < 0)`, () => {
        const candidate = emitFirstMatch(row, candidates.index, join.keys);
        const mayBeNull = `${probeHasNull ?? false} || ${kernel.argument(candidates.hasNull)}[${candidate}] === 1`;
        const header = `for (; ${candidate} >= 0 && !${unknown} && (${mayBeNull}); ${candidate} = ${nextMatch(row, candidates.index, candidate)})`;
        row.search(header, candidates.index.longestChain);
        row.bindRelation(build.relation, { index: candidate });
        emitRequirement(row, join.residual);
        emitTest();
      });
    }
  }
  const value = kernel.evaluate(`${match} >= 0`, "mark");
  row.bindings.set(mark.column.id, {
    type: BOOLEAN,
    value,
    isNull: kernel.evaluate(`${unknown} && !${value}`, "isNull"),
  });
}
