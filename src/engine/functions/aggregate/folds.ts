import { SqlError } from "../../types/errors.ts";
import { MAX_TEXT_LENGTH, overLimit } from "../../types/limits.ts";
import {
  BIGINT,
  BOOLEAN,
  DOUBLE,
  HUGEINT,
  INTEGER,
  SMALLINT,
  type SqlType,
  TINYINT,
  VARCHAR,
} from "../../types/sql-type.ts";
import { type Exact, type NonNullValue, toExact, type Value } from "../../types/value.ts";
import type { Accumulator, AggregateFunction, AggregateOverload, Argument } from "../definition.ts";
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

function bitwise(combine: (a: bigint, b: bigint) => bigint): AggregateOverload[] {
  return [TINYINT, SMALLINT, INTEGER, BIGINT, HUGEINT].map((type) =>
    fold<Exact>(type, (a, b) => toExact(combine(BigInt(a), BigInt(b)))),
  );
}

function resolveJoining(args: readonly Argument[]): AggregateOverload | undefined {
  const given = args[1];
  if (args.length === 0 || args.length > 2) return undefined;
  if (given && given.type.kind !== "varchar" && given.type.kind !== "null") return undefined;
  if (given && given.constant === undefined)
    throw new SqlError("binder", "The separator of string_agg must be a constant");
  const separator = given ? String(given.constant) : ",";
  const joining = fold<string>(VARCHAR, (a, b) => {
    if (a.length + separator.length + b.length > MAX_TEXT_LENGTH)
      throw overLimit("The length of a text", MAX_TEXT_LENGTH);
    return a + separator + b;
  });
  return { ...joining, parameters: args.map(() => VARCHAR), orderSensitive: true, holdsValues: true };
}

export const foldFunctions: readonly AggregateFunction[] = [
  defineAggregate(["bool_and"], "condition", "Whether every value is true.", [
    fold<boolean>(BOOLEAN, (a, b) => a && b),
  ]),
  defineAggregate(["bool_or"], "condition", "Whether any value is true.", [fold<boolean>(BOOLEAN, (a, b) => a || b)]),
  defineAggregate(["product"], "number", "The product of the values.", [fold<number>(DOUBLE, (a, b) => a * b)]),
  defineAggregate(
    ["bit_and"],
    "integer",
    "The bits that all values have.",
    bitwise((a, b) => a & b),
  ),
  defineAggregate(
    ["bit_or"],
    "integer",
    "The bits that any value has.",
    bitwise((a, b) => a | b),
  ),
  defineAggregate(
    ["bit_xor"],
    "integer",
    "The bits that an odd number of values have.",
    bitwise((a, b) => a ^ b),
  ),
  defineAggregate(
    ["string_agg", "group_concat", "listagg"],
    "text[, separator]",
    "The values joined by the separator, a comma by default.",
    resolveJoining,
  ),
];
