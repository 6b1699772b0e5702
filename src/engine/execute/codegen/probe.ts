import { workingColumn } from "../../catalog/column-builder.ts";
import { Dictionary } from "../../catalog/dictionary.ts";
import type { Expression } from "../../logical/expression.ts";
import { type Join, type JoinKey, keysOf, type RangeBound } from "../../physical/node.ts";
import { VARCHAR } from "../../types/sql-type.ts";
import type { JoinIndex } from "../runtime/join-index.ts";
import type { KeyCoding } from "../runtime/key-domain.ts";
import { KeyTable } from "../runtime/key-table.ts";
import { type MergeIndex, NumberCursor } from "../runtime/merge-index.ts";
import type { RangeIndex } from "../runtime/range-index.ts";
import type { Relation } from "../runtime/relation.ts";
import { scratch } from "../runtime/scratch.ts";
import { finish } from "../runtime/task.ts";
import { numberVector, type ValueNumbers } from "../runtime/value-numbers.ts";
import { bindExpression, emitExpression, emitRequirement } from "./expression.ts";
import { emitWord } from "./grouping.ts";
import type { Code } from "./kernel.ts";
import { emitKeyNumber, emitNumbering, emitStoredCode } from "./numbering.ts";
import { anyNull, boxed, type Operand } from "./operand.ts";
import { type Binding, isStored, isUnwritten, type Row } from "./row.ts";

export type KeyIndex = JoinIndex | MergeIndex;

/** The build side of a join, ready to be probed. With no index of any kind, every row is tried. */
export interface Build {
  readonly relation: Relation;
  /** On the join's keys, followed by those of its mark. */
  readonly index?: KeyIndex;
  /** One for each of the join's alternatives. */
  readonly alternatives?: readonly KeyIndex[];
  readonly range?: RangeIndex;
  /** Present where matches only add to a row's weight: their number, by the first of them. */
  readonly matchCounts?: Int32Array;
  /** For a mark with keys: an index without them, whose chains start with the rows where one of them is NULL. */
  readonly candidates?: { readonly index: KeyIndex; readonly hasNull: Uint8Array };
}

/** The build rows that may match the current row. */
export interface Chain {
  readonly relation: Relation;
  /** A variable that holds the row under way, or -1 at the end. */
  readonly match: Code;
  /** The row after `match`, or -1. */
  readonly next: Code;
  readonly longest: number;
}

export function emitChain(row: Row, join: Join, { relation, index, alternatives, range }: Build): Chain {
  const chain = index && emitLookup(row, relation, index, keysOf(join));
  if (range) return emitStretch(row, relation, join.range, range, chain);
  if (chain) return chain;
  if (alternatives)
    return emitUnion(
      row,
      alternatives.map((each, i) => emitLookup(row, relation, each, join.alternatives[i])),
    );
  return emitRun(row, relation, "0", row.kernel.literal(relation.length), relation.length);
}

function emitRun({ kernel }: Row, relation: Relation, start: Code, end: Code, longest: number): Chain {
  const match = kernel.variable(`${start} < ${end} ? ${start} : -1`, "match");
  return { relation, match, next: `${match} + 1 < ${end} ? ${match} + 1 : -1`, longest };
}

/** The build rows within a range join's bounds, among those of `ofKey` if the join has keys. */
function emitStretch(
  row: Row,
  relation: Relation,
  { low, high }: Join["range"],
  range: RangeIndex,
  ofKey?: Chain,
): Chain {
  const { kernel } = row;
  const key = ofKey?.match ?? "0";
  const [from, to] = [0, 1].map((edge) =>
    kernel.evaluate(`${key} < 0 ? 0 : ${kernel.element(range.extents, `2 * ${key} + ${edge}`)}`, "extent"),
  );
  const search = (method: "start" | "end", bound: RangeBound | undefined, until: Code, otherwise: Code): Code => {
    if (!bound) return otherwise;
    const { value, isNull } = emitExpression(row, bound.probe);
    const found = `${kernel.argument(range, "range")}.${method}(${from}, ${until}, ${value})`;
    return kernel.evaluate(isNull && bound.openOn === "probe" ? `${isNull} ? ${otherwise} : ${found}` : found, method);
  };
  const end = search("end", low, to, to);
  return emitRun(row, relation, search("start", high, end, from), end, ofKey?.longest ?? relation.length);
}

/**
 * The rows that are in any of the chains, each once. Chains are in ascending order, so the next row is the least of
 * their heads.
 */
function emitUnion({ kernel }: Row, chains: readonly Chain[]): Chain {
  // As an unsigned number, -1 is above every row.
  const least = `Math.min(${chains.map((chain) => `${chain.match} >>> 0`).join(", ")}) | 0`;
  const match = kernel.variable(least, "match");
  const steps = chains.map((chain) => `${chain.match} = ${chain.match} === ${match} ? ${chain.next} : ${chain.match}`);
  const longest = chains.reduce((rows, chain) => rows + chain.longest, 0);
  return { relation: chains[0].relation, match, next: `(${steps.join(", ")}, ${least})`, longest };
}

