import type { Parts } from "../types/value.ts";
import { type Column, type Nested, valueAt } from "./column.ts";

type Assemble = (row: number) => Parts;

const assemblers = new WeakMap<Nested, Assemble>();

/**
 * A compiled `partsAt` for one column. It is several times faster, since each read in its code meets only one kind of
 * array.
 */
export function assemblerFor(nested: Nested): Assemble {
  const known = assemblers.get(nested);
  if (known) return known;
  const inputs: unknown[] = [];
  const names: string[] = [];
  // Variables are named after their kind of array, because V8 shares type feedback between functions with the same
  // source.
  const input = (value: object): string => {
    names.push(`${value.constructor.name}${inputs.push(value)}`);
    return names[names.length - 1];
  };
  const stored = (column: Column): string => {
    if (column.nested) return `${input(assemblerFor(column.nested))}(at)`;
    if (column.limbs || column.micros) return `${input((row: number) => valueAt(column, row))}(at)`;
    const read = `${input(column.values)}[at]`;
    if (column.dictionary) return `${input(column.dictionary.entries)}[${read}]`;
    return column.type.kind === "boolean" ? `${read} === 1` : read;
  };
  const parts = nested.children.map(
    (column) => (column.nulls ? `${input(column.nulls)}[at] === 1 ? null : ` : "") + stored(column),
  );
  const body = nested.spans
    ? `const start = ${input(nested.spans.starts)}[row], list = new Array(${input(nested.spans.ends)}[row] - start);
       for (let i = 0, at = start; i < list.length; i++, at++) list[i] = ${parts[0]};
       return list;`
    : `const at = row; return [${parts.join(", ")}];`;
  const assemble: Assemble = new Function("inputs", `const [${names}] = inputs; return (row) => { ${body} };`)(inputs);
  assemblers.set(nested, assemble);
  return assemble;
}
