import type { PipelineProfile, PlanView, Profile } from "../../../engine/common/views.ts";
import { formatCompact, formatCount, formatMs, plural } from "../../kit/format.ts";
import { type Blame, blameOf } from "./blame.ts";

export type Colouring = "cte" | "cost" | "time" | "error";

/** The figures on a card. */
export interface Reading {
  readonly actual: string;
  readonly estimate: string;
  /** What a one-line card shows, when that is not `actual`. */
  readonly brief?: string;
  /** The figures in words, for the tooltip and for screen readers. */
  readonly spoken: string;
  /** What the executor settled at run time. */
  readonly refined?: string;
  /** From 0 to 4. */
  readonly heat: number;
  /** The figure behind the heat, by which nodes compare. */
  readonly score?: number;
  /** Sets the width of the edge above. */
  readonly rows: number;
  readonly neverRan: boolean;
}

const SHARES = [0.05, 0.15, 0.3, 0.5];

/** Where each degree of heat begins. */
export const HEAT_STEPS = { cost: SHARES, time: SHARES, error: [2, 5, 10, 100] };

export function totalMs(pipelines: readonly PipelineProfile[]): number {
  return pipelines.reduce((sum, pipeline) => sum + pipeline.ms, 0);
}

/**
 * Whether a run of our own plan is too short to split. A browser's clock ticks every 0.1 ms at best, and over few rows
 * the time goes to compiling whichever code runs first. Another engine's plan has no costs, and a clock of its own.
 */
export function isTooShort(plan: PlanView, profile: Profile | undefined): boolean {
  if (!profile || plan.cost === undefined) return false;
  const rows = Object.values(profile.rows).reduce((sum, count) => sum + count, 0);
  return totalMs(profile.pipelines) < (rows < 50_000 ? 500 : 5);
}

export function readerOf(
  plan: PlanView,
  profile: Profile | undefined,
  colouring: Colouring,
): (view: PlanView) => Reading {
  const rowsOf = profile ? rowsReader(profile) : estimateReading;
  const colourOf = colourReader(plan, profile, colouring);
  return (view) => {
    const reading = rowsOf(view);
    if (!colourOf || (reading.neverRan && colouring !== "cost")) return reading;
    const { spoken, ...figures } = colourOf(view);
    return { ...reading, ...figures, spoken: spoken ? `${reading.spoken}, ${spoken}` : reading.spoken };
  };
}

type ColourReader = (view: PlanView) => Partial<Reading>;

function colourReader(plan: PlanView, profile: Profile | undefined, colouring: Colouring): ColourReader | undefined {
  if (colouring === "cost") return costReader(plan.cost ?? 0);
  if (!profile || colouring === "cte") return undefined;
  return colouring === "time" ? timeReader(plan, profile) : errorReader(blameOf(plan, profile));
}

function rowsReader(profile: Profile): (view: PlanView) => Reading {
  const [narrowed, stopped] = [new Set(profile.narrowed), new Set(profile.stopped)];
  return (view) => {
    const measured = measuredReading(view, profile.rows[view.id]);
    const refined = profile.refinements?.[view.id]?.findLast(({ label }) => label)?.label;
    const reading = refined ? { ...measured, refined, spoken: `${measured.spoken}, ${refined}` } : measured;
    const isSkipped = Boolean(profile.skipped?.[view.id]);
    const cause = narrowed.has(view.id)
      ? "narrowed by join keys"
      : stopped.has(view.id)
        ? `${view.report ? "perhaps " : ""}stopped early`
        : isSkipped && "zones skipped";
    // The estimate is of all the rows, and the count of a part of them.
    const isPart = Number.isFinite(view.estimatedRows) && reading.rows < view.estimatedRows;
    if (!cause || reading.neverRan || !isPart)
      return { ...reading, rows: profile.keysKept?.[view.id]?.rows ?? reading.rows };
    return { ...reading, spoken: `${reading.spoken}, ${cause}`, estimate: `of ${cardCount(view.estimatedRows)}` };
  };
}

