import type { CteReport, PolicyComparison, Timing } from "./cte.ts";

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function times(ratio: number): string {
  return `${ratio.toFixed(2)}x`;
}

function fastest({ byAssignment }: PolicyComparison): [string, Timing] {
  return Object.entries(byAssignment).reduce((a, b) => (b[1].executeMs < a[1].executeMs ? b : a));
}

function perQuery(comparisons: readonly PolicyComparison[]): string {
  const rows = comparisons.map((comparison) => {
    const { cost, inline } = comparison.byPolicy;
    const [best, { executeMs }] = fastest(comparison);
    const gains = [inline.ms / cost.ms, inline.rowsScanned / cost.rowsScanned, cost.executeMs / executeMs];
    return [comparison.query, comparison.chosen, best, cost.ms.toFixed(1), ...gains.map(times)];
  });
  const header = ["Query", "Chosen", "Best", "cost, ms", "inline / cost, time", "inline / cost, rows", "cost / best"];
  return table(header, rows);
}

function perPolicy(comparisons: readonly PolicyComparison[]): string {
  const total = (policy: string, measure: keyof Timing): number =>
    comparisons.reduce((sum, { byPolicy }) => sum + byPolicy[policy][measure], 0);
  const rows = Object.keys(comparisons[0].byPolicy).map((policy) => {
    const saved = (measure: keyof Timing): string =>
      `${(100 - (100 * total(policy, measure)) / total("inline", measure)).toFixed(0)}%`;
    return [policy, total(policy, "ms").toFixed(0), saved("ms"), saved("executeMs"), saved("rowsScanned")];
  });
  return table(["Policy", "Total, ms", "Time saved", "Without planning", "Rows saved"], rows);
}

/** The report as Markdown. */
export function cteReportText({ policies, view, crossJoin }: CteReport): string {
  const logs = policies.map((each) => Math.log(each.byPolicy.cost.executeMs / fastest(each)[1].executeMs));
  const fromBest = Math.exp(logs.reduce((a, b) => a + b) / logs.length);
  const { reordered, eliminated, crossed } = crossJoin;
  const leftIn = crossed ? `takes ${times(crossed.ms / eliminated.ms)} as long` : "does not finish within the limits";
  return [
    perQuery(policies),
    perPolicy(policies),
    `cost against the best assignment, execution time, geometric mean: ${times(fromBest)}`,
    ...Object.entries(view).map(
      ([scale, { repeated, reused }]) =>
        `Q15 with a view at scale ${scale}: ${times(repeated.ms / reused.ms)} faster with reuse (${reused.ms.toFixed(1)} ms), ` +
        `${times(repeated.executeMs / reused.executeMs)} without planning`,
    ),
    `Q9 in its written order: ${times(eliminated.ms / reordered.ms)} the time of the reordered plan ` +
      `(${eliminated.ms.toFixed(0)} ms); with the cross join left in it ${leftIn}`,
  ].join("\n\n");
}
