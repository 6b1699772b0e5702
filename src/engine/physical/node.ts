import type { ColumnRef, Expression } from "../logical/expression.ts";
import type * as Logical from "../logical/node.ts";

/** A way to carry out a logical node, which holds its expressions and its origin. */
interface Operator<Kind extends string, Implements extends Logical.LogicalNode> {
  readonly kind: Kind;
  readonly id: number;
  readonly logical: Implements;
}

interface Unary<Kind extends string, Implements extends Logical.LogicalNode> extends Operator<Kind, Implements> {
  readonly input: PhysicalNode;
}

export type Scan = Operator<"scan", Logical.Scan>;
export type Values = Operator<"values", Logical.Values>;
export type Series = Unary<"series", Logical.Series>;
export type OpaqueTable = Unary<"opaqueTable", Logical.OpaqueTable>;
export type Filter = Unary<"filter", Logical.Filter>;
export type Project = Unary<"project", Logical.Project>;
export type Aggregate = Unary<"aggregate", Logical.Aggregate>;
export type Distinct = Unary<"distinct", Logical.Distinct>;
export type Window = Unary<"window", Logical.Window>;
export type Sort = Unary<"sort", Logical.Sort | Logical.TopK>;
export type Limit = Unary<"limit", Logical.Limit>;
export type Read = Operator<"read", Logical.CteScan>;
export type PreviousRound = Operator<"previousRound", Logical.CteScan>;

/** The two sides of a comparison in a join's condition. */
export interface JoinBound {
  readonly probe: Expression;
  readonly build: Expression;
}

export interface JoinKey extends JoinBound {
  /** NULL matches NULL. */
  readonly nullSafe: boolean;
}

interface Join<Kind extends string, Mode extends string> extends Operator<Kind, Logical.Join> {
  readonly mode: Mode;
  readonly probe: PhysicalNode;
  readonly build: PhysicalNode;
  readonly keys: readonly JoinKey[];
  /** Without keys: parts of the residual that put a build value below (`low`) or above (`high`) a probe value. */
  readonly range: { readonly low?: JoinBound; readonly high?: JoinBound };
  readonly residual: Expression;
  /** In a recursion: the build side is the same in every round, so it is indexed once. */
  readonly reusesBuild: boolean;
}

/** Decides about each probe row as it passes, so the pipeline goes on. */
export interface StreamingJoin extends Join<"streamingJoin", "inner" | "left" | "single" | "semi" | "anti" | "mark"> {
  /** For `mark`: its test as keys, if the test is nothing but equalities. */
  readonly markKeys: readonly JoinKey[];
}

/** Gives build rows according to whether they were matched, which is known only after the last probe. */
export type BlockingJoin = Join<"blockingJoin", "left" | "single" | "full" | "semi" | "anti">;

export interface UnionAll extends Operator<"unionAll", Logical.SetOperation> {
  readonly inputs: readonly PhysicalNode[];
}

export interface Producer extends Unary<"producer", Logical.With> {
  /** Its rows are freed after this many reads. Infinite when a recursion reads it in every round. */
  readonly reads: number;
}

/** Its producers run only when, and only as far as, `input` pulls their rows. */
export interface Sequence extends Unary<"sequence", Logical.With> {
  readonly producers: readonly Producer[];
}

export interface Recursion extends Operator<"recursion", Logical.Recursion> {
  readonly seed: PhysicalNode;
  readonly step: PhysicalNode;
}

/** An operator that is fused into the loop of the pipeline around it. */
export type Stage = Filter | Project | Series | StreamingJoin | Sequence;

/** An operator at which a pipeline starts. */
export type Source =
  | Scan
  | Values
  | OpaqueTable
  | Aggregate
  | Distinct
  | Window
  | Sort
  | Limit
  | BlockingJoin
  | UnionAll
  | Producer
  | Read
  | Recursion
  | PreviousRound;

export type PhysicalNode = Stage | Source;

export interface PhysicalPlan {
  readonly root: PhysicalNode;
  readonly columns: readonly ColumnRef[];
}

/** All the keys that the build side is indexed on. */
export function keysOf(join: StreamingJoin | BlockingJoin): readonly JoinKey[] {
  return join.kind === "streamingJoin" ? [...join.keys, ...join.markKeys] : join.keys;
}

export function childrenOf(node: PhysicalNode): readonly PhysicalNode[] {
  switch (node.kind) {
    case "scan":
    case "values":
    case "read":
    case "previousRound":
      return [];
    case "streamingJoin":
    case "blockingJoin":
      return [node.probe, node.build];
    case "unionAll":
      return node.inputs;
    case "sequence":
      return [...node.producers, node.input];
    case "recursion":
      return [node.seed, node.step];
    default:
      return [node.input];
  }
}
