import { SqlError } from "../../common/errors.ts";
import { MAX_TEXT_LENGTH, overLimit } from "../../common/limits.ts";
import { BOOLEAN, DOUBLE, type SqlType, VARCHAR } from "../../types/sql-type.ts";
import type { NonNullValue, Value } from "../../types/value.ts";
import { INTEGER_TYPES } from "../declare.ts";
import type { Accumulator, AggregateFunction, AggregateOverload, Argument } from "../definition.ts";
import { andBits, type BitOperation, orBits, xorBits } from "../numeric/bits.ts";
import { defineAggregate } from "./define.ts";

/** Combines the values with an associative operation. */
class Fold<T extends NonNullValue> implements Accumulator {
  #value: T | null = null;

  constructor(readonly combine: (a: T, b: T) => T) {}

  add(value: T): void {
    this.#value = this.#value === null ? value : this.combine(this.#value, value);
  }

  merge(other: Fold<T>): void {
    if (other.#value !== null) this.add(other.#value);
  }

  result(): Value {
    return this.#value;
  }
}

function fold<T extends NonNullValue>(type: SqlType, combine: (a: T, b: T) => T): AggregateOverload {
  return { parameters: [type], returns: type, create: () => new Fold(combine) };
}

/** Kahan's summation, which carries along what each addition rounds off. */
class CompensatedSum implements Accumulator {
  #sum = 0;
  #error = 0;
  #count = 0;

  constructor(readonly averages: boolean) {}

  add(value: number): void {
    const term = value - this.#error;
    const sum = this.#sum + term;
    this.#error = sum - this.#sum - term;
    this.#sum = sum;
    this.#count++;
  }

  result(): Value {
    if (this.#count === 0) return null;
    return this.averages ? this.#sum / this.#count + this.#error / this.#count : this.#sum;
  }
}

function compensated(averages: boolean): AggregateOverload[] {
  return [{ parameters: [DOUBLE], returns: DOUBLE, create: () => new CompensatedSum(averages) }];
}

function bitwise(combine: BitOperation): AggregateOverload[] {
  return INTEGER_TYPES.map((type) => fold(type, combine));
}

/** Joins its texts only when asked: appending each would leave the garbage collector two objects a row to move. */
class Joining implements Accumulator {
  #joined: string | null = null;
  #pending: string[] = [];
  #length = 0;

  constructor(readonly separator: string) {}

  add(text: string): void {
    this.#length += text.length;
    if (this.#length > MAX_TEXT_LENGTH) throw overLimit("The length of a text", MAX_TEXT_LENGTH);
    this.#length += this.separator.length;
    this.#pending.push(text);
  }

  merge(other: Joining): void {
    const text = other.result();
    if (text !== null) this.add(text);
  }

  result(): string | null {
    if (this.#pending.length === 0) return this.#joined;
    const rest = this.#pending.join(this.separator);
    this.#pending = [];
    this.#joined = this.#joined === null ? rest : this.#joined + this.separator + rest;
    return this.#joined;
  }
}

function resolveJoining(args: readonly Argument[]): AggregateOverload | undefined {
  const given = args[1];
  if (args.length === 0 || args.length > 2) return undefined;
  if (given && given.type.kind !== "varchar" && given.type.kind !== "null") return undefined;
  if (given && given.constant === undefined)
    throw new SqlError("binder", "The separator of string_agg must be a constant");
  const separator = given ? String(given.constant) : ",";
  const create = (): Accumulator => new Joining(separator);
  return { parameters: args.map(() => VARCHAR), returns: VARCHAR, create, orderSensitive: true, holdsValues: true };
}

export const foldFunctions: readonly AggregateFunction[] = [
  defineAggregate(
    ["fsum", "kahan_sum", "sumkahan"],
    "x",
    "A sum of DOUBLEs that loses less to rounding.",
    compensated(false),
  ),
  defineAggregate(["favg"], "x", "The mean, from such a sum.", compensated(true)),
  defineAggregate(["bool_and"], "condition", "Whether every value is true.", [
    { ...fold<boolean>(BOOLEAN, (a, b) => a && b), primitive: "min" },
  ]),
  defineAggregate(["bool_or"], "condition", "Whether any value is true.", [
    { ...fold<boolean>(BOOLEAN, (a, b) => a || b), primitive: "max" },
  ]),
  defineAggregate(["product"], "number", "The product of the values.", [fold<number>(DOUBLE, (a, b) => a * b)]),
  defineAggregate(["bit_and"], "integer", "The bits that all values have.", bitwise(andBits)),
  defineAggregate(["bit_or"], "integer", "The bits that any value has.", bitwise(orBits)),
  defineAggregate(["bit_xor"], "integer", "The bits that an odd number of values have.", bitwise(xorBits)),
  defineAggregate(
    ["string_agg", "group_concat", "listagg"],
    "text[, separator]",
    "The values joined by the separator, a comma by default.",
    resolveJoining,
  ),
];
