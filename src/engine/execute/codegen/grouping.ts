import { storedBounds } from "../../catalog/column.ts";
import type { GroupingMethod } from "../../common/views.ts";
import type { ColumnId } from "../../logical/expression.ts";
import { fitsArray } from "../../physical/choose/grouping.ts";
import { KeyTable } from "../runtime/key-table.ts";
import { packIntoWords, WORD_RANGE, type Word } from "../runtime/key-words.ts";
import type { Account } from "../runtime/memory.ts";
import { RowStore } from "../runtime/row-store.ts";
import { scratch } from "../runtime/scratch.ts";
import { valueNumbersFor } from "../runtime/value-numbers.ts";
import { type Collected, emitCollection } from "./collector.ts";
import { withJoinedKeysNumbered, withStoredKeysCoded } from "./group-keys.ts";
import { microsOf } from "./intervals.ts";
import type { Code, Kernel } from "./kernel.ts";
import { asFlatKeys } from "./nested.ts";
import { emitKeyNumber, emitNumbering } from "./numbering.ts";
import { inSteps, type Operand } from "./operand.ts";
import { type Binding, isStored, isUnwritten, type Row } from "./row.ts";

/** A key, or part of one, as a whole number from 0 to below `size`. */
interface Part {
  readonly code: Code;
  readonly size: number;
  /** The codes come from a hash table. */
  readonly isHashed?: boolean;
  /** The codes count up in order of arrival, as groups do. */
  readonly isGroup?: boolean;
}

/** A single key with a wider range than this is numbered through a hash table. */
const WIDEST_RANGE = 1 << 24;

/** A way to find the number of the current row's group, counting from 0 in order of arrival. */
interface GroupFinder {
  readonly method: GroupingMethod;
  readonly mostGroups: number;
  /** The only key, if it is sorted. */
  readonly runKey?: Code;
  /** `count` is the variable that counts the groups, and `startGroup` emits the code that makes it rise. */
  emitLookup(count: Code, startGroup: () => void): Code;
}

/** For a key that is a number, never NULL, and comes in order. */
export function groupingByRuns(row: Row, key: Binding): GroupFinder {
  const runKey = row.load(key).value;
  const mostGroups = row.sourceRows + 1;
  return { method: "sorted", mostGroups, runKey, emitLookup: (...how) => emitRunLookup(row.kernel, runKey, ...how) };
}

/** The current row's key, packed into words. */
export interface KeyWords {
  readonly parts: readonly Part[];
  readonly codes: readonly Code[];
  /** How many keys the words can stand for. */
  readonly size: number;
}

/** `expected` is about how many keys there are. */
export function emitKeyWords(row: Row, given: readonly Binding[], account: Account, expected: number): KeyWords {
  const keys = withStoredKeysCoded(given.flatMap((key) => asFlatKeys(row, key)));
  const parts = withJoinedKeysNumbered(row, keys, account).flatMap((key) =>
    partsOf(row, key, account, keys.length === 1 ? expected : undefined),
  );
  const words = packIntoWords(parts.map((part) => part.size));
  const ofParts = parts.map((part) => part.code);
  const codes = words.map((word) => emitWord(row.kernel, word, ofParts));
  return { parts, codes, size: words.reduce((product, word) => product * word.size, 1) };
}

export function groupingBy(row: Row, keys: readonly Binding[], account: Account, estimate = 0): GroupFinder {
  const { kernel, sourceRows } = row;
  const expected = Math.min(estimate, row.likelyRows);
  const { parts, codes, size } = emitKeyWords(row, keys, account, expected);
  if (parts.length === 1 && parts[0].isGroup) {
    const mostGroups = row.mostRows;
    return { method: "hash", mostGroups, emitLookup: (...how) => emitNumbered(kernel, codes[0], ...how) };
  }
  const isDirect = fitsArray(size, Math.min(sourceRows / 4, row.likelyRows));
  return {
    method: isDirect && parts.every((part) => !part.isHashed) ? "array" : "hash",
    mostGroups: Math.min(size, row.mostRows),
    emitLookup: (...how) =>
      isDirect
        ? emitDirectLookup(kernel, codes[0], size, account, ...how)
        : emitNumbered(kernel, emitKeyNumber(row, new KeyTable(codes.length, account, expected), codes, "add"), ...how),
  };
}

export interface Groups {
  readonly store: RowStore;
  /** The variable that holds the current row's group. */
  readonly current: Code;
  /** Some group may have no row at all. */
  readonly mayBeEmpty: boolean;
  /** The estimated number of groups. */
  readonly estimate: number;
}

export interface EmittedGroups {
  readonly store: RowStore;
  readonly current: Code;
  readonly firstRows: Collected;
}

