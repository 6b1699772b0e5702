/** Functions that make lists, and those that go by the positions of elements. */

import { unsupported } from "../../common/errors.ts";
import { inZone } from "../../types/in-zone.ts";
import {
  BIGINT,
  BOOLEAN,
  INTERVAL,
  listOf,
  NULL_TYPE,
  structOf,
  TIMESTAMP,
  TIMESTAMPTZ,
  VARCHAR,
} from "../../types/sql-type.ts";
import { UTC } from "../../types/time-zone.ts";
import type { Exact, Interval, Parts, Value } from "../../types/value.ts";
import {
  entry,
  type Form,
  form,
  invalidInput,
  overload,
  type Resolver,
  TOTAL,
  tailored,
  untypedNull,
} from "../declare.ts";
import { seriesOf } from "../series.ts";
import { nthPart } from "../text/code-points.ts";
import { checkListLength, either, generic, LIST_OF_T, nullIfAny, orUntyped, T, variadic } from "./generic.ts";

const TAKES_NULL = { acceptsNull: true, total: true, neverNull: true };

function joinLists(lists: readonly (Parts | null)[]): Parts {
  checkListLength(lists.reduce((length, list) => length + (list?.length ?? 0), 0));
  const joined: Value[] = [];
  for (const list of lists) if (list) for (const element of list) joined.push(element);
  return joined;
}

function concatenate(...lists: (Parts | null)[]): Parts {
  return joinLists(lists);
}

const concatenation: Resolver = (args) =>
  args.length > 0 ? variadic(LIST_OF_T, LIST_OF_T, () => concatenate, TAKES_NULL)(args) : undefined;
const strictConcatenation = generic([LIST_OF_T, LIST_OF_T], LIST_OF_T, () => concatenate, TOTAL);

function length(list: Parts, dimension: Exact = 1): number {
  if (dimension !== 1) throw unsupported("The length of a list in any dimension but 1");
  return list.length;
}

const listLength = generic([LIST_OF_T], BIGINT, () => length, { total: true, reads: "length" });

function resized(list: Parts | null, size: Exact | null, fill: Value = null): Parts | null {
  if (size !== null && size < 0) invalidInput("The size of a list cannot be negative");
  checkListLength(size ?? 0);
  return list && Array.from({ length: Number(size) }, (_, i) => (i < list.length ? list[i] : fill));
}

function repeated(list: Parts, count: Exact): Parts {
  const size = list.length * Math.max(0, Number(count));
  checkListLength(size);
  return Array.from({ length: size }, (_, i) => list[i % list.length]);
}

function withoutNulls<Element>(selectors: readonly (Element | null)[]): readonly Element[] {
  return selectors.includes(null)
    ? invalidInput("A list that selects elements cannot hold NULL")
    : (selectors as Element[]);
}

/** A last argument that is true stops at the shortest list. */
const zip: Resolver = (args) => {
  const count = args.at(-1)?.type.kind === "boolean" ? args.length - 1 : args.length;
  const lists = args.slice(0, count).map(({ type }) => (type.kind === "null" ? listOf(NULL_TYPE) : type));
  if (count === 0 || !lists.every((type) => type.kind === "list")) return undefined;
  const evaluate = (...given: Value[]): Parts => {
    const parts = given.slice(0, count) as (Parts | null)[];
    const size = (given[count] === true ? Math.min : Math.max)(...parts.map((list) => list?.length ?? 0));
    return Array.from({ length: size }, (_, i) => parts.map((list) => list?.[i] ?? null));
  };
  const returns = listOf(structOf(lists.map(({ element }) => ({ name: "", type: element }))));
  return overload(
    args.map((_, i) => lists[i] ?? BOOLEAN),
    returns,
    evaluate,
    TAKES_NULL,
  );
};

function seriesForms(inclusive: boolean): Form[] {
  const listed =
    (seriesValues: ReturnType<typeof seriesOf>) =>
    (start: Exact, stop: Exact, step: Exact | Interval = 1): Parts => {
      if (typeof step === "object" ? !step.months && !step.days && !step.micros : step === 0) return [];
      if (typeof step !== "object") checkListLength((Number(stop) - Number(start)) / Number(step));
      const values: Exact[] = [];
      if (typeof start === "number" && typeof stop === "number" && typeof step === "number") {
        const end = inclusive ? stop + Math.sign(step) : stop;
        for (let value = start; step > 0 ? value < end : value > end; value += step) values.push(value);
        return values;
      }
      for (const value of seriesValues(start, stop, step, inclusive)) checkListLength(values.push(value));
      return values;
    };
  const series = listed(seriesOf(BIGINT));
  return [
    form([BIGINT], listOf(BIGINT), (stop: Exact) => series(0, stop)),
    form([BIGINT, BIGINT], listOf(BIGINT), series),
    form([BIGINT, BIGINT, BIGINT], listOf(BIGINT), series),
    ...[TIMESTAMP, TIMESTAMPTZ].map((type) =>
      tailored([type, type, INTERVAL], (_, parameters, session) =>
        overload(parameters, listOf(type), listed(seriesOf(inZone(type, session?.zone ?? UTC)))),
      ),
    ),
  ];
}

/** Copied in place of `[]`: once a query had stored its lists, V8 would make all of a literal's in the old generation. */
const NO_TEXTS: readonly string[] = [""].slice(1);

function split(text: string | null, separator: string | null): Parts | null {
  if (text === null) return null;
  if (separator === null || text === "") return [text];
  if (separator === "") {
    checkListLength(text.length);
    return Array.from(text);
  }
  // `String.split` calls into V8's runtime, which costs more than a short text's parts.
  const parts = NO_TEXTS.slice();
  let start = 0;
  for (let end = text.indexOf(separator); end >= 0; end = text.indexOf(separator, start)) {
    checkListLength(parts.push(text.slice(start, end)) + 1);
    start = end + separator.length;
  }
  parts.push(text.slice(start));
  return parts;
}

