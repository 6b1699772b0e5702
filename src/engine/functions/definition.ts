import type { Argument as TypedArgument } from "../types/coerce.ts";
import type { SqlType } from "../types/sql-type.ts";
import type { RangeParser } from "../types/text-cursor.ts";
import type { TextWriter, Write } from "../types/text-writer.ts";
import type { TimeZone } from "../types/time-zone.ts";
import type { Bounds, Exact, Value } from "../types/value.ts";

export interface Argument extends TypedArgument {
  /** The argument's name: from `name := value`, or else that of the column passed. */
  readonly name?: string;
  /** For a lambda, `type` is that of its body. */
  readonly isLambda?: boolean;
}

/** A lambda at run time. */
export type Callback = (...args: Value[]) => Value;

export interface Signature {
  /** The binder casts each argument to its parameter's type. */
  readonly parameters: readonly SqlType[];
  readonly returns: SqlType;
}

/** What a few functions must know besides their arguments. */
export interface Session {
  readonly zone: TimeZone;
  /** The instant that `now()` gives. */
  readonly now: Exact;
  /** The type that a text such as `DECIMAL(4,1)[]` names. */
  typeNamed(text: string): SqlType;
}

/** One entry of the function table, from which completion and the reference are made too. */
export interface FunctionDefinition<Overload extends Signature> {
  /** Lower case; the first is the main name. An operator goes by its symbol. */
  readonly names: readonly string[];
  readonly category: string;
  /** How it is called, such as "substring(text, start[, length])". */
  readonly usage: string;
  readonly summary: string;
  /** Arguments may be written `name := value`. */
  readonly takesNames?: boolean;
  /** For a function whose second argument is a lambda: the types of its parameters, given the other arguments. */
  lambdaParameters?(args: readonly Argument[]): SqlType[] | undefined;
  /** The overload for these arguments, or undefined when none fits. */
  resolve(args: readonly Argument[], session?: Session): Overload | undefined;
}

export type TextMap = (text: string) => string;

/** A substring that a text must contain for a test on it to hold. */
export interface Needle {
  /** Not empty. */
  readonly text: string;
  /** What is searched in place of the text. It keeps each character's position. */
  readonly fold?: TextMap;
}

/** Replaces the bytes from a position to the end of the text. */
export type Rewrite = (out: TextWriter, from: number) => void;

/** JavaScript's, `//` for a division that rounds towards zero, and `abs`. Only that and `-` may have a single operand. */
export type Operator = "+" | "-" | "*" | "/" | "//" | "%" | "&" | "|" | "^" | "abs";

/** `period` of the end, less that of the start, in whole multiples of `unit`. */
export interface Difference {
  readonly period: ScalarOverload;
  readonly unit: number;
}

export interface ScalarOverload extends Signature {
  /** Serves constant folding and execution alike. Fails with a SqlError. */
  evaluate(...args: Value[]): Value;
  /** NULL arguments reach `evaluate`. Otherwise any NULL argument makes the result NULL. */
  readonly acceptsNull?: boolean;
  /** May give NULL although no argument is NULL. */
  readonly givesNull?: boolean;
  /** Accepts NULL, but never gives it. */
  readonly neverNull?: boolean;
  /** Gives an array of its arguments, as a list or a struct. */
  readonly packs?: boolean;
  /**
   * All that it reads of its first argument: a field by its position, the length, the element at a position,
   * whether some element is the second argument, or a map's value for it.
   */
  readonly reads?: number | "length" | "element" | "membership" | "value";
  /** Never fails, so it may be evaluated on rows that a filter would have removed. */
  readonly total?: boolean;
  /** Each call may give a different value. */
  readonly volatile?: boolean;
  /** Holds every result; spares generated code the checks for overflow and wide values. */
  readonly bounds?: Bounds;
  /**
   * The position of an argument whose growth never makes the result smaller, while the others are constants.
   * So evaluating at that argument's bounds gives the result's. Unless one of those fails or is NULL, none between does.
   */
  readonly increasesWith?: number;
  /**
   * Reads no more of its timestamp than how many whole steps of this many microseconds have passed since 1970.
   * So generated code can work it out once for each day, hour or minute.
   */
  readonly grain?: number;
  /** With `grain`: the microseconds after which its results repeat, as the hours do after a day. */
  readonly cycle?: number;
  /** With `grain`: what its timestamp has past a whole step is added to the result, as a shift by months keeps the time. */
  readonly keepsRest?: boolean;
  /** Any two results are a multiple of this apart, so that they can be numbered densely. */
  readonly step?: number;
  /** The result is FALSE unless this occurs in the first argument. The other arguments are constants, and not NULL. */
  readonly needle?: Needle;
  /** A simpler `evaluate` for a first argument that is ASCII, and so needs no decoding. */
  readonly ofAscii?: (...args: never[]) => Value;
  /** `evaluate` for its only varying argument, a text, where that lies within a longer one. NaN leaves it to `evaluate`. */
  readonly ofRange?: RangeParser;
  /** Maps each character to one of the same length, whatever its neighbours, so joined texts can be mapped in one call. */
  readonly mapsCharacters?: boolean;
  /** For a function that gives a list: one that gives just its element at a position from 1, or NULL. */
  readonly elementAt?: (position: number) => (...args: never[]) => Value;
  /** Appends the result as bytes. The call never fails, and gives NULL only for a NULL argument. */
  readonly writes?: Write;
  /** As `writes`, for a function of one text that has been written already. */
  readonly rewrites?: Rewrite;
  /** The same for ASCII alone, where `evaluate` is the quicker way to a string. */
  readonly rewritesAscii?: Rewrite;
  /** Joins its arguments: all of them, those that are not NULL, or those with the first argument between them. */
  readonly joins?: "all" | "present" | "separated";
  /** For finite values, the result is this difference from the last argument but one to the last. */
  readonly subtracts?: Difference;
  /** Gives an interval of this many microseconds for each unit of its argument. */
  readonly microsPerUnit?: number;
  /**
   * `evaluate` is this operator on the run-time values: always for DOUBLE, and for exact
   * types whenever the result is a safe integer that fits the type and a divisor is not zero.
   * An interval without months counts as its microseconds. Generated code uses the operator where bounds prove that.
   */
  readonly operator?: Operator;
}