/** Groups the rows, and keeps the columns `kept` of each group's first row. */
export function emitGroups(
  { kernel }: Row,
  grouping: GroupFinder,
  kept: readonly (readonly [ColumnId, Binding])[],
  account: Account,
): EmittedGroups {
  const store = new RowStore(account, Math.max(1, grouping.mostGroups));
  const count = kernel.attach(store);
  if (grouping.runKey && kept.every(([, binding]) => isStored(binding))) {
    // Branch-free, since short runs would mispredict: every row is written as the next group's first, and overwritten
    // if it is not.
    const firstRows = emitCollection(kernel, store, count, kept);
    kernel.line(`${count} += ${emitRunStart(kernel, grouping.runKey, count)};`);
    return { store, current: kernel.evaluate(`${count} - 1`, "group"), firstRows };
  }
  let firstRows: Collected;
  const current = grouping.emitLookup(count, () => {
    firstRows = emitCollection(kernel, store, count, kept);
    kernel.line(`${count}++;`);
  });
  return { store, current, firstRows: () => firstRows() };
}

export function emitWord(kernel: Kernel, { parts }: Word, codes: readonly Code[]): Code {
  if (parts.length <= 1) return parts.length === 0 ? "0" : codes[parts[0].index];
  const terms = parts.map(({ index, weight }, i) =>
    i === 0 ? codes[index] : `${codes[index]} * ${kernel.literal(weight)}`,
  );
  return kernel.define(`(${terms.join(" + ")}) | 0`, "word");
}

/** `expected` is the number of values of a key that is the only one. */
function partsOf(row: Row, key: Binding, account: Account, expected?: number): Part[] {
  const { kernel } = row;
  if (isUnwritten(key)) return [numberedPart(row, key, key, account, expected)];
  const loaded = row.load(key);
  if (loaded.constant !== undefined && !loaded.isNull) return [];
  const micros = microsOf(kernel, loaded);
  if (micros) return partsOf(row, micros, account, expected);
  const operand = inSteps(kernel, loaded);
  const { type, isNull, coded } = operand;
  const bounds = storedBounds({ type, bounds: operand.bounds, dictionary: coded?.dictionary });
  // A lone key that needs a hash table anyway is numbered, which can be done a batch at a time.
  const widest =
    expected !== undefined && !coded ? Math.max(WIDEST_RANGE, 4 * row.sourceRows) : Number.MAX_SAFE_INTEGER - 1;
  if (!bounds || bounds.max - bounds.min >= widest) return [numberedPart(row, key, operand, account, expected)];
  const values = bounds.max - bounds.min + 1;
  const offset =
    coded?.code ??
    (type.kind === "boolean" ? `${operand.value} ? 1 : 0` : `${operand.value} - ${kernel.literal(bounds.min)}`);
  const code = kernel.define(isNull ? `${isNull} ? ${kernel.literal(values)} : ${offset}` : offset, "code");
  const size = isNull ? values + 1 : values;
  if (size <= WORD_RANGE) return [{ code: kernel.define(`${code} | 0`, "code"), size }];
  return [
    { code: kernel.define(`${code} & ${WORD_RANGE - 1}`, "low"), size: WORD_RANGE },
    { code: kernel.define(`${code} / ${WORD_RANGE} | 0`, "high"), size: Math.ceil(size / WORD_RANGE) },
  ];
}

function numberedPart(
  row: Row,
  key: Binding,
  { type, isNull }: Pick<Operand, "type" | "isNull">,
  account: Account,
  expected?: number,
): Part {
  const number = emitNumbering(row, key, valueNumbersFor(type, account, expected), "add");
  const code = row.kernel.evaluate(isNull ? `${isNull} ? 0 : ${number} + 1` : number, "code");
  return { code, size: Math.min(WORD_RANGE, row.mostRows + 1), isHashed: true, isGroup: !isNull };
}

/** Sorted keys arrive in runs, so a group ends when the key changes. */
function emitRunLookup(kernel: Kernel, key: Code, count: Code, startGroup: () => void): Code {
  kernel.block(`if (${emitRunStart(kernel, key, count)})`, startGroup);
  return kernel.evaluate(`${count} - 1`, "group");
}

/** 1 for the first row of a run, and else 0. */
function emitRunStart(kernel: Kernel, key: Code, count: Code): Code {
  const previous = kernel.persistent("previous");
  const starts = kernel.evaluate(`(${key} !== ${previous}) | (${count} === 0)`, "starts");
  kernel.line(`${previous} = ${key};`);
  return starts;
}

function emitDirectLookup(
  kernel: Kernel,
  code: Code,
  size: number,
  account: Account,
  count: Code,
  startGroup: () => void,
): Code {
  account(4 * size);
  const slot = kernel.element(scratch(Int32Array, size), code);
  const group = kernel.variable(`${slot} - 1`, "group");
  kernel.block(`if (${group} < 0)`, () => {
    kernel.line(`${group} = ${count}; ${slot} = ${count} + 1;`);
    startGroup();
  });
  return group;
}

function emitNumbered(kernel: Kernel, group: Code, count: Code, startGroup: () => void): Code {
  kernel.block(`if (${group} === ${count})`, startGroup);
  return group;
}
