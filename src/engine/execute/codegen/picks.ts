/** Aggregates such as `arg_min` and `first`, of a stored column: each group keeps a row number, and no value. */

import type { Column } from "../../catalog/column.ts";
import { gather } from "../../catalog/column-ops.ts";
import type { AggregateOverload } from "../../functions/definition.ts";
import { INTEGER, isFloating } from "../../types/sql-type.ts";
import { offsetsFrom } from "../runtime/key-words.ts";
import { scratch } from "../runtime/scratch.ts";
import { orderOfTexts } from "../runtime/sort.ts";
import { emitComparison } from "./comparisons.ts";
import type { Groups } from "./grouping.ts";
import type { Code } from "./kernel.ts";
import type { Operand } from "./operand.ts";
import { type Binding, isStored, type Row, rowInColumn } from "./row.ts";
import { emitWideComparison, LIMB_WEIGHT } from "./wide.ts";

const ROWS_PER_RANKED_TEXT = 16;
/** The most dictionary entries to rank, since ranking cannot pause. */
const MOST_RANKED_TEXTS = 1 << 16;
/** Added to the stored row number, so that 0 means no row yet, and 1 the padding of an outer join. */
const FIRST_ROW = 2;

/** Emits the update and returns a way to read the results, if the call is of this kind. */
export function emitPick(
  row: Row,
  groups: Groups,
  { picks }: AggregateOverload,
  args: readonly Binding[],
): (() => Column) | undefined {
  const [value] = args;
  if (!picks || !isStored(value)) return undefined;
  const isByKey = picks === "min" || picks === "max";
  const key = isByKey ? asNumbers(row, groups, row.load(args[args.length - 1])) : undefined;
  if (isByKey && !key) return undefined;

  const { kernel } = row;
  const { store, current } = groups;
  const picked = kernel.addCell(store, Int32Array, current);
  kernel.enclose(() => {
    if (key) openIfBetter(row, groups, key, picks === "min" ? "<" : ">", `${picked.code} === 0`);
    else if (picks === "first") kernel.open(`if (${picked.code} === 0)`);
    kernel.line(`${picked.code} = ${rowInColumn(kernel, value)} + ${FIRST_ROW};`);
  });
  return () => {
    const rows = offsetsFrom(store.filled(picked.index), FIRST_ROW);
    for (let group = 0; group < rows.length; group++) rows[group] |= rows[group] >> 31;
    return gather(value.vector.column, rows, scratch);
  };
}

/** The key in a form that fits typed arrays and keeps its order. */
function asNumbers({ kernel, likelyRows }: Row, { store }: Groups, key: Operand): Operand | undefined {
  if (key.limbs) return key.limbs.every((limb) => limb.magnitude <= LIMB_WEIGHT) ? key : undefined;
  if (key.bounds || isFloating(key.type)) return key;
  if (!key.coded || key.type.kind !== "varchar") return undefined;
  const { entries } = key.coded.dictionary;
  if (entries.length > Math.min(MOST_RANKED_TEXTS, likelyRows / ROWS_PER_RANKED_TEXT)) return undefined;
  const ranks = scratch(Int32Array, entries.length);
  for (const [rank, code] of orderOfTexts(entries, store.account).entries()) ranks[code] = rank;
  return { type: INTEGER, value: kernel.define(kernel.element(ranks, key.coded.code), "rank") };
}

function openIfBetter(
  { kernel }: Row,
  { store, current }: Groups,
  key: Operand,
  operator: "<" | ">",
  isFirst: Code,
): void {
  const parts = key.limbs?.map((limb) => limb.code) ?? [key.value];
  const cells = parts.map(() => kernel.addCell(store, Float64Array, current).code);
  const limbs = key.limbs?.map((limb, i) => ({ ...limb, code: cells[i] }));
  const best = { type: key.type, value: cells[0] };
  const beats = limbs
    ? emitWideComparison(kernel, operator, key, { ...best, limbs })
    : emitComparison(kernel, operator, { type: key.type, value: key.value }, best).value;
  kernel.open(`if (${beats} || ${isFirst})`);
  for (const [i, part] of parts.entries()) kernel.line(`${cells[i]} = ${part};`);
}
