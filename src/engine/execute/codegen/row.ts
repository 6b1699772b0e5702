import { assemblerFor } from "../../catalog/assembler.ts";
import { limbsOf, longAt } from "../../catalog/limbs.ts";
import type { PackedTexts } from "../../catalog/packed-texts.ts";
import type { ColumnId, ColumnRef, Expression } from "../../logical/expression.ts";
import { placeholderFor } from "../../types/kinds.ts";
import { given, type Relation, type Vector } from "../runtime/relation.ts";
import { duration } from "./intervals.ts";
import type { Code, Kernel } from "./kernel.ts";
import { codedOperand, type Operand } from "./operand.ts";
import { storedLimbs } from "./wide.ts";

/** A variable that holds a position in a relation. */
export interface Cursor {
  readonly index: Code;
  /** The position may be -1, where an outer join found no match. */
  readonly padded?: boolean;
  /** Set on the source's cursor, whose positions only ever increase. */
  readonly rising?: boolean;
}

/** A column that has not been read: it costs nothing until an expression asks for it. */
export interface Stored {
  readonly cursor: Cursor;
  readonly vector: Vector;
}

/** Text that has not been made. What can take it as bytes has it written, and only the rest make a string of it. */
export interface Unwritten extends Pick<Operand, "type" | "isNull"> {
  /** An expression that appends the text to the writer, where it is not NULL. */
  readonly write: Code;
  /** Its bytes pay only where they would be needed anyway. */
  readonly isQuickToMake?: boolean;
  make(): Operand;
}

export type Binding = Stored | Unwritten | Operand;

export function isUnwritten(binding: Binding): binding is Unwritten {
  return "write" in binding;
}

export function isStored(binding: Binding): binding is Stored {
  return "cursor" in binding;
}

const LEAST_SHARE_OF_BLOCKS = 1 / 4;

/** The row that is passing through a kernel, at the point up to which code has been written. */
export class Row {
  readonly bindings = new Map<ColumnId, Binding>();
  /** The most rows that one source row can have become. */
  fanOut = 1;
  /** The greatest weight that a row can have. */
  heaviest = 1;
  /** For the code of a call, the code that reads its result from mapped blocks. So a repeated call maps them once. */
  readonly mappedCalls = new Map<Code, Code>();
  /** Calls that have been computed ahead of the expressions that they are in. */
  readonly common = new Map<Expression, Operand>();
  #spareBytes = 128_000_000;

  constructor(
    readonly kernel: Kernel,
    readonly sourceRows: number,
    /** About how many rows the loop will see, which decides how much preparation pays. */
    readonly likelyRows: number,
  ) {}

  /** The most rows that can get this far. */
  get mostRows(): number {
    return this.sourceRows * this.fanOut;
  }

  /** Whether there is room for an array that only saves work. Those are not charged, so a loop gets only so many. */
  affords(bytes: number): boolean {
    if (bytes > this.#spareBytes) return false;
    this.#spareBytes -= bytes;
    return true;
  }

  bindRelation({ vectors }: Relation, cursor: Cursor): void {
    for (const [id, vector] of vectors) this.bindings.set(id, { cursor, vector });
  }

  /** Opens a loop of at most `rounds` rounds, each of which makes a row. */
  multiply(header: Code, rounds: number): void {
    this.search(header, rounds);
    this.fanOut *= rounds;
  }

  /** Opens a loop of at most `rounds` rounds, which the caller closes again. */
  search(header: Code, rounds: number): void {
    this.kernel.rounds = Math.max(this.kernel.rounds, this.fanOut * rounds);
    this.kernel.openLoop(header);
  }

  binding(column: ColumnRef): Binding {
    return given(this.bindings, column);
  }

  load(binding: Binding): Operand {
    if (!isStored(binding)) return isUnwritten(binding) ? binding.make() : binding;
    const operand = loadStored(this.kernel, binding);
    const texts = this.blocksOf(binding);
    if (!texts) return operand;
    return { ...operand, packed: { texts, position: operand.coded?.code ?? rowInColumn(this.kernel, binding) } };
  }

  /** A column's packed texts, if the loop reads enough of them to pay for work on whole blocks. */
  blocksOf({ cursor, vector: { column, padded } }: Stored): PackedTexts | undefined {
    const { dictionary, packed = dictionary?.packed } = column;
    if (!packed || padded || cursor.padded) return undefined;
    return this.likelyRows >= LEAST_SHARE_OF_BLOCKS * packed.length ? packed : undefined;
  }

  /** As `load`, for code that can take text as bytes. */
  loadUnlessText(binding: Binding): Operand | Unwritten {
    return isUnwritten(binding) ? binding : this.load(binding);
  }
}

/** The position in the column itself, or -1. */
export function rowInColumn(kernel: Kernel, { cursor: { index, padded }, vector }: Stored): Code {
  if (!vector.rows) return index;
  const listed = kernel.element(vector.rows, index);
  return kernel.define(padded ? `${index} < 0 ? -1 : ${listed}` : listed, "row");
}

function loadStored(kernel: Kernel, stored: Stored): Operand {
  const { cursor, vector } = stored;
  const { type, nulls, dictionary, bounds, limbs, micros, nested, packed } = vector.column;
  const row = rowInColumn(kernel, stored);
  const padded = cursor.padded || vector.padded;
  const tests = [...(padded ? [`${row} < 0`] : []), ...(nulls ? [`${kernel.read(nulls, row)} === 1`] : [])];
  const isNull = tests.length > 0 ? kernel.define(tests.join(" || "), "isNull") : undefined;
  if (nested) {
    const parts = `${kernel.argument(assemblerFor(nested), "assemble")}(${row})`;
    return {
      type,
      isNull,
      stored,
      value: isNull ? `(${isNull} ? ${kernel.literal(placeholderFor(type))} : ${parts})` : parts,
    };
  }
  if (micros) {
    const whole = loadStored(kernel, { cursor, vector: { ...vector, column: micros } });
    return duration(kernel, { ...whole, isNull });
  }
  if (limbs?.width === 2) {
    // Any row stands in for the padding of an outer join.
    const at = padded ? kernel.define(`${row} < 0 ? 0 : ${row}`, "row") : row;
    const some = limbs.words.length > 0 ? limbs : limbsOf([0]);
    const value = `${kernel.argument(longAt, "longAt")}(${kernel.argument(some, "longs")}, ${at})`;
    return { type, value, isNull, limbs: storedLimbs(kernel, some, at) };
  }
  const read = packed
    ? `${kernel.argument(packed, "texts")}.at(${row})`
    : `${kernel.read(vector.column.values, row)}${type.kind === "boolean" ? " === 1" : ""}`;
  const value = kernel.define(
    padded ? `${row} < 0 ? ${dictionary ? 0 : kernel.literal(placeholderFor(type))} : ${read}` : read,
  );
  if (dictionary) return codedOperand(kernel, type, dictionary, value, isNull);
  if (packed) return { type, value, isNull, isAscii: `${kernel.argument(packed)}.isAscii(${row})` };
  return { type, value, isNull, bounds, limbs: limbs && !padded ? storedLimbs(kernel, limbs, row) : undefined };
}