/** Another engine's plan may give no estimate. */
function estimateReading({ estimatedRows }: PlanView): Reading {
  const known = Number.isFinite(estimatedRows);
  const estimate = known ? `~${cardCount(estimatedRows)}` : "";
  const spoken = known ? `${plural(estimatedRows, "row")} estimated` : "";
  return { actual: "", estimate, spoken, heat: 0, rows: known ? estimatedRows : 1, neverRan: false };
}

function measuredReading(view: PlanView, rows: number | undefined): Reading {
  const planned = estimateReading(view);
  const spoken = (fact: string): string => [fact, planned.spoken].filter(Boolean).join(", ");
  const { report } = view;
  // Another engine may give no count for an operator that ran.
  if (rows === undefined && report && !report.neverRan) return planned;
  if (rows === undefined)
    return { ...planned, estimate: "never ran", spoken: spoken("never ran"), rows: 0, neverRan: true };
  // A count that comes from a rounded average is marked where the card's few digits could be wrong.
  const margin = report?.rowsMargin ?? 0;
  if (margin > rows / 100) {
    const [sign, words, count] = rows === 0 ? ["<", "under", margin] : ["≈", "about", rows];
    return {
      ...planned,
      actual: sign + cardCount(count),
      spoken: spoken(`${words} ${plural(count, "row")} actual`),
      rows,
    };
  }
  return { ...planned, actual: cardCount(rows), spoken: spoken(`${plural(rows, "row")} actual`), rows };
}

/** At most four characters: 458, 1.7K, 170K. */
export function cardCount(count: number): string {
  const digits = Math.floor(Math.log10(Math.max(1, count))) + 1;
  return formatCompact(digits <= 3 ? count : Number(count.toPrecision(digits % 3 === 0 ? 3 : 2)));
}

export function heatOf(value: number, steps: readonly number[]): number {
  return steps.filter((step) => value >= step).length;
}

export function percentText(share: number): string {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** Only the node where an error starts is coloured, by its own part of the error. */
function errorReader(blames: ReadonlyMap<PlanView, Blame>): ColourReader {
  return (view) => {
    const { factor = 1, direction } = blames.get(view)?.own ?? {};
    const heat = heatOf(factor, HEAT_STEPS.error);
    const actual = `${cardCount(factor)}×`;
    return heat === 0
      ? { score: factor - 1 }
      : { heat, score: factor - 1, actual, estimate: direction, spoken: `${actual} too ${direction}` };
  };
}

function costReader(total: number): ColourReader {
  return ({ ownCost = 0, cost = 0, cteRole }) => {
    const shown = cteRole === "producer" ? cost : ownCost;
    const share = total > 0 ? shown / total : 0;
    const estimate = percentText(share);
    const spoken = `cost ${formatCount(shown)}, ${estimate} of the plan`;
    const heat = heatOf(share, HEAT_STEPS.cost);
    return { actual: cardCount(shown), estimate, spoken, heat, score: shown, neverRan: false };
  };
}

/** Operators that were fused have no time of their own: each shows its slowest pipeline's, under that pipeline's number. */
function timeReader(plan: PlanView, profile: Profile): ColourReader {
  const { pipelines } = profile;
  const isNoise = isTooShort(plan, profile);
  const total = totalMs(pipelines);
  const slowest = new Map<number, number>();
  pipelines.forEach(({ nodes, ms }, index) => {
    for (const id of nodes) if (ms >= pipelines[slowest.get(id) ?? index].ms) slowest.set(id, index);
  });
  const timed = (ms: number): Partial<Reading> => ({
    actual: formatMs(ms),
    estimate: "",
    heat: isNoise ? 0 : heatOf(ms / total, HEAT_STEPS.time),
    score: ms,
  });
  return ({ id, cteRole, cteId }) => {
    const body = cteRole === "producer" ? pipelines.filter((pipeline) => pipeline.cteId === cteId) : [];
    if (body.length > 0) return timed(totalMs(body));
    const index = slowest.get(id);
    if (index === undefined) return { actual: "", estimate: "" };
    const { ms, nodes } = pipelines[index];
    return nodes.length > 1 ? { ...timed(ms), estimate: `P${index + 1}`, brief: `P${index + 1}` } : timed(ms);
  };
}
