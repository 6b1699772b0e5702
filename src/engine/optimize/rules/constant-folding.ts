import { conjuncts } from "../../logical/build.ts";
import { mapExpressions } from "../../logical/node-expressions.ts";
import { defineRule } from "../rule.ts";
import { simplify } from "../simplify.ts";

/**
 * Computes what does not depend on the rows, and puts conditions into their simplest form.
 *
 *   Filter 1 + 1 < a AND true   ->   Filter a > 2
 */
export const constantFolding = defineRule({
  name: "constant_folding",
  summary: "Compute constant expressions once, and simplify conditions",
  rewrite(original) {
    const node = mapExpressions(original, simplify);
    return node.kind === "filter" && conjuncts(node.predicate).length === 0 ? node.input : node;
  },
});
