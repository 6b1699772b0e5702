import { type Column, isNumberArray, type NumberArray, ZONE_ROWS } from "../../catalog/column.ts";
import type { Span } from "../../common/errors.ts";
import { work } from "../../common/work.ts";
import type { PhysicalNode } from "../../physical/node.ts";
import type { SqlType } from "../../types/sql-type.ts";
import type { Value } from "../../types/value.ts";
import { BYTES_PER_STOP, type CallMeter } from "../runtime/call-meter.ts";
import type { BufferKind, RowStore } from "../runtime/row-store.ts";
import { isScratch, offsetInScratch, scratchCopy } from "../runtime/scratch.ts";
import { type Code, Listing } from "./listing.ts";
import { hasRowsLeft, rowLoops, type Split } from "./row-loops.ts";

export type { Code };

/** The group of every row, when an aggregate has no keys. */
export const ONLY_GROUP: Code = "0";

export interface Cell {
  readonly code: Code;
  /** The index of its buffer in the store. */
  readonly index: number;
}

/** Rounds of inner loops between two pauses of a resumable kernel. */
export const ROUNDS_PER_PAUSE = 1 << 14;

/** A row may cause this many rounds of inner loops before its kernel must be able to pause. */
const MOST_UNPAUSED_ROUNDS = 64;

/** The slot of the state that says which fallible operation is under way. */
export const PLACE_SLOT = 0;

/** Each variable that passes a split takes an array, and a store and a load for each row. */
const MOST_SPLITS = 6;
const MOST_SPLIT_VARIABLES = 256;

/** Copied for each variable that passes a split. V8 then changes each copy to suit the values that it gets. */
const BATCH_OF_ZEROS = Array.from({ length: ZONE_ROWS }, () => 0);

/**
 * Builds one function that takes a range of source rows through a pipeline. Whatever comes from the
 * query or the data reaches it as an argument, so its source is safe, and often the same as before.
 */
export class Kernel extends Listing {
  readonly args: unknown[] = [];
  /** Arrays of the scanned table, which stay the same from run to run. */
  readonly fixed: object[] = [];
  readonly places: (Span | undefined)[] = [undefined];
  readonly stores: RowStore[] = [];
  /** For each operator, the slot of the state that counts its rows. */
  readonly counters = new Map<PhysicalNode, number>();
  stateSlots = PLACE_SLOT + 1;
  /** The most rounds of inner loops that one source row can cause. */
  rounds = 1;
  /** How many rows the current one stands for. */
  weight: Code = "1";
  /** How many lambdas are around the code that is being written. */
  lambdaDepth = 0;

  readonly #names = new Map<unknown, Code>();
  readonly #fixedNames: Code[] = [];
  /** The kinds of array that are reached through the scratch buffer. */
  readonly #views = new Set<string>();
  readonly #starts = new Map<NumberArray, Code>();
  readonly #copies = new Map<NumberArray, NumberArray>();
  readonly #declarations: Code[] = [];
  readonly #loads: Code[] = [];
  readonly #saves: Code[] = [];
  readonly #splits: Split[] = [];

  /** The condition that its calls have used up their allowance, so that it must stop. Absent if no call is metered. */
  #isSpent?: Code;

  constructor(
    readonly meter: CallMeter,
    readonly mostCopiedBytes: number,
    readonly fixable?: ReadonlySet<unknown>,
  ) {
    super();
  }

  get resumable(): boolean {
    return this.rounds > MOST_UNPAUSED_ROUNDS;
  }

  /** The most rows that can be waiting at its splits. */
  get mostWaitingRows(): number {
    return this.#splits.length * ZONE_ROWS;
  }

  get canSplit(): boolean {
    return !this.isEnclosed && this.#splits.length < MOST_SPLITS && this.rowVariables.size <= MOST_SPLIT_VARIABLES;
  }

