import { columnEstimate, distinctOf, type Estimate, sharedDomain } from "../../logical/estimates/estimate.ts";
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
  /** Of its input. */
  readonly rows: number;
  readonly from: Condition["from"];
}

/** A condition that is not an equality between two inputs. */
export interface Residual extends Condition {
  readonly inputs: readonly number[];
  readonly share: number;
}

/** Tells whether an input is in a set of them. */
export type Has = (input: number) => boolean;

export type Link = readonly [number, number];

/** The inputs of a run of inner joins, and what its conditions say about them. */
export class JoinGraph {
  /** With `a = b` and `b = c`, `a` can be joined to `c` directly. */
  readonly equalSets: Member[][];
  readonly residuals: Residual[] = [];
  /** Conditions that any of the joins may be guarding, so that they are tested after all of them. */
  readonly guarded: Condition[] = [];
  readonly #estimates: Estimate[];
  readonly #logRows: number[];
  readonly #keyPairs: (readonly [later: Member, earlier: Member])[];
  /** For each input, the earlier ones that it meets on several keys, and by how much that raises the estimate. */
  readonly #corrections: { other: number; factor: number }[][];

  constructor(
    readonly inputs: readonly LogicalNode[],
    /** The same before the rule reached into them. */
    readonly writtenInputs: readonly LogicalNode[],
    joins: readonly Join[],
  ) {
    this.#estimates = inputs.map(estimateOf);
    this.#logRows = this.#estimates.map(({ rows }) => Math.log(Math.max(1, rows)));
    const owners = new Map<ColumnId, number>(
      inputs.flatMap((input, i) => outputOf(input).map(({ id }) => [id, i] as const)),
    );
    const inputsRead = (expression: Expression): number[] => [
      ...new Set([...columnsRead(expression)].flatMap((id) => owners.get(id) ?? [])),
    ];
    const sets = new Map<string | ColumnId, Member[]>();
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
            rows: this.#estimates[input].rows,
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
    this.equalSets = [...new Set(sets.values())].map((members) => {
      const domain = sharedDomain(
        members.map(({ expression, input }) => columnEstimate(expression, this.#estimates[input])),
      );
      return members.map((member) => ({ ...member, distinct: Math.max(member.distinct, domain) }));
    });
    this.#keyPairs = this.equalSets.flatMap(pairsOf);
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
      log += this.#logRows[input] + (factor > 1 ? Math.log(factor) : 0);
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

  /** The pairs of inputs that have a key in common. */
  keyLinks(): Link[] {
    return this.#keyPairs.map(([a, b]) => [a.input, b.input]);
  }

  /** The pairs of inputs that some other condition reads. */
  residualLinks(): Link[] {
    return this.residuals.flatMap(({ inputs }) => inputs.slice(1).map((input): Link => [inputs[0], input]));
  }

  #compositeKeyCorrections(): { other: number; factor: number }[][] {
    const pairs = this.inputs.map(() => new Map<number, KeyPair[]>());
    for (const [a, b] of this.#keyPairs)
      pairs[a.input].set(b.input, [...(pairs[a.input].get(b.input) ?? []), [a.expression, b.expression]]);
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

/** In a larger set a member is paired only with those near it, to keep the search from growing cubic. */
const MOST_PARTNERS = 10;

function pairsOf(members: readonly Member[]): [Member, Member][] {
  const pairs: [Member, Member][] = [];
  for (const [i, a] of members.entries()) {
    for (const b of members.slice(i + 1, i + 1 + (members.length > MOST_PARTNERS ? 2 : MOST_PARTNERS)))
      if (a.input !== b.input) pairs.push(a.input > b.input ? [a, b] : [b, a]);
  }
  return pairs;
}

function unite(sets: Map<string | ColumnId, Member[]>, pair: readonly Member[]): void {
  const keyOf = ({ expression }: Member): string | ColumnId =>
    expression.kind === "column" ? expression.id : expressionKey(expression);
  const [first, second] = pair.map((member) => sets.get(keyOf(member)) ?? [member]);
  if (first === second) return;
  const [larger, smaller] = first.length >= second.length ? [first, second] : [second, first];
  sets.set(keyOf(larger[0]), larger);
  for (const member of smaller) {
    larger.push(member);
    sets.set(keyOf(member), larger);
  }
}
