import { ZONE_ROWS } from "../../catalog/column.ts";
import { conjuncts } from "../../logical/build.ts";
import type { ColumnId, ComparisonOperator, Expression } from "../../logical/expression.ts";
import { type KeyFilter, underlyingColumn } from "../demand.ts";
import type { Relation } from "../runtime/relation.ts";

/** Whether a row may pass, given only the least and the greatest value in its zone. */
type RangeTest = (min: number, max: number) => boolean;

const RANGE_TESTS: Partial<Record<ComparisonOperator, (value: number) => RangeTest>> = {
  "=": (value) => (min, max) => min <= value && value <= max,
  "<": (value) => (min) => min < value,
  "<=": (value) => (min) => min <= value,
  ">": (value) => (_, max) => max > value,
  ">=": (value) => (_, max) => max >= value,
};

/** Tells whether the zone that starts at a row is worth reading. */
export function zoneTest(
  { vectors, length }: Relation,
  predicate: Expression,
  filters: readonly KeyFilter[],
): (from: number) => boolean {
  const tests: { zones: Float64Array; passes: RangeTest }[] = [];
  const add = (id: ColumnId | undefined, passes: RangeTest | undefined): void => {
    const vector = id === undefined ? undefined : vectors.get(id);
    const zones = vector?.rows ? undefined : vector?.column.layout?.zones;
    if (zones && passes && length > ZONE_ROWS) tests.push({ zones, passes });
  };
  for (const test of conjuncts(predicate)) {
    if (test.kind !== "comparison" || test.right.kind !== "constant" || typeof test.right.value !== "number") continue;
    add(underlyingColumn(test.left), RANGE_TESTS[test.operator]?.(test.right.value));
  }
  for (const { column, keys } of filters) add(column, (min, max) => keys.mayHaveWithin(min, max));
  return (from) => {
    const at = (2 * from) / ZONE_ROWS;
    return tests.every(({ zones, passes }) => passes(zones[at], zones[at + 1]));
  };
}