/** The state of one group of an aggregate. */
export interface Accumulator {
  add(...args: Value[]): void;
  /** May be called between additions. */
  result(): Value;
  /** Removes the earliest row still held, so that a window frame can slide. */
  remove?(...args: Value[]): void;
  /** Adds all the rows of another state of the same aggregate, as later rows. */
  merge?(other: this): void;
  /** In place of every `add`: takes over an array of all the values. */
  adopt?(values: Float64Array): void;
}

export interface AggregateOverload extends Signature {
  /** `allocate` gives zeroed memory that lasts as long as the state is used. */
  create(allocate?: (length: number) => Float64Array): Accumulator;
  /** Rows with a NULL argument reach `add`. Otherwise they are skipped. */
  readonly acceptsNull?: boolean;
  /** The result depends on the order of the rows, beyond floating-point rounding. */
  readonly orderSensitive?: boolean;
  /** Its state grows with the number of rows. */
  readonly holdsValues?: boolean;
  /** Gives a list of its argument's values, which execution can make as a column. */
  readonly collects?: boolean;
  /** The same aggregate as this one is with DISTINCT, which execution is quicker at. */
  readonly ofDistinct?: AggregateOverload;
  /** Set where generated code keeps the state in typed arrays instead of calling `create`. */
  readonly primitive?: "count" | "sum" | "total" | "min" | "max";
  /** Gives its first argument of one row: the first, the last, or the first with the least or greatest last argument. */
  readonly picks?: "first" | "last" | "min" | "max";
  /** For a `sum`, and for any other function of a `total`: the result, from the sum of the values and their number. */
  readonly fromTotal?: (total: Exact, count: number) => Value;
}

/** What a window function sees of one sorted partition; rows count from 0. */
export interface Partition {
  readonly length: number;
  argument(index: number, row: number): Value;
  /** The rows that tie with `row` are [peerStart, peerEnd). */
  peerStart(row: number): number;
  peerEnd(row: number): number;
  /** How many groups of peers come before the row's own. */
  peerGroup(row: number): number;
  /** The nth row (from 0; from the end if negative) of the frame of `row` that counts, or -1. */
  nthInFrame(row: number, n: number): number;
  /** The row that is `offset` counting rows away, or -1. Under IGNORE NULLS, NULLs do not count. */
  shifted(row: number, offset: number): number;
}

export interface WindowOverload extends Signature {
  evaluate(partition: Partition, row: number): Value;
  /** Reads an argument at other rows, and so allows IGNORE NULLS. */
  readonly navigates?: boolean;
}

export type ScalarFunction = FunctionDefinition<ScalarOverload>;
export type AggregateFunction = FunctionDefinition<AggregateOverload>;
export type WindowFunction = FunctionDefinition<WindowOverload>;
