/** Inline code for calls on nested values: reading a part of a stored value touches only that part's column. */

import type { Column, Spans } from "../../catalog/column.ts";
import type { ScalarOverload } from "../../functions/definition.ts";
import type { Call, Lambda } from "../../logical/expression.ts";
import { BOOLEAN } from "../../types/sql-type.ts";
import { BYTES_PER_PART } from "../../types/value.ts";
import { emitComparison, emitMembership } from "./comparisons.ts";
import { emitExpression } from "./expression.ts";
import type { Code, Kernel } from "./kernel.ts";
import { assembled, emitCount, emitMetered } from "./metering.ts";
import { anyNull, boxed, isTrue, type Operand, unboxed } from "./operand.ts";
import { type Binding, isStored, type Row, rowInColumn, type Stored } from "./row.ts";

/** A field of a stored struct is a stored column like any other. */
export function storedField({ cursor, vector }: Stored, position: number): Stored | undefined {
  const column = vector.column.nested?.children[position];
  return column && { cursor, vector: { ...vector, column } };
}

/** A struct whose fields are at hand is grouped by them, and by whether it is NULL. */
export function asFlatKeys(row: Row, key: Binding): Binding[] {
  if ((isStored(key) ? key.vector.column : key).type.kind !== "struct") return [key];
  const { stored, fields, isNull } = row.load(key);
  const parts = stored?.vector.column.nested?.children.flatMap((_, i) => storedField(stored, i) ?? []) ?? fields;
  if (!parts) return [key];
  return [...parts.flatMap((part) => asFlatKeys(row, part)), ...(isNull ? [{ type: BOOLEAN, value: isNull }] : [])];
}

export interface StoredList {
  readonly elements: Column;
  readonly spans: Spans;
  /** The position of the first element. */
  readonly start: Code;
  /** Zero for NULL. */
  readonly length: Code;
}

export function emitStoredList(kernel: Kernel, { stored, isNull }: Operand): StoredList | undefined {
  const { spans, children } = stored?.vector.column.nested ?? {};
  if (!stored || !spans || !children) return undefined;
  const at = rowInColumn(kernel, stored);
  const edge = (edges: Int32Array): Code => `${isNull ? `${isNull} ? 0 : ` : ""}${kernel.read(edges, at)}`;
  const start = kernel.define(edge(spans.starts), "start");
  return { elements: children[0], spans, start, length: kernel.define(`(${edge(spans.ends)}) - ${start}`, "length") };
}

/** An element of a list that is made on the spot, such as `string_split(t, '/')[2]`, is found without the others. */
export function emitElementOfCall(row: Row, { type, overload, args: [list, position] }: Call): Operand | undefined {
  if (overload.reads !== "element" || list.kind !== "call" || position.kind !== "constant") return undefined;
  const { elementAt, parameters, acceptsNull, total } = list.overload;
  if (!elementAt || typeof position.value !== "number" || position.value < 1) return undefined;
  const evaluate = elementAt(position.value) as ScalarOverload["evaluate"];
  const single = { parameters, returns: type, evaluate, acceptsNull, total, givesNull: true };
  return emitExpression(row, { ...list, type, overload: single });
}