  /** Typed arrays are named after their kind, so that no compiled access ever meets two kinds. */
  argument(
    value: unknown,
    stem = ArrayBuffer.isView(value) ? value.constructor.name.replace("Array", "s") : "arg",
  ): Code {
    const key = Object.is(value, -0) ? "-0 as a number" : typeof value === "string" ? `'${value}` : value;
    const known = this.#names.get(key);
    if (known) return known;
    const isFixed = typeof value === "object" && value !== null && this.fixable?.has(value);
    const name = isFixed ? this.#fix(value, stem) : this.#pass(value, stem);
    this.#names.set(key, name);
    return name;
  }

  literal(value: Value): Code {
    return typeof value === "boolean" ? String(value) : this.argument(value, "literal");
  }

  /** The name of the kernel's `CallMeter`. Once it has one, the kernel may stop or pause before any source row. */
  metered(): Code {
    this.#isSpent ??= `${this.argument(work, "work")}.spent > ${BYTES_PER_STOP}`;
    return this.argument(this.meter, "meter");
  }

  /** A number that lives on from call to call, starting at zero. */
  persistent(stem: string): Code {
    return this.#mirror(this.outerName(stem), `state[${this.stateSlots++}]`, true);
  }

  /** Counts the rows that pass this point, and meet `condition`, as those of an operator. */
  countRows(node: PhysicalNode, condition?: Code): void {
    const [name, slot] = [this.outerName("rows"), this.stateSlots++];
    this.#declarations.push(`let ${name} = 0;`);
    this.#saves.push(`state[${slot}] += ${name}; ${name} = 0;`);
    this.line(`${condition ? `if (${condition}) ` : ""}${name} += ${this.weight};`);
    this.counters.set(node, slot);
  }

  /** The variable that holds the number of rows in the store. */
  attach(store: RowStore): Code {
    this.stores.push(store);
    return this.#mirror(this.outerName("count"), `${this.argument(store, "store")}.count`, true);
  }

