import { passOn } from "../../../logical/build.ts";
import { definedBy, renameReads } from "../../../logical/copy.ts";
import type { Assignment, ColumnId, ColumnRef } from "../../../logical/expression.ts";
import { substitute } from "../../../logical/expression-tree.ts";
import type { Aggregate, Branch, CteScan, IdSource, LogicalNode, Scan, SetOperation } from "../../../logical/node.ts";
import { inputsOf, outputOf, withInputs } from "../../../logical/node-tree.ts";
import { expressionKey } from "../../../logical/properties.ts";
import { type Recursive, recurse } from "../../../logical/tree.ts";
import { callKey } from "./digest.ts";

/**
 * Column pruning leaves two uses of one subplan with different columns. This widens `base` until it
 * also gives those of `other`, which must have the same rows by their digests. The result's
 * `columns` stand for the output of `other`.
 */
export function mergeSubplans(base: LogicalNode, other: LogicalNode, ids: IdSource): Branch {
  const merger = new Merger(ids);
  const plan = recurse(merger.merge(base, other));
  return { plan, columns: outputOf(other).map((column) => merger.found.get(column.id) ?? column) };
}

class Merger {
  readonly found = new Map<ColumnId, ColumnRef>();

  constructor(private readonly ids: IdSource) {}

  *merge(base: LogicalNode, other: LogicalNode): Recursive<LogicalNode> {
    if (base.kind === "project" || other.kind === "project") return yield* this.#mergeProjections(base, other);
    const others = inputsOf(other);
    const inputs: LogicalNode[] = [];
    for (const [i, input] of inputsOf(base).entries()) inputs.push(yield this.merge(input, others[i]));
    const node = withInputs(base, inputs);
    const added = renameReads(other, (column) => this.found.get(column.id) ?? column);
    if ("positions" in node && "positions" in added) return this.#mergeScans(node, added);
    if (node.kind === "aggregate" && added.kind === "aggregate") return this.#mergeAggregates(node, added);
    if (node.kind === "setOperation" && added.kind === "setOperation") return this.#mergeUnions(node, added);
    const columns = definedBy(node);
    for (const [i, { id }] of definedBy(other).entries()) this.found.set(id, columns[i]);
    return node;
  }

  *#mergeProjections(base: LogicalNode, other: LogicalNode): Recursive<LogicalNode> {
    const below = (node: LogicalNode): LogicalNode => (node.kind === "project" ? node.input : node);
    const itemsOf = (node: LogicalNode): readonly Assignment[] =>
      node.kind === "project" ? node.items : outputOf(node).map(passOn);
    const input = yield this.merge(below(base), below(other));
    const added = itemsOf(other).map((item) => ({ ...item, expression: substitute(item.expression, this.found) }));
    const items = this.#unite(itemsOf(base), added, (item) => expressionKey(item.expression));
    return { kind: "project", origin: base.origin, input, items };
  }

  #mergeScans(base: Scan | CteScan, other: Scan | CteScan): LogicalNode {
    const fieldsOf = ({ columns, positions }: Scan | CteScan): { column: ColumnRef; position: number }[] =>
      columns.map((column, i) => ({ column, position: positions[i] }));
    const fields = this.#unite(fieldsOf(base), fieldsOf(other), (field) => field.position);
    return { ...base, columns: fields.map((field) => field.column), positions: fields.map((field) => field.position) };
  }

  #mergeAggregates(base: Aggregate, other: Aggregate): LogicalNode {
    for (const [i, { column }] of other.groups.entries()) this.found.set(column.id, base.groups[i].column);
    if (base.groupingSets && other.groupingSets) this.found.set(other.groupingSets.column.id, base.groupingSets.column);
    return {
      ...base,
      calls: this.#unite(base.calls, other.calls, (call) => callKey(call, (expression) => expressionKey(expression))),
    };
  }

  #mergeUnions(base: SetOperation, other: SetOperation): LogicalNode {
    const fieldsOf = ({ columns, branches }: SetOperation): { column: ColumnRef; sources: ColumnRef[] }[] =>
      columns.map((column, i) => ({ column, sources: branches.map((branch) => branch.columns[i]) }));
    const fields = this.#unite(fieldsOf(base), fieldsOf(other), (field) => field.sources.map(({ id }) => id).join());
    const branches = base.branches.map(({ plan }, i) => ({ plan, columns: fields.map((field) => field.sources[i]) }));
    return { ...base, branches, columns: fields.map((field) => field.column) };
  }

  /** The items of `base`, and under new ids those of `other` that it lacks. */
  #unite<Item extends { readonly column: ColumnRef }>(
    base: readonly Item[],
    other: readonly Item[],
    keyOf: (item: Item) => string | number,
  ): Item[] {
    const items = [...base];
    const columns = new Map(base.map((item) => [keyOf(item), item.column]));
    for (const item of other) {
      const key = keyOf(item);
      const column = columns.get(key) ?? { ...item.column, id: this.ids.next() };
      if (!columns.has(key)) items.push({ ...item, column });
      columns.set(key, column);
      this.found.set(item.column.id, column);
    }
    return items;
  }
}
