import { distinctOf, type Estimate } from "../../logical/estimates/estimate.ts";
import { estimateOf } from "../../logical/estimates/index.ts";
import { type KeyPair, keySelectivity } from "../../logical/estimates/joins.ts";
import { selectivity } from "../../logical/estimates/selectivity.ts";
import type { ColumnId, Expression } from "../../logical/expression.ts";
import { columnsRead } from "../../logical/expression-tree.ts";
import { needsGuard } from "../../logical/guards.ts";
import type { Join, LogicalNode } from "../../logical/node.ts";
import { outputOf } from "../../logical/node-tree.ts";
import { expressionKey } from "../../logical/properties.ts";
import { type Condition, conditionsOf } from "../conditions.ts";

/** An expression of one input, in a set of expressions that the conditions make equal. */
export interface Member {
  readonly input: number;
  readonly expression: Expression;
  readonly distinct: number;
  readonly from: Condition["from"];
}

/** A condition that is not an equality between two inputs. */
export interface Residual extends Condition {
  readonly inputs: readonly number[];
  readonly share: number;
}

/** Tells whether an input is in a set of them. */
export type Has = (input: number) => boolean;

/** The inputs of a run of inner joins, and what its conditions say about them. */
export class JoinGraph {
  /** With `a = b` and `b = c`, `a` can be joined to `c` directly. */
  readonly equalSets: Member[][];
  readonly residuals: Residual[] = [];
  /** Conditions that any of the joins may be guarding, so that they are tested after all of them. */
  readonly guarded: Condition[] = [];
  readonly #estimates: Estimate[];
  /** For each input, the earlier ones that it meets on several keys, and by how much that raises the estimate. */
  readonly #corrections: { other: number; factor: number }[][];

  constructor(
    readonly inputs: readonly LogicalNode[],
    /** The same before the rule reached into them. */
    readonly writtenInputs: readonly LogicalNode[],
    joins: readonly Join[],
  ) {
    this.#estimates = inputs.map(estimateOf);
    const owners = new Map<ColumnId, number>(
      inputs.flatMap((input, i) => outputOf(input).map(({ id }) => [id, i] as const)),
    );
    const inputsRead = (expression: Expression): number[] => [
      ...new Set([...columnsRead(expression)].flatMap((id) => owners.get(id) ?? [])),
    ];
    const sets = new Map<string, Member[]>();
    for (const condition of joins.flatMap(conditionsOf)) {
      const { test, from } = condition;
      const sides = test.kind === "comparison" && test.operator === "=" ? [test.left, test.right] : [];
      const [a, b] = sides.map(inputsRead);
      if (a?.length === 1 && b.length === 1 && a[0] !== b[0]) {
        unite(
          sets,
          [a[0], b[0]].map((input, i) => ({
            input,
            from,
            expression: sides[i],
            distinct: distinctOf(sides[i], this.#estimates[input]),
          })),
        );
      } else if (needsGuard(test)) {
        this.guarded.push(condition);
      } else {
        const read = inputsRead(test);
        const columns = new Map(read.flatMap((input) => [...this.#estimates[input].columns]));
        const rows = Math.max(1, ...read.map((input) => this.#estimates[input].rows));
        this.residuals.push({ ...condition, inputs: read, share: selectivity(test, { rows, columns }) });
      }
    }
    this.equalSets = [...new Set(sets.values())];
    this.#corrections = this.#compositeKeyCorrections();
  }

  /** The rows that joining some of the inputs gives, in whatever order. */
  rowsOf(has: Has): number {
    // Logarithms, because the product of sixty tables passes the largest number before the keys bring it down.
    let log = 0;
    for (let input = 0; input < this.inputs.length; input++) {
      if (!has(input)) continue;
      let factor = 1;
      for (const correction of this.#corrections[input])
        if (has(correction.other)) factor = Math.max(factor, correction.factor);
      log += Math.log(Math.max(1, this.#estimates[input].rows) * factor);
    }
    for (const members of this.equalSets) {
      let fewest = Number.POSITIVE_INFINITY;
      for (const { input, distinct } of members) {
        if (!has(input)) continue;
        if (fewest < Number.POSITIVE_INFINITY) log -= Math.log(Math.max(fewest, distinct));
        fewest = Math.min(fewest, distinct);
      }
    }
    for (const { inputs, share } of this.residuals) if (inputs.every(has)) log += Math.log(share);
    return Math.exp(Math.min(Math.max(0, log), 200));
  }

  /** For each input, those that it has a key in common with. */
  neighbours(): Set<number>[] {
    const neighbours = this.inputs.map(() => new Set<number>());
    for (const members of this.equalSets) {
      for (const a of members) for (const b of members) if (a.input !== b.input) neighbours[a.input].add(b.input);
    }
    return neighbours;
  }

  #compositeKeyCorrections(): { other: number; factor: number }[][] {
    const pairs = this.inputs.map(() => new Map<number, KeyPair[]>());
    for (const members of this.equalSets.length > 1 ? this.equalSets : []) {
      for (const a of members) {
        for (const b of members) {
          if (b.input < a.input)
            pairs[a.input].set(b.input, [...(pairs[a.input].get(b.input) ?? []), [a.expression, b.expression]]);
        }
      }
    }
    return pairs.map((byOther, input) =>
      [...byOther]
        .filter(([, keys]) => keys.length > 1)
        .map(([other, keys]) => {
          const share = (some: KeyPair[]): number =>
            keySelectivity(some, this.#estimates[input], this.#estimates[other]);
          return { other, factor: keys.reduce((factor, key) => factor / share([key]), share(keys)) };
        }),
    );
  }
}

function unite(sets: Map<string, Member[]>, pair: readonly Member[]): void {
  const [first, second] = pair.map((member) => sets.get(expressionKey(member.expression)) ?? [member]);
  if (first !== second) first.push(...second);
  for (const { expression } of [...second, pair[0]]) sets.set(expressionKey(expression), first);
}