  /**
   * An element of an array, at an index that is within it. A scratch array is reached through the view of the whole
   * buffer, whose address and length V8 builds into the code. For any other, it loads them again at each access.
   */
  element(array: Column["values"], index: Code): Code {
    if (!isNumberArray(array) || !isScratch(array)) return `${this.argument(array)}[${index}]`;
    const start = this.#starts.get(array) ?? this.#pass(offsetInScratch(array), "start");
    this.#starts.set(array, start);
    return elementAt(this.#viewOf(array.constructor), start, index);
  }

  /** As `element`, of an array that never changes. One that is small for the rows of the loop is first made scratch. */
  read(array: Column["values"], index: Code): Code {
    const isSmall = isNumberArray(array) && array.byteLength <= this.mostCopiedBytes;
    if (!isSmall || isScratch(array) || this.fixable?.has(array)) return this.element(array, index);
    const copy = this.#copies.get(array) ?? scratchCopy(array);
    this.#copies.set(array, copy);
    return this.element(copy, index);
  }

  /** Adds a buffer to the store, and gives its element at a position. */
  addBuffer(store: RowStore, kind: BufferKind, position: Code): Cell {
    const [index, owner, name] = [store.addBuffer(kind), this.argument(store), this.outerName("out")];
    // V8 leaves out a branch that has never been taken, and so knows that this is the view.
    this.#mirror(name, `${owner}.hasSpilled ? ${owner}.buffers[${index}] : ${this.#viewOf(kind)}`, false);
    return {
      index,
      code: elementAt(name, this.#mirror(`${name}_start`, `${owner}.offsets[${index}]`, false), position),
    };
  }

  /** As `addBuffer`, at a group. With only one group the element is a variable, which is faster to add to. */
  addCell(store: RowStore, kind: BufferKind, group: Code): Cell {
    if (group !== ONLY_GROUP) return this.addBuffer(store, kind, group);
    const index = store.addBuffer(kind);
    return { index, code: this.#mirror(this.outerName("total"), `${this.argument(store)}.buffers[${index}][0]`, true) };
  }

  addList(store: RowStore, type: SqlType): { name: Code; index: number } {
    const index = store.addList(type);
    return { name: this.#mirror(this.outerName("list"), `${this.argument(store)}.lists[${index}]`, false), index };
  }

  /** Says where in the query the next operation stands, in case it fails. */
  markPlace(span: Span | undefined): void {
    this.line(`state[${PLACE_SLOT}] = ${this.places.push(span) - 1};`);
  }

  /**
   * Has a batch of rows wait here for a step that takes them all. `arrive` emits what each row leaves for that step, at
   * its position in the batch. Returns that position for the code that follows, in which all variables keep their values.
   */
  split(fanOut: number, arrive: (position: Code) => void, step: (count: Code) => Code): Code {
    const [arrived, left] = ["arrived", "left"].map((stem) =>
      this.#mirror(this.outerName(stem), `state[${this.stateSlots++}]`, true, " | 0"),
    );
    arrive(arrived);
    this.#splits.push({ body: this.takeBody(), fanOut, arrived, left, step: step(arrived) });
    return left;
  }

  /** The body of a function of `fixed` and `scratch` that returns the kernel. Call it once. */
  finish(): Code {
    const { resumable } = this;
    const [load, save] = [this.#loads.join(" "), this.#saves.join(" ")];
    const isSpent = this.#isSpent;
    const pause = `{ budget = ${ROUNDS_PER_PAUSE}; ${save} yield; ${load} }`;
    const loops = rowLoops(this.#splits, this.body, {
      atRow: isSpent ? `    if (${isSpent}) ${resumable ? pause : "break;"}\n` : "",
      atPausePoint: resumable ? `  if (--budget === 0${isSpent ? ` || ${isSpent}` : ""}) ${pause}\n` : "",
      isOfRow: (word) => this.rowVariables.has(word),
      mayGoOn: isSpent && !resumable ? `!(${isSpent})` : undefined,
      addArray: () => this.#pass(BATCH_OF_ZEROS.slice(), "carried"),
    });
    let source = `"use strict";\nconst [${this.#fixedNames.join(", ")}] = fixed;\n`;
    for (const kind of this.#views) source += `const ${viewName(kind)} = scratch.${kind};\n`;
    // The parentheses have V8 compile the function at once, where it would skim it now and parse it again when called.
    source += `return (function${resumable ? "*" : ""} pipeline(args, state, from, to) {\n`;
    for (const line of this.#declarations) source += `  ${line}\n`;
    if (resumable) source += `  let budget = ${ROUNDS_PER_PAUSE};\n`;
    return `${source}${loops}  ${save}\n${isSpent ? `  if (${hasRowsLeft(this.#splits)}) return i;\n` : ""}});`;
  }

  #fix(array: object, stem: string): Code {
    const name = this.outerName(stem.toLowerCase());
    this.fixed.push(array);
    this.#fixedNames.push(name);
    return name;
  }

  #pass(value: unknown, stem: string): Code {
    const [name, read] = [this.outerName(stem.toLowerCase()), `args[${this.args.push(value) - 1}]`];
    this.#declarations.push(`const ${name} = ${typeof value === "number" ? asNumber(read, value) : read};`);
    return name;
  }

  #viewOf({ name }: { readonly name: string }): Code {
    this.#views.add(name);
    return viewName(name);
  }

  #mirror(name: Code, home: Code, writesBack: boolean, conversion = ""): Code {
    this.#declarations.push(`let ${name} = ${home}${conversion};`);
    this.#loads.push(`${name} = ${home}${conversion};`);
    if (writesBack) this.#saves.push(`${home} = ${name};`);
    return name;
  }
}

function viewName(kind: string): Code {
  return kind.replace("Array", "s").toLowerCase();
}

function elementAt(view: Code, start: Code, index: Code): Code {
  return `${view}[${start} + ${/^\w+$/.test(index) ? index : `(${index})`} | 0]`;
}

/** Converting once, outside the loop, spares a type check for each row. */
function asNumber(code: Code, value: number): Code {
  return Object.is(value, value | 0) ? `${code} | 0` : `+${code}`;
}