/** Inline code for a call on a nested value. Undefined for a call that is evaluated in the ordinary way. */
export function emitNestedCall(row: Row, call: Call, args: readonly Operand[]): Operand | undefined {
  const { kernel } = row;
  const {
    type,
    lambda,
    overload: { packs, reads },
  } = call;
  if (lambda) return emitLambdaCall(row, call, lambda, args);
  if (packs) {
    const parts = `[${args.map(boxed).join(", ")}]`;
    return type.kind === "struct"
      ? { type, value: parts, fields: args }
      : { type, value: kernel.define(parts, "list") };
  }
  if (reads === undefined) return undefined;
  const [whole, position] = args;
  if (typeof reads === "number") {
    if (whole.fields) return whole.fields[reads];
    const field = whole.stored && storedField(whole.stored, reads);
    return field
      ? row.load(field)
      : unboxed(kernel, kernel.define(boxed({ ...whole, value: `${whole.value}[${reads}]` })), type);
  }
  const list = emitStoredList(kernel, whole);
  if (!list) return undefined;
  const { elements, start, length } = list;
  if (reads === "length")
    return { type, value: length, isNull: whole.isNull, bounds: { min: 0, max: elements.length } };
  if (reads !== "element") {
    const [keys, values] = whole.type.kind === "map" ? (elements.nested?.children ?? []) : [elements];
    if (!keys) return undefined;
    const index = emitSearch(row, list, keys, position);
    if (reads === "value") return row.load({ cursor: { index, padded: true }, vector: { column: values } });
    return { type, value: kernel.define(`${index} >= 0`), isNull: anyNull(kernel, args) };
  }
  if (!position.bounds) return undefined;
  const offset = kernel.define(`${position.value} + (${position.value} < 0 ? ${length} : -1)`, "offset");
  const isAbsent = `${anyNull(kernel, [position]) ?? false} || ${offset} < 0 || ${offset} >= ${length}`;
  const index = kernel.define(`${isAbsent} ? -1 : ${start} + ${offset}`, "element");
  return row.load({ cursor: { index, padded: true }, vector: { column: elements } });
}

/** Where in `keys` the first of the list's elements is that equals the value, or -1. */
function emitSearch(row: Row, { start, length }: StoredList, keys: Column, wanted: Operand): Code {
  const { kernel } = row;
  emitCount(kernel, `${BYTES_PER_PART} * ${length}`);
  const found = kernel.variable("-1", "found");
  const index = kernel.fresh("element");
  kernel.block(`for (let ${index} = ${start}; ${index} < ${start} + ${length}; ${index}++)`, () => {
    const key = row.load({ cursor: { index }, vector: { column: keys } });
    const isEqual =
      wanted.constant === undefined
        ? emitComparison(kernel, "=", key, wanted)
        : emitMembership(kernel, key, [wanted.constant]);
    kernel.line(`if (${isTrue(isEqual)}) { ${found} = ${index}; break; }`);
  });
  return kernel.evaluate(found, "found");
}

/** The lambda becomes a function within the kernel, which the call's own implementation is given. */
function emitLambdaCall(row: Row, { name, type, span }: Call, lambda: Lambda, args: readonly Operand[]): Operand {
  const { kernel } = row;
  const { parameters, captures, body, apply } = lambda;
  const own = args.slice(0, args.length - captures.length).map((arg) => assembled(kernel, arg));
  const [list, ...rest] = own.map(boxed);
  for (const [i, { id }] of captures.entries()) {
    const operand = args[args.length - captures.length + i];
    row.bindings.set(id, operand.stored || operand.fields ? emitAssembledOnce(kernel, operand) : operand);
  }
  const names = parameters.map(() => kernel.fresh("parameter"));
  const callback = kernel.fresh("lambda");
  const isRepeated = kernel.lambdaDepth++ > 0;
  kernel.block(`const ${callback} = (${names.join(", ")}) =>`, () => {
    for (const [i, { id, type }] of parameters.entries()) row.bindings.set(id, unboxed(kernel, names[i], type));
    kernel.line(`return ${boxed(emitExpression(row, body))};`);
  });
  kernel.lambdaDepth--;
  for (const { id } of [...parameters, ...captures]) row.bindings.delete(id);
  kernel.markPlace(span);
  const result = kernel.evaluate(`${kernel.argument(apply, name)}(${[list, callback, ...rest].join(", ")})`);
  return emitMetered(kernel, unboxed(kernel, result, type), own, isRepeated);
}

/** Assembles a stored nested value lazily and at most once, since a lambda may read it for each element. */
function emitAssembledOnce(kernel: Kernel, operand: Operand): Operand {
  return { ...operand, value: `(${kernel.variable("undefined", "parts")} ??= ${operand.value})` };
}
