import type { Spans } from "../../catalog/column.ts";
import { columnOf } from "../../catalog/column-builder.ts";
import { MAX_COLUMN_ELEMENTS } from "../../common/limits.ts";
import type { Expression } from "../../logical/expression.ts";
import type { Unnest } from "../../logical/node.ts";
import type { SqlType } from "../../types/sql-type.ts";
import { isParts, type Parts } from "../../types/value.ts";
import { emitChoice } from "./choice.ts";
import { emitExpression } from "./expression.ts";
import type { Code, Kernel } from "./kernel.ts";
import { emitStoredList } from "./nested.ts";
import { constantOperand, type Operand, unboxed } from "./operand.ts";
import type { Binding, Row } from "./row.ts";

/** A list in generated code, whether it is stored or an array. */
interface Elements {
  /** Zero for NULL. */
  readonly length: Code;
  readonly longest: number;
  /** With `padded`, the offset may be past the end, and the element is then NULL. */
  at(offset: Code, padded: boolean): Binding;
}

const longestOf = new WeakMap<Spans, number>();

function longest(spans: Spans): number {
  let most = longestOf.get(spans);
  if (most === undefined) {
    const { starts, ends } = spans;
    most = 1;
    for (let row = 0; row < starts.length; row++) most = Math.max(most, ends[row] - starts[row]);
    longestOf.set(spans, most);
  }
  return most;
}

/** The elements of a stored list are passed on as positions, and so stay unread until something asks for them. */
function emitElements(kernel: Kernel, list: Operand, type: SqlType): Elements {
  const stored = emitStoredList(kernel, list);
  if (stored) {
    const { elements, spans, start, length } = stored;
    const at = (offset: Code, padded: boolean): Binding => {
      const index = kernel.define(`${padded ? `${offset} >= ${length} ? -1 : ` : ""}${start} + ${offset}`, "element");
      return { cursor: { index, padded }, vector: { column: elements } };
    };
    return { length, longest: longest(spans), at };
  }
  const length = kernel.define(`${list.isNull ? `${list.isNull} ? 0 : ` : ""}${list.value}.length`, "length");
  const at = (offset: Code, padded: boolean): Binding =>
    unboxed(kernel, kernel.define(`${padded ? `${offset} >= ${length} ? null : ` : ""}${list.value}[${offset}]`), type);
  return {
    length,
    longest: isParts(list.constant ?? null) ? (list.constant as Parts).length + 1 : MAX_COLUMN_ELEMENTS,
    at,
  };
}

/** Beyond this many values, reading an array is quicker than choosing among them. */
const MOST_CHOICES = 24;

/** A list whose values are written out, as those of an UNPIVOT are, is never put together. */
function emitWrittenList(row: Row, list: Expression, type: SqlType): Elements | undefined {
  const { kernel } = row;
  if (list.kind === "constant" && isParts(list.value)) {
    const { length } = list.value;
    const vector = { column: columnOf(type, list.value) };
    const at = (offset: Code, padded: boolean): Binding => {
      const index = padded ? kernel.define(`${offset} < ${kernel.literal(length)} ? ${offset} : -1`) : offset;
      return { cursor: { index, padded }, vector };
    };
    return { length: kernel.literal(length), longest: length + 1, at };
  }
  if (list.kind !== "call" || !list.overload.packs || list.args.length > MOST_CHOICES) return undefined;
  const values = list.args.map((arg) => emitExpression(row, arg));
  const at = (offset: Code, padded: boolean): Binding =>
    emitChoice(kernel, type, (choose) => {
      const choices = padded || values.length === 0 ? [...values, constantOperand(kernel, null, type)] : values;
      for (const [i, value] of choices.slice(0, -1).entries())
        kernel.block(`if (${offset} === ${i})`, () => choose(value));
      choose(choices[choices.length - 1]);
    });
  return { length: String(values.length), longest: Math.max(1, values.length), at };
}

export function emitUnnest(row: Row, { items, ordinality, keepsEmpty = false, isUnpivot }: Unnest): void {
  const { kernel } = row;
  const lists = items.map(
    ({ column, expression }) =>
      emitWrittenList(row, expression, column.type) ??
      emitElements(kernel, emitExpression(row, expression), column.type),
  );
  const lengths = lists.map(({ length }) => length);
  const count = lengths.length === 1 ? lengths[0] : kernel.define(`Math.max(${lengths.join(", ")})`, "count");
  const rounds = Math.max(...lists.map((list) => list.longest));
  const offset = kernel.fresh("offset");
  row.multiply(
    `for (let ${offset} = 0; ${offset} < ${count}${keepsEmpty ? ` || ${offset} === 0` : ""}; ${offset}++)`,
    rounds,
  );
  for (const [i, { column }] of items.entries())
    row.bindings.set(column.id, lists[i].at(offset, keepsEmpty || (items.length > 1 && !isUnpivot)));
  if (!ordinality) return;
  const isNull = keepsEmpty ? kernel.define(`${count} === 0`, "isNull") : undefined;
  const value = kernel.define(`${offset} + 1`, "ordinality");
  row.bindings.set(ordinality.id, { type: ordinality.type, value, isNull, bounds: { min: 1, max: rounds } });
}