export function emitLookup(row: Row, relation: Relation, index: KeyIndex, keys: readonly JoinKey[]): Chain {
  const { kernel } = row;
  const { heads, next, longestChain } = index;
  const slot = "cursor" in index ? emitRunSlot(row, index, keys) : emitIndexSlot(row, index, keys);
  const match = kernel.variable(heads ? `${slot} < 0 ? -1 : ${kernel.element(heads, slot)} - 1` : slot, "match");
  return { relation, match, next: next ? kernel.element(next, match) : "-1", longest: longestChain };
}

/** The slot of the keys, or -1. */
function emitIndexSlot(row: Row, { domains, words, slots }: JoinIndex, keys: readonly JoinKey[]): Code {
  const { kernel } = row;
  const codes = keys.map((key, i) => emitCode(row, bindExpression(row, key.probe), domains[i]));
  const [first, ...others] = words.map((word) => emitWord(kernel, word, codes));
  const word = codes.length > 1 ? kernel.define(`(${codes.join(" | ")}) < 0 ? -1 : ${first}`, "word") : first;
  // No key in a table has a negative word.
  if (slots instanceof KeyTable) return emitKeyNumber(row, slots, [word, ...others], "find");
  return slots ? kernel.evaluate(`${word} < 0 ? -1 : ${kernel.argument(slots, "bitmap")}.find(${word})`, "slot") : word;
}

/** The run of the keys, or -1. */
function emitRunSlot(row: Row, { cursor }: MergeIndex, keys: readonly JoinKey[]): Code {
  const { kernel } = row;
  const values = keys.map((key) => emitExpression(row, key.probe));
  const isUnmatched = anyNull(
    kernel,
    values.filter((_, i) => !keys[i].nullSafe),
  );
  let key = "";
  if (cursor instanceof NumberCursor) {
    const [{ value, isNull }] = values;
    key = isNull && keys[0].nullSafe ? `${isNull} ? Infinity : ${value}` : value;
  } else {
    for (const [i, value] of values.entries())
      kernel.line(`${kernel.argument(cursor.key, "key")}[${i}] = ${boxed(value)};`);
  }
  const run = `${kernel.argument(cursor, "cursor")}.seek(${key})`;
  return kernel.evaluate(isUnmatched ? `${isUnmatched} ? -1 : ${run}` : run, "run");
}

/** The value's code in the build side's domain, or -1. */
function emitCode(row: Row, key: Binding, { coding, nullCode }: KeyCoding): Code {
  const { kernel } = row;
  const isLookedUpAsBytes = isUnwritten(key) && coding.kind === "lookup" && !(coding.values instanceof Dictionary);
  const { value, isNull, bounds, coded }: Partial<Operand> = isLookedUpAsBytes ? key : row.load(key);
  let code: Code;
  if (coding.kind === "range") {
    const { min, max } = coding.bounds;
    const offset = `(${value} - ${kernel.literal(min)}) | 0`;
    const isWithin = bounds && bounds.min >= min && bounds.max <= max;
    code = isWithin
      ? offset
      : `${value} >= ${kernel.literal(min)} && ${value} <= ${kernel.literal(max)} ? ${offset} : -1`;
  } else if (coding.kind === "stored") {
    const isSame = isStored(key) && key.vector.column === coding.column;
    code = isSame ? emitStoredCode(row, key) : emitNumbering(row, key, coding.numbers(), "find");
  } else if (coded?.dictionary === coding.values) {
    code = coded.code;
  } else if (coded && coded.dictionary.entries.length <= 2 * row.likelyRows) {
    code = kernel.read(codesIn(coding.values, coded.dictionary), coded.code);
  } else if (coding.values instanceof Dictionary) {
    code = `${kernel.argument(coding.values, "dictionary")}.find(${value})`;
  } else {
    code = emitNumbering(row, key, coding.values, "find");
  }
  return kernel.define(isNull ? `${isNull} ? ${nullCode < 0 ? -1 : kernel.literal(nullCode)} : ${code}` : code, "code");
}

function codesIn(build: Dictionary | ValueNumbers, probe: Dictionary): Int32Array {
  if (build instanceof Dictionary) return probe.codesIn(build);
  const column = workingColumn(VARCHAR, probe.entries);
  return finish(numberVector(build, { column }, false, scratch(Int32Array, column.length)));
}

/** The header of a loop over the chain, for as long as `also` holds. */
export function loopOver({ match, next }: Chain, also?: Code): Code {
  return `for (; ${match} >= 0${also ? ` && ${also}` : ""}; ${match} = ${next})`;
}

/** Opens a loop over the rows of the chain that meet the residual condition. */
export function openSearch(row: Row, chain: Chain, residual: Expression, also?: Code): void {
  row.search(loopOver(chain, also), chain.longest);
  row.bindRelation(chain.relation, { index: chain.match });
  emitRequirement(row, residual);
}
