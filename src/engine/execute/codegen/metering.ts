/**
 * Calls on texts and lists take time and memory in proportion to their length, so they are metered. For short values
 * that costs one comparison.
 */

import { partTypes } from "../../types/nested-types.ts";
import { isNested, isText, type SqlType } from "../../types/sql-type.ts";
import { BYTES_PER_PART } from "../../types/value.ts";
import { detached } from "../runtime/call-meter.ts";
import type { Code, Kernel } from "./kernel.ts";
import type { Operand } from "./operand.ts";

/** Calls on fewer bytes are not counted: a whole batch of them is quick. */
const FEWEST_COUNTED_BYTES = 256;

/** Like `shallowBytes`. Undefined for a type of fixed size, and for a short literal. */
function bytesOf({ type, value, isNull, constant }: Operand): Code | undefined {
  if (!isText(type) && !isNested(type)) return undefined;
  if (typeof constant === "string" && constant.length < FEWEST_COUNTED_BYTES) return undefined;
  const bytes = isText(type) ? `${value}.length` : `${BYTES_PER_PART} * ${value}.length`;
  return isNull ? `(${isNull} ? 0 : ${bytes})` : bytes;
}

function holdsText(type: SqlType): boolean {
  return isNested(type) ? partTypes(type).some(holdsText) : isText(type);
}

/** The operand, with its value cheap to read twice. */
export function assembled(kernel: Kernel, operand: Operand): Operand {
  const { stored, fields, value, isNull } = operand;
  if (!stored && !fields) return operand;
  return { ...operand, value: kernel.define(isNull ? `${isNull} ? null : ${value}` : value, "parts") };
}

/** The result of a call, once the call has been counted. Lambdas within lambdas do much with short lists, so they count `always`. */
export function emitMetered(kernel: Kernel, result: Operand, args: readonly Operand[], always = false): Operand {
  const terms = [result, ...args].flatMap((operand) => bytesOf(operand) ?? []);
  if (terms.length === 0) return result;
  const bytes = kernel.define(terms.join(" + "), "bytes");
  // Only computed texts count as parents of a slice. Those of tables and of the query stay alive anyway.
  const parents = args.filter(({ type, coded, constant }) => isText(type) && !coded && constant === undefined);
  const kept =
    parents.length > 0 && holdsText(result.type)
      ? `${kernel.argument(detached, "detached")}(${result.value}, ${parents.map(bytesOf).join(" + ")})`
      : result.value;
  const counted = `${kernel.metered()}.count(${kept}, ${bytes})`;
  return {
    ...result,
    value: kernel.define(always ? counted : `${bytes} < ${FEWEST_COUNTED_BYTES} ? ${result.value} : ${counted}`),
  };
}

/** Counts work that is no call, such as a search through the elements of a stored list. */
export function emitCount(kernel: Kernel, bytes: Code): void {
  kernel.line(`if (${bytes} >= ${FEWEST_COUNTED_BYTES}) ${kernel.metered()}.count(null, ${bytes});`);
}

/** The operand, once it has been counted as read to its end. */
export function emitRead(kernel: Kernel, given: Operand): Operand {
  const operand = assembled(kernel, given);
  const bytes = bytesOf(operand);
  if (bytes) emitCount(kernel, kernel.define(bytes, "bytes"));
  return operand;
}
