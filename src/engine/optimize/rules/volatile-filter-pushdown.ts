import { and, conjuncts } from "../../logical/build.ts";
import type { Filter, LogicalNode } from "../../logical/node.ts";
import { withInputs } from "../../logical/node-tree.ts";
import { isVolatile, readsOnly } from "../../logical/properties.ts";
import { defineRule } from "../rule.ts";

const NO_COLUMNS = new Set<number>();

/**
 * Reproduces a known optimizer fault. A condition such as `random() < 0.1` reads no column, so it
 * seems to belong to both sides of a join, and each is sampled by itself.
 *
 *   Filter random() < 0.1        Join
 *     Join                  ->     Filter random() < 0.1, Scan a
 *       Scan a, Scan b             Filter random() < 0.1, Scan b
 */
export const volatileFilterPushdown = defineRule({
  name: "volatile_filter_pushdown",
  summary: "Push random() filters below joins: a known optimizer fault, for teaching",
  default: false,
  warning:
    "volatile_filter_pushdown reproduces an optimizer fault: a random() filter is applied to each side of a join, so the result may be wrong.",
  rewrite(node) {
    if (node.kind !== "filter") return node;
    const tests = conjuncts(node.predicate);
    const draws = tests.filter((test) => isVolatile(test) && readsOnly(test, NO_COLUMNS));
    const input = draws.length > 0 && belowJoins(node.input, { ...node, predicate: and(draws) });
    if (!input) return node;
    return draws.length < tests.length
      ? { ...node, input, predicate: and(tests.filter((test) => !draws.includes(test))) }
      : input;
  },
});

/** Undefined when there is no join to get below. */
function belowJoins(node: LogicalNode, filter: Filter): LogicalNode | undefined {
  if (node.kind === "join" && node.type === "inner") {
    return withInputs(
      node,
      [node.left, node.right].map((input) => belowJoins(input, filter) ?? { ...filter, input }),
    );
  }
  const input = (node.kind === "project" || node.kind === "filter") && belowJoins(node.input, filter);
  return input ? withInputs(node, [input]) : undefined;
}
