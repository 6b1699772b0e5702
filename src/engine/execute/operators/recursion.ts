import { valueAt } from "../../catalog/column.ts";
import { SqlError } from "../../common/errors.ts";
import { MAX_RECURSION_ROUNDS, overLimit } from "../../common/limits.ts";
import type { ColumnRef } from "../../logical/expression.ts";
import type { Branch } from "../../logical/node.ts";
import type { PhysicalNode, Recursion } from "../../physical/node.ts";
import { demandFor } from "../demand.ts";
import type { Run, Stream } from "../run.ts";
import { ByteNumbers, writeIdentity } from "../runtime/byte-numbers.ts";
import type { Account } from "../runtime/memory.ts";
import { flatten, type Relation, rename, take, vectorOf } from "../runtime/relation.ts";
import { scratch } from "../runtime/scratch.ts";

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
  readonly #rows: ByteNumbers;

  constructor(
    readonly columns: readonly ColumnRef[],
    account: Account,
  ) {
    this.#rows = new ByteNumbers(writeIdentity, account, 0);
  }

  keepNew(relation: Relation): Relation {
    const seen = this.#rows;
    const columns = this.columns.map((column) => flatten(vectorOf(relation, column)));
    const kept = scratch(Int32Array, relation.length);
    const before = seen.count;
    for (let row = 0; row < relation.length; row++) {
      const next = seen.count;
      if (
        seen.lookUp(
          columns.map((column) => valueAt(column, row)),
          true,
        ) === next
      )
        kept[next - before] = row;
    }
    return take(relation, kept.subarray(0, seen.count - before));
  }
}