function splitAt(position: number): (text: string | null, separator: string | null) => Value {
  return (text, separator) =>
    text && separator ? nthPart(text, separator, position) : (split(text, separator)?.[position - 1] ?? null);
}

export const listFunctions = [
  entry(
    "list_value list_pack",
    "[value, ...]",
    "A list of the values.",
    variadic(
      T,
      LIST_OF_T,
      () =>
        (...values: Value[]) =>
          values,
      { ...TAKES_NULL, packs: true },
    ),
  ),
  entry(
    "list_concat list_cat array_concat array_cat",
    "list_concat(list, ...)",
    "Joins lists, skipping NULLs.",
    concatenation,
  ),
  entry("concat", "concat(list, ...)", "Joins lists, skipping NULLs.", concatenation),
  entry(
    "||",
    "list || list",
    "Joins two lists; NULL if either is.",
    (args) => untypedNull(args) ?? strictConcatenation(args),
  ),
  entry("+", "list + list", "Joins two lists, skipping NULLs.", (args) =>
    args.length === 2 ? concatenation(args) : undefined,
  ),
  entry(
    "list_append array_append array_push_back",
    "list_append(list, value)",
    "The list with one more element at its end.",
    generic(
      [LIST_OF_T, T],
      LIST_OF_T,
      () => (list: Parts | null, value: Value) => joinLists([list, [value]]),
      TAKES_NULL,
    ),
  ),
  entry(
    "list_prepend array_prepend",
    "list_prepend(value, list)",
    "The list with one more element at its start.",
    generic(
      [T, LIST_OF_T],
      LIST_OF_T,
      () => (value: Value, list: Parts | null) => joinLists([[value], list]),
      TAKES_NULL,
    ),
  ),
  entry(
    "array_push_front",
    "array_push_front(list, value)",
    "The list with one more element at its start.",
    generic(
      [LIST_OF_T, T],
      LIST_OF_T,
      () => (list: Parts | null, value: Value) => joinLists([[value], list]),
      TAKES_NULL,
    ),
  ),
  entry(
    "array_pop_back",
    "array_pop_back(list)",
    "The list without its last element.",
    orUntyped(generic([LIST_OF_T], LIST_OF_T, () => (list: Parts) => list.slice(0, -1), TOTAL)),
  ),
  entry(
    "array_pop_front",
    "array_pop_front(list)",
    "The list without its first element.",
    orUntyped(generic([LIST_OF_T], LIST_OF_T, () => (list: Parts) => list.slice(1), TOTAL)),
  ),
  entry("length len char_length character_length", "length(list)", "The number of elements.", listLength),
  entry(
    "array_length",
    "array_length(list[, 1])",
    "The number of elements.",
    either(
      listLength,
      generic([LIST_OF_T, BIGINT], BIGINT, () => length),
    ),
  ),
  entry(
    "flatten",
    "flatten(lists)",
    "Joins the lists in a list.",
    nullIfAny(generic([listOf(LIST_OF_T)], LIST_OF_T, () => joinLists, TOTAL)),
  ),
  entry(
    "list_reverse array_reverse",
    "list_reverse(list)",
    "The elements from last to first.",
    orUntyped(generic([LIST_OF_T], LIST_OF_T, () => (list: Parts) => list.toReversed(), TOTAL)),
  ),
  entry(
    "list_resize array_resize",
    "list_resize(list, size[, fill])",
    "Cuts the list to a size, or fills it up.",
    orUntyped(
      either(
        ...[[], [T]].map((fill) =>
          generic([LIST_OF_T, BIGINT, ...fill], LIST_OF_T, () => resized, { acceptsNull: true }),
        ),
      ),
    ),
  ),
  entry(
    "repeat",
    "repeat(list, count)",
    "The list, count times over.",
    nullIfAny(generic([LIST_OF_T, BIGINT], LIST_OF_T, () => repeated)),
  ),
  entry(
    "list_select array_select",
    "list_select(list, positions)",
    "The elements at these positions.",
    nullIfAny(
      generic(
        [LIST_OF_T, listOf(BIGINT)],
        LIST_OF_T,
        () => (list: Parts, positions: (Exact | null)[]) =>
          withoutNulls(positions).map((position) => list[Number(position) - 1] ?? null),
      ),
    ),
  ),
  entry(
    "list_where array_where",
    "list_where(list, flags)",
    "The elements whose flag is true.",
    nullIfAny(
      generic(
        [LIST_OF_T, listOf(BOOLEAN)],
        LIST_OF_T,
        () => (list: Parts, flags: (boolean | null)[]) =>
          withoutNulls(flags).flatMap((flag, i) => (flag ? [list[i] ?? null] : [])),
      ),
    ),
  ),
  entry(
    "list_zip array_zip",
    "list_zip(list, ...[, truncate])",
    "A list of rows, each with one element of every list. It is as long as the longest, or with true the shortest.",
    zip,
  ),
  entry(
    "range",
    "range([start, ]stop[, step])",
    "A list of numbers or timestamps, up to before stop.",
    seriesForms(false),
  ),
  entry("generate_series", "generate_series([start, ]stop[, step])", "Like range, but with stop.", seriesForms(true)),
  entry(
    "string_split str_split split string_to_array",
    "string_split(text, separator)",
    "The parts between the separators; the characters if the separator is empty.",
    [form([VARCHAR, VARCHAR], listOf(VARCHAR), split, { acceptsNull: true, total: true, elementAt: splitAt })],
  ),
];
