import { and, conjuncts, isEquality } from "../build.ts";
import type { Expression } from "../expression.ts";
import type { Join } from "../node.ts";
import { outputIds, readsOnly } from "../properties.ts";
import { columnEstimate, distinctOf, type Estimate, sharedDomain } from "./estimate.ts";
import { selectivity } from "./selectivity.ts";

/** An expression of the left input, and one of the right that must equal it. */
export type KeyPair = readonly [Expression, Expression];

export const MOST_ESTIMATED_ROWS = 1e30;
/** Of the left rows that have a key on the right, the share that also meets a further condition. */
const RESIDUAL_SHARE = 0.7;
const LEAST_ANTI_SHARE = 0.2;

/** The share of all pairs of rows whose keys are equal. The side with fewer values is taken to have only values of the other. */
export function keySelectivity(pairs: readonly KeyPair[], left: Estimate, right: Estimate): number {
  const counts = pairs.map(([a, b]) =>
    Math.max(distinctOf(a, left), distinctOf(b, right), domainOf([a, b], left, right)),
  );
  if (counts.length <= 1) return 1 / (counts[0] ?? 1);
  // Several keys are rarely independent. Together they are at most a key of the smaller table.
  const tableRows = [left, right].map((input, side) =>
    Math.max(...pairs.map((pair) => columnEstimate(pair[side], input)?.source?.rows ?? input.rows)),
  );
  return (
    1 /
    Math.max(
      Math.min(
        counts.reduce((product, count) => product * count),
        ...tableRows,
      ),
      ...counts,
    )
  );
}

function domainOf([a, b]: KeyPair, left: Estimate, right: Estimate): number {
  return sharedDomain([columnEstimate(a, left), columnEstimate(b, right)]);
}

export function joinEstimate(join: Join, left: Estimate, right: Estimate): Estimate {
  if (join.type === "mark") return left;
  const { pairs, rest } = splitCondition(join);
  if (join.type === "semi" || join.type === "anti") {
    const withKey = Math.min(
      1,
      ...pairs.map(([a, b]) => distinctOf(b, right) / Math.max(distinctOf(a, left), domainOf([a, b], left, right))),
    );
    const matched = withKey * (rest.length > 0 ? RESIDUAL_SHARE : 1);
    const share = join.type === "semi" ? matched : Math.max(LEAST_ANTI_SHARE, 1 - matched);
    return { columns: left.columns, rows: Math.max(1, left.rows * share) };
  }
  const columns = new Map(left.columns);
  for (const [id, column] of right.columns)
    columns.set(id, column.distinct > right.rows ? { ...column, distinct: right.rows } : column);
  if (join.type === "single") return { columns, rows: left.rows };
  const pairRows = left.rows * right.rows * keySelectivity(pairs, left, right);
  const matches = Math.max(Math.min(1, pairRows), pairRows * selectivity(and(rest), { rows: pairRows, columns }));
  const kept = { inner: 1, left: left.rows, right: right.rows, full: Math.max(left.rows, right.rows) }[join.type];
  const rows = Math.max(kept, matches);
  if (join.type !== "inner") {
    const padded = Math.max(LEAST_ANTI_SHARE, 1 - matches / Math.max(1, rows));
    for (const [id, column] of join.type === "right" ? left.columns : right.columns)
      columns.set(id, { ...column, nullFraction: Math.max(column.nullFraction, padded) });
  }
  return { columns, rows: Math.min(MOST_ESTIMATED_ROWS, rows) };
}

function splitCondition({ left, right, condition }: Join): { pairs: KeyPair[]; rest: Expression[] } {
  const pairs: KeyPair[] = [];
  const rest: Expression[] = [];
  const isPair = (a: Expression, b: Expression): boolean =>
    readsOnly(a, outputIds(left)) && readsOnly(b, outputIds(right));
  for (const test of conjuncts(condition)) {
    const equates = test.kind === "comparison" && isEquality(test.operator);
    if (equates && isPair(test.left, test.right)) pairs.push([test.left, test.right]);
    else if (equates && isPair(test.right, test.left)) pairs.push([test.right, test.left]);
    else rest.push(test);
  }
  return { pairs, rest };
}
