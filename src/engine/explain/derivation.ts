import { countText } from "../common/count-text.ts";
import { and } from "../logical/build.ts";
import type { Basis, Estimate, Factor, Selectivity, Trial } from "../logical/estimates/estimate.ts";
import { groupsOf } from "../logical/estimates/groups.ts";
import { ASSUMED_ROUNDS, estimateOf } from "../logical/estimates/index.ts";
import { joinSelectivity, LEAST_UNMATCHED_SHARE, semiJoinShare } from "../logical/estimates/joins.ts";
import { filterSelectivity } from "../logical/estimates/selectivity.ts";
import type { Expression } from "../logical/expression.ts";
import type { Join, LogicalNode } from "../logical/node.ts";
import { inputsOf } from "../logical/node-tree.ts";
import { expressionText } from "./expression-text.ts";

const MOST_FACTORS_SHOWN = 6;
const LONGEST_CONDITION = 90;

const BASES: Record<Basis, string> = {
  frequencies: "counted in the table",
  histogram: "from a histogram",
  distinct: "taking all values to be equally frequent",
  periods: "if a row falls in one period at most",
  range: "as its part of the whole range",
  parts: "from its parts, taken to be independent",
  nulls: "from the share of NULLs",
  sample: "tried on a sample",
  guess: "a guess, since no statistics cover it",
};

/**
 * How a node's row estimate came about, in a few lines. It is recomputed on demand, so that planning need keep no
 * record.
 */
export function derivationOf(node: LogicalNode): string[] {
  const inputs = inputsOf(node).map(estimateOf);
  const [input, other] = inputs;
  switch (node.kind) {
    case "scan":
      return [
        `${node.table.name} ${node.table.assumed?.rows === undefined ? "has" : "is assumed to have"} ${rows(estimateOf(node))}.`,
      ];
    case "filter":
      return [`${rows(input)} in.`, ...selectivityLines(filterSelectivity(node.predicate, input), input.rows)];
    case "join":
      return joinLines(node, input, other);
    case "aggregate":
      if (node.groupingSets) return [`The groups of its ${node.groupingSets.sets.length} grouping sets, added up.`];
      return groupLines(
        node.groups.map((group) => group.expression),
        input,
      );
    case "distinct":
      return groupLines(node.keys, input);
    case "limit":
    case "topK":
      return [`What the limit${node.offset > 0 ? " and the offset leave" : " leaves"} of ${rows(input)}.`];
    case "setOperation":
      return [node.operator === "union" ? "The rows of its inputs, added up." : "At most the rows of its first input."];
    case "cteScan":
      return [node.bodyEstimate ? `The rows of ${node.cte.name}.` : "A guess, since the CTE has no estimate yet."];
    case "workingScan":
      return ["A guess at the rows of one round."];
    case "recursion":
      return [`${rows(input)} to start with, and a guess of ${ASSUMED_ROUNDS} rounds of ${rows(other)}.`];
    case "values":
      return ["The rows are written out."];
    case "series":
      return ["The length of the series if its ends are constants, or else a guess, for each row of its input."];
    case "unnest":
      return ["For each row of its input, the mean length of a stored or written list, or else a guess at it."];
    case "project":
    case "window":
    case "sort":
    case "with":
      return ["As many rows as come in."];
    default:
      return [`A guess of ${countText(estimateOf(node).rows / Math.max(1, input.rows))} for each row of its input.`];
  }
}

function joinLines(join: Join, left: Estimate, right: Estimate): string[] {
  const { type } = join;
  if (type === "mark" || type === "single") return [`One row for each of the ${rows(left)} that it extends.`];
  if (type === "semi" || type === "anti") {
    const share = semiJoinShare(join, left, right);
    const matched = `Of ${rows(left)}, ${percent(share)} should have a match, going by the distinct keys of each side.`;
    if (type === "semi") return [matched];
    return [matched, `The others are kept, and at least ${percent(LEAST_UNMATCHED_SHARE)}.`];
  }
  const selectivity = joinSelectivity(join, left, right);
  const pairs = left.rows * right.rows;
  const lines = [
    `${countText(left.rows)} × ${countText(right.rows)} pairs of rows.`,
    ...selectivityLines(selectivity, pairs),
  ];
  const unmatched = estimateOf(join).rows - Math.max(1, pairs * selectivity.share);
  return type === "inner" ? lines : [...lines, `+ ${countText(Math.max(0, unmatched))} rows without a match.`];
}

function selectivityLines({ factors, trial, share }: Selectivity, rowsIn: number): string[] {
  const lines = factors.slice(0, MOST_FACTORS_SHOWN).map(factorLine);
  const rest = factors.slice(MOST_FACTORS_SHOWN);
  if (rest.length > 0)
    lines.push(`× ${percent(rest.reduce((all, factor) => all * factor.share, 1))} for the other tests.`);
  if (trial) lines.push(trialLine(trial));
  return rowsIn >= 1 && rowsIn * share < 0.5 ? [...lines, "At least one row is assumed."] : lines;
}

function factorLine({ tests, share, basis, values }: Factor): string {
  const condition = shortened(expressionText(and(tests.slice(0, MOST_FACTORS_SHOWN))));
  if (values === undefined) return `× ${percent(share)} for ${condition}, ${BASES[basis]}.`;
  if (share === 0) return `× 0 for ${condition}, since the keys of one side are all NULL.`;
  const nulls = share * values < 0.995 ? `, and ${percent(1 - share * values)} of the pairs have a NULL key` : "";
  return `÷ ${countText(1 / share)} for ${condition}: the keys draw from ${countText(values)} values${nulls}.`;
}

function trialLine({ table, drawn, passed, correction }: Trial): string {
  const evidence = `${countText(passed)} of ${countText(drawn)} rows sampled from ${table.name} meet all conditions so far`;
  return Math.abs(correction - 1) < 0.005
    ? `A sample agrees to within 0.5%: ${evidence}.`
    : `× ${figure(correction)}, because ${evidence}.`;
}

function groupLines(keys: readonly Expression[], input: Estimate): string[] {
  if (keys.length === 0) return ["One row, since there are no keys."];
  const { count: groups, values, seen } = groupsOf(keys, input);
  const parts = keys
    .slice(0, MOST_FACTORS_SHOWN)
    .map((key, i) => `${countText(values[i])} of ${shortened(expressionText(key))}`);
  const lines = [`Distinct values: ${parts.join(" × ")}${keys.length > parts.length ? " × …" : ""}.`];
  if (seen)
    return [
      ...lines,
      `Fewer occur here: ${countText(seen.rows)} sampled rows fall into ${countText(seen.groups)} groups.`,
    ];
  const isCapped = groups < 0.99 * values.reduce((all, each) => all * each);
  return isCapped ? [...lines, `There can be no more groups than rows, in its input or in the keys' tables.`] : lines;
}

function shortened(text: string): string {
  return text.length > LONGEST_CONDITION ? `${text.slice(0, LONGEST_CONDITION)}…` : text;
}

function figure(value: number): string {
  return String(Number(value.toPrecision(3)));
}

function percent(share: number): string {
  return `${figure(100 * share)}%`;
}

function rows(estimate: Estimate): string {
  return Math.round(estimate.rows) === 1 ? "1 row" : `${countText(estimate.rows)} rows`;
}
