/** Aggregates such as `arg_min` and `first`, of a stored column: each group keeps a row number, and no value. */

import type { Column } from "../../catalog/column.ts";
import { gather } from "../../catalog/column-ops.ts";
import type { SortKey } from "../../logical/expression.ts";
import { compareDoubles, compareRanges } from "../../types/order.ts";
import { isFloating } from "../../types/sql-type.ts";
import { Abbreviations } from "../runtime/abbreviations.ts";
import { offsetsFrom } from "../runtime/key-words.ts";
import { scratch } from "../runtime/scratch.ts";
import { orderOfTexts } from "../runtime/sort.ts";
import type { PreparedCall } from "./aggregation.ts";
import type { Groups } from "./grouping.ts";
import { microsOf } from "./intervals.ts";
import type { Code } from "./kernel.ts";
import { type Operand, rangeOf } from "./operand.ts";
import { isStored, type Row, rowInColumn } from "./row.ts";
import { normalLimbs } from "./wide.ts";

const ROWS_PER_RANKED_TEXT = 16;
/** The most dictionary entries to rank, since ranking cannot pause. */
const MOST_RANKED_TEXTS = 1 << 16;
const FEWEST_ABBREVIATED_ROWS = 1 << 12;
/** Added to the stored row number, so that 0 means no row yet, and 1 the padding of an outer join. */
const FIRST_ROW = 2;

interface Key extends Omit<SortKey, "expression"> {
  readonly operand: Operand;
}

/** A number that a group keeps of its best row. Rows are compared by each in turn. */
interface KeyPart {
  readonly code: Code;
  /** Negative, zero or positive, as a comparator is. Subtraction serves where this is absent. */
  readonly order?: (own: Code, best: Code) => Code;
  readonly descending?: boolean;
}

/** Emits the update and returns a way to read the results, if the call is of this kind. */
export function emitPick(row: Row, groups: Groups, prepared: PreparedCall): (() => Column) | undefined {
  const { picks } = prepared.call.overload;
  const [value] = prepared.bindings;
  if (!picks || !isStored(value)) return undefined;
  const parts = keyPartsOf(row, groups, prepared);
  if (!parts) return undefined;

  const { kernel } = row;
  const { store, current } = groups;
  const picked = kernel.addCell(store, Int32Array, current);
  const cells = parts.map(() => kernel.addCell(store, Float64Array, current).code);
  const orders = parts.map(({ code, order = (own, best) => `${own} - ${best}`, descending }, i) =>
    descending ? `(${order(cells[i], code)})` : `(${order(code, cells[i])})`,
  );
  const beats = `(${orders.join(" || ") || 0}) ${picks === "last" ? ">=" : "<"} 0`;
  kernel.block(`if (${picked.code} === 0 || ${beats})`, () => {
    for (const [i, { code }] of parts.entries()) kernel.line(`${cells[i]} = ${code};`);
    kernel.line(`${picked.code} = ${rowInColumn(kernel, value)} + ${FIRST_ROW};`);
  });
  return () => {
    const rows = offsetsFrom(store.filled(picked.index), FIRST_ROW);
    for (let group = 0; group < rows.length; group++) rows[group] |= rows[group] >> 31;
    return gather(value.vector.column, rows, scratch);
  };
}

/** The call's own key, if it has one, and then its ORDER BY. Undefined if some key is not a matter of numbers. */
function keyPartsOf(row: Row, groups: Groups, { call, bindings, sortKeys }: PreparedCall): KeyPart[] | undefined {
  const { picks } = call.overload;
  const keys = sortKeys.map((operand, i): Key => ({ ...call.orderBy[i], operand }));
  if (picks === "min" || picks === "max") {
    const operand = { ...row.load(bindings[bindings.length - 1]), isNull: undefined };
    keys.unshift({ operand, descending: picks === "max", nullsFirst: false });
  }
  const parts = keys.map((key) => partsOfKey(row, groups, key));
  return parts.every((own) => own !== undefined) ? parts.flat() : undefined;
}

function partsOfKey(row: Row, groups: Groups, { operand, descending, nullsFirst }: Key): KeyPart[] | undefined {
  const { isNull } = operand;
  const parts = asNumbers(row, groups, operand)?.map(({ code, order }) => ({
    code: row.kernel.define(isNull ? `${isNull} ? 0 : ${code}` : code, "key"),
    order,
    descending,
  }));
  return parts && isNull ? [{ code: `(${isNull} ? 1 : 0)`, descending: nullsFirst }, ...parts] : parts;
}

function asNumbers({ kernel, likelyRows }: Row, { store }: Groups, key: Operand): KeyPart[] | undefined {
  const { type, value, coded, packed } = key;
  const number = microsOf(kernel, key) ?? key;
  if (number.bounds) return [{ code: number.value }];
  if (key.limbs) return normalLimbs(kernel, key)?.toReversed();
  if (isFloating(type))
    return [{ code: value, order: (a, b) => `${kernel.argument(compareDoubles, "compare")}(${a}, ${b})` }];
  const entries = coded?.dictionary.entries;
  if (entries && entries.length <= Math.min(MOST_RANKED_TEXTS, likelyRows / ROWS_PER_RANKED_TEXT)) {
    const ranks = scratch(Int32Array, entries.length);
    for (const [rank, code] of orderOfTexts(entries, store.account).entries()) ranks[code] = rank;
    return [{ code: kernel.element(ranks, coded.code) }];
  }
  if (!packed || packed.texts.length === 0 || likelyRows < FEWEST_ABBREVIATED_ROWS) return undefined;
  const at = (position: Code): Code[] => rangeOf(kernel, { value, packed: { ...packed, position: `${position} | 0` } });
  const compare = kernel.argument(compareRanges, "compare");
  return [
    { code: `${kernel.argument(Abbreviations.of(packed.texts), "abbreviations")}.at(${packed.position})` },
    { code: packed.position, order: (a, b) => `${a} === ${b} ? 0 : ${compare}(${at(a)}, ${at(b)})` },
  ];
}
