import type { Column } from "../../catalog/column.ts";
import { workingColumn } from "../../catalog/column-builder.ts";
import { overLimit } from "../../common/limits.ts";
import type { AggregateOverload } from "../../functions/definition.ts";
import { addExact, multiplyExact } from "../../types/exact.ts";
import { isFloating } from "../../types/sql-type.ts";
import { type Exact, toExact } from "../../types/value.ts";
import { ColumnWriter } from "../runtime/column-writer.ts";
import type { BufferKind, RowStore } from "../runtime/row-store.ts";
import { scratch } from "../runtime/scratch.ts";
import { emitComparison } from "./comparisons.ts";
import type { Cell, Code } from "./kernel.ts";
import { type Limb, magnitude, type Operand } from "./operand.ts";
import type { Row } from "./row.ts";

/** A sum that may pass 2^53 keeps multiples of this in a second number. */
const CARRY = 2 ** 52;

interface Total {
  readonly low: number;
  /** The exact sum, for the groups in which it may not fit `low`. */
  readonly exact?: (low: number, group: number) => Exact;
  readonly isWide: () => boolean;
}

/** Whether an aggregate's state fits in typed arrays. */
export function isPrimitive(
  { primitive }: AggregateOverload,
  [arg]: readonly Pick<Operand, "type" | "bounds">[],
): boolean {
  if (primitive === "min" || primitive === "max")
    return arg.bounds !== undefined || isFloating(arg.type) || arg.type.kind === "boolean";
  return primitive !== undefined;
}

/** The states of the aggregates that see the same rows. They share their count, and sums of the same value. */
export class PrimitiveStates {
  #count: Cell | undefined;
  readonly #totals = new Map<string, Total>();

  constructor(
    readonly row: Row,
    readonly store: RowStore,
    readonly group: Code,
    /** Some group may get no row, so that its result is NULL. */
    readonly mayBeEmpty: boolean,
  ) {}

  /** Emits the update, and returns a way to read the results. */
  emit(overload: AggregateOverload, [arg]: readonly Operand[]): () => Column {
    const { primitive, returns } = overload;
    if (primitive === "min" || primitive === "max") return this.#emitExtreme(primitive, arg);
    if (primitive !== "count") return this.#emitTotal(overload, arg);
    const { index } = this.#counter();
    return () => {
      const counts = workingColumn(returns, this.store.filled(index));
      // Only the weights of a join can add up to so much.
      if ((counts.bounds?.max ?? 0) > Number.MAX_SAFE_INTEGER) throw overLimit("A count", Number.MAX_SAFE_INTEGER);
      return counts;
    };
  }

  /** Comes after the updates, which rely on the count being that of the earlier rows. */
  emitCount(): void {
    if (this.#count) this.row.kernel.line(`${this.#count.code} += ${this.row.kernel.weight};`);
  }

  #addCell(kind: BufferKind): Cell {
    return this.row.kernel.addCell(this.store, kind, this.group);
  }

  #counter(): Cell {
    this.#count ??= this.#addCell(this.row.mostRows * this.row.heaviest < 2 ** 31 ? Int32Array : Float64Array);
    return this.#count;
  }

  #emptyGroups(): Uint8Array | undefined {
    if (!this.#count || !this.mayBeEmpty) return undefined;
    const counts = this.store.filled(this.#count.index);
    const empty = scratch(Uint8Array, counts.length);
    for (let group = 0; group < counts.length; group++) if (counts[group] === 0) empty[group] = 1;
    return empty;
  }

  #emitExtreme(extreme: "min" | "max", { type, value: given }: Operand): () => Column {
    const { kernel } = this.row;
    const value = type.kind === "boolean" ? kernel.define(`${given} ? 1 : 0`) : given;
    const { code: best, index } = this.#addCell(Float64Array);
    const beats = emitComparison(kernel, extreme === "min" ? "<" : ">", { type, value }, { type, value: best });
    kernel.line(`if (${beats.value} || ${this.#counter().code} === 0) ${best} = ${value};`);
    return () => workingColumn(type, this.store.filled(index), this.#emptyGroups());
  }

  #emitTotal({ primitive, returns, fromTotal }: AggregateOverload, arg: Operand): () => Column {
    const key = `${arg.value} ${isFloating(arg.type)}`;
    const total =
      this.#totals.get(key) ?? (arg.limbs ? this.#emitWideAddition(arg, arg.limbs) : this.#emitAddition(arg));
    this.#totals.set(key, total);
    const counter = primitive === "sum" && !this.mayBeEmpty ? undefined : this.#counter();
    return () => {
      const lows = this.store.filled(total.low);
      const exact = total.isWide() ? total.exact : undefined;
      if (primitive === "sum" && !exact) return workingColumn(returns, lows, this.#emptyGroups());
      const counts = counter && this.store.filled(counter.index);
      const results = new ColumnWriter(returns, lows.length, this.store.account);
      for (let group = 0; fromTotal && group < lows.length; group++) {
        results.set(group, fromTotal(exact ? exact(lows[group], group) : lows[group], counts ? counts[group] : 1));
      }
      return results.column();
    };
  }

  #emitWideAddition({ type }: Operand, limbs: readonly Limb[]): Total {
    const totals = limbs.map(({ code, magnitude: max }) =>
      this.#emitAddition({ type, value: this.row.kernel.define(code), bounds: { min: -max, max } }),
    );
    const exact = (_: number, group: number): Exact => {
      let sum = 0n;
      for (let i = totals.length - 1; i >= 0; i--) {
        const rest = this.store.buffers[totals[i].low][group];
        sum = (sum << 32n) + BigInt(totals[i].exact?.(rest, group) ?? rest);
      }
      return toExact(sum);
    };
    return { low: totals[0].low, isWide: () => true, exact };
  }

  #emitAddition({ type, value, bounds }: Operand): Total {
    const { row, store, group } = this;
    const { kernel } = row;
    const low = this.#addCell(Float64Array);
    const sum = low.code;
    const isBoolean = type.kind === "boolean";
    if (isFloating(type) || isBoolean || (bounds && magnitude(bounds) * row.mostRows <= Number.MAX_SAFE_INTEGER)) {
      kernel.line(`${sum} += ${isBoolean ? `${value} ? 1 : 0` : value};`);
      return { low: low.index, isWide: () => false };
    }

    const high = this.#addCell(Float64Array);
    const wide: bigint[] = [];
    const addWide = (at: number, term: Exact): void => {
      wide[at] = (wide[at] ?? 0n) + BigInt(term);
    };
    kernel.enclose(() => {
      if (!bounds || magnitude(bounds) >= CARRY) {
        kernel.line(
          `if (typeof ${value} !== "number" || Math.abs(${value}) >= ${CARRY}) ${kernel.argument(addWide, "addWide")}(${group}, ${value});`,
        );
        kernel.open("else");
      }
      const next = kernel.variable(`${sum} + ${value}`, "sum");
      kernel.line(
        `if (Math.abs(${next}) >= ${CARRY}) { const carry = ${next} < 0 ? -1 : 1; ${high.code} += carry; ${next} -= carry * ${CARRY}; }`,
      );
      kernel.line(`${sum} = ${next};`);
    });
    return {
      low: low.index,
      isWide: () => wide.length > 0 || store.filled(high.index).some((limbs: number) => limbs !== 0),
      exact: (rest, at) =>
        addExact(addExact(multiplyExact(store.buffers[high.index][at], CARRY), rest), toExact(wide[at] ?? 0n)),
    };
  }
}
