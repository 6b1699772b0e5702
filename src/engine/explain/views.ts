import type { Span, Warning } from "../types/errors.ts";

/** Plain data that describes plans. It crosses the worker boundary and is exported as JSON. */

export interface ColumnView {
  readonly name: string;
  readonly type: string;
}

export interface CteCopyView {
  /** The `index` of the CTE's definition. */
  readonly cteIndex: number;
  readonly name: string;
  /** "Copy `ordinal` of `total`". */
  readonly ordinal: number;
  readonly total: number;
}

export interface PlanView {
  /** Unique in its tree. A physical node's id finds its measurements in a `Profile`. */
  readonly id: number;
  readonly operator: string;
  /** The one thing worth reading on the card. */
  readonly detail: string;
  readonly estimatedRows: number;
  readonly children: readonly PlanView[];
  /** The base table, on a scan. */
  readonly table?: string;
  /** The CTE that the node produces or reads. */
  readonly cte?: string;
  /** Absent for a result that the optimizer shares of its own accord. */
  readonly cteIndex?: number;
  /** The same on a producer and on its readers. */
  readonly cteId?: number;
  /** A `sequence` has producers as its first children, and the rest of the query as its last. */
  readonly cteRole?: "sequence" | "producer" | "reader" | "recursion" | "working";
  /** On a producer: materialized without a directive. */
  readonly automatic?: boolean;
  /** The inlined CTE bodies that the node came from, outermost first. */
  readonly copies: readonly CteCopyView[];
  readonly spans: readonly Span[];
  readonly columns: readonly ColumnView[];
  /** Everything else, in full, for the inspector. */
  readonly properties: readonly { readonly label: string; readonly value: string }[];
}

export type CteDecision = "materialized" | "inlined" | "unused";

export interface CteView {
  readonly index: number;
  readonly name: string;
  /** Uses as written. */
  readonly references: number;
  readonly decision: CteDecision;
  /** One sentence that names the deciding fact. */
  readonly reason: string;
  /** The verdict rests on our model of another engine's costs. */
  readonly estimate: boolean;
  /** How often the body is in the plan. */
  readonly runs: number;
  readonly directive?: "materialized" | "not materialized";
  readonly recursive: boolean;
  readonly volatile: boolean;
  /** Its body reads a column of an outer query or the rounds of a recursion around it, itself or through other CTEs. */
  readonly correlated: boolean;
  /** The indexes of the CTEs that its body reads, once per reference. */
  readonly reads: readonly number[];
  readonly spans?: { readonly name: Span; readonly directive: Span; readonly body: Span };
  readonly referenceSpans: readonly Span[];
}

export interface StepView {
  /** The name of the rule's switch. */
  readonly rule: string;
  readonly summary: string;
  /** The plan after the step. A getter, built on first use. */
  readonly plan: PlanView;
}

export interface Explanation {
  /** The plan before any rule. A getter, built on first use. */
  readonly written: PlanView;
  readonly logical: PlanView;
  readonly physical: PlanView;
  readonly ctes: readonly CteView[];
  readonly steps: readonly StepView[];
  readonly warnings: readonly Warning[];
}

export interface PipelineProfile {
  /** Ids of the physical nodes fused into it, from source to sink. */
  readonly nodes: readonly number[];
  /** When it first ran, from the start of execution. */
  readonly startMs: number;
  /** Its own time, without that of the pipelines it waited for. */
  readonly ms: number;
  /** The producer whose body it belongs to. */
  readonly cteId?: number;
  /** The generated source; absent for work done by the runtime alone, such as a sort. */
  readonly code?: string;
}

export interface ProducerProfile {
  readonly cteId: number;
  readonly cteIndex: number;
  readonly runs: number;
  readonly rows: number;
  readonly bytesWritten: number;
  readonly bytesRead: number;
}

export interface Profile {
  /** Rows given by each physical node, by id. A node that never ran has no entry. */
  readonly rows: Readonly<Record<number, number>>;
  /** The nodes that gave fewer rows because a later join passed its keys down to their scan. */
  readonly narrowed?: readonly number[];
  readonly pipelines: readonly PipelineProfile[];
  readonly producers: readonly ProducerProfile[];
}

export interface RunStats {
  readonly planMs: number;
  readonly executeMs: number;
  /** Of base tables only. */
  readonly rowsScanned: number;
  readonly peakBytes: number;
}
