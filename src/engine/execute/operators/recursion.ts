import { SqlError } from "../../common/errors.ts";
import { MAX_RECURSION_ROUNDS, overLimit } from "../../common/limits.ts";
import type { ColumnRef } from "../../logical/expression.ts";
import type { Branch } from "../../logical/node.ts";
import type { PhysicalNode, Recursion } from "../../physical/node.ts";
import { demandFor } from "../demand.ts";
import type { Run, Stream } from "../run.ts";
import { KeyTable } from "../runtime/key-table.ts";
import type { Account } from "../runtime/memory.ts";
import { type Relation, rename, take, vectorOf } from "../runtime/relation.ts";
import { scratch } from "../runtime/scratch.ts";
import { finish } from "../runtime/task.ts";
import { numberVector, type ValueNumbers, valueNumbersFor } from "../runtime/value-numbers.ts";

/** Gives each round as a piece, so that a LIMIT can end a recursion that would not end by itself. */
export async function* recursion(run: Run, node: Recursion): Stream {
  const { id, all, columns, seed, step, cte, maxSteps = Infinity } = node.logical;
  const account = run.accountOf(node, "shared");
  let seenBytes = 0;
  const chargeSeen: Account = (bytes) => {
    seenBytes += bytes;
    account(bytes);
  };
  const seen = all ? undefined : new SeenRows(columns, chargeSeen);
  const runRound = async (plan: PhysicalNode, branch: Branch): Promise<Relation> => {
    // A round's memory is the consumer's to count, and only if it keeps the rows.
    const { scoped } = run.memory;
    const rows = rename(await run.materialize(plan, demandFor(branch.columns)), branch.columns, columns);
    run.memory.scoped = scoped;
    return seen ? run.timed(run.recorder.timing(node), () => seen.keepNew(rows)) : rows;
  };
  let steps = 0;
  try {
    for (let round = await runRound(node.seed, seed); round.length > 0; round = await runRound(node.step, step)) {
      if (steps++ > maxSteps) {
        const advice = "Raise it with OPTION (MAXRECURSION n)";
        throw new SqlError("invalid_input", `"${cte.name}" has passed the maximum recursion of ${maxSteps}. ${advice}`);
      }
      if (steps > MAX_RECURSION_ROUNDS)
        throw overLimit(`The number of rounds of "${cte.name}"`, MAX_RECURSION_ROUNDS, node.logical.origin.spans[0]);
      yield round;
      run.previousRounds.set(id, { relation: round, columns });
      if (run.clock.isPauseDue()) await run.clock.pause();
    }
  } finally {
    account(-seenBytes);
  }
}

/** The rows of all rounds so far. Rounds differ in their encodings, so this goes by value. */
class SeenRows {
  readonly #numbers: ValueNumbers[];
  /** Of the numbers of a row's values, if it has several. */
  readonly #table: KeyTable;

  constructor(
    readonly columns: readonly ColumnRef[],
    account: Account,
  ) {
    this.#numbers = columns.map(({ type }) => valueNumbersFor(type, account));
    this.#table = new KeyTable(columns.length, account);
  }

  keepNew(relation: Relation): Relation {
    const { length } = relation;
    const seen = this.columns.length === 1 ? this.#numbers[0] : this.#table;
    const before = seen.count;
    const words = this.columns.map((column, i) =>
      finish(numberVector(this.#numbers[i], vectorOf(relation, column), true, scratch(Int32Array, length))),
    );
    const [numbers] = words;
    if (seen === this.#table) this.#table.addAll(words, numbers);
    const kept = scratch(Int32Array, seen.count - before);
    for (let row = 0, count = 0; count < kept.length; row++) if (numbers[row] === before + count) kept[count++] = row;
    return take(relation, kept);
  }
}
