import { and, passOn, TRUE } from "../../logical/build.ts";
import type { Expression } from "../../logical/expression.ts";
import type { Branch, Join, LogicalNode } from "../../logical/node.ts";
import { outputOf } from "../../logical/node-tree.ts";
import { type Recursive, recurse } from "../../logical/tree.ts";
import { type Domain, type Keyed, sameKeys } from "./domain.ts";
import { aggregatePerKey, limitPerKey } from "./per-key.ts";
import { asProjections } from "./values.ts";

/** Makes a correlated plan give its rows for all of the domain's values at once. */
export function pushDomain(plan: LogicalNode, domain: Domain): Keyed {
  return recurse(push(plan, domain));
}

function keyedBranch({ columns }: Branch, { plan, keys }: Keyed): Branch {
  return { plan, columns: [...columns, ...keys] };
}

function* push(node: LogicalNode, domain: Domain): Recursive<Keyed> {
  if (!domain.affects(node)) return forEveryValue(node, domain);
  switch (node.kind) {
    case "scan":
      return forEveryValue(node, domain);
    case "values":
      return yield push(asProjections(node, domain.ids), domain);
    case "join":
      return yield pushIntoJoin(node, domain);
    case "cteScan":
    case "workingScan": {
      const keys = domain.newKeys();
      const first = domain.keyedCtes.get(node.id) ?? 0;
      return {
        keys,
        plan: {
          ...node,
          columns: [...node.columns, ...keys],
          positions: [...node.positions, ...keys.map((_, i) => first + i)],
        },
      };
    }
    case "setOperation": {
      const branches = [];
      for (const branch of node.branches) branches.push(keyedBranch(branch, yield push(branch.plan, domain)));
      const keys = domain.newKeys();
      return { keys, plan: { ...node, branches, columns: [...node.columns, ...keys] } };
    }
    case "recursion": {
      domain.keyedCtes.set(node.id, node.columns.length);
      const seed = keyedBranch(node.seed, yield push(node.seed.plan, domain));
      const step = keyedBranch(node.step, yield push(node.step.plan, domain));
      const keys = domain.newKeys();
      return { keys, plan: { ...node, seed, step, columns: [...node.columns, ...keys] } };
    }
    case "with": {
      const isKeyed = domain.affects(node.body.plan);
      const body = isKeyed ? keyedBranch(node.body, yield push(node.body.plan, domain)) : node.body;
      if (isKeyed) domain.keyedCtes.set(node.id, node.body.columns.length);
      const { plan: input, keys } = yield push(node.input, domain);
      return { keys, plan: { ...node, body, input } };
    }
    default:
      return overKeyedInput(node, yield push(node.input, domain), domain);
  }
}

function forEveryValue(node: LogicalNode, domain: Domain): Keyed {
  const values = domain.values();
  if (node.kind === "values" && node.rows.length === 1 && node.columns.length === 0) return values;
  return {
    ...values,
    plan: { kind: "join", origin: node.origin, type: "inner", left: node, right: values.plan, condition: TRUE },
  };
}

function overKeyedInput(
  original: Exclude<Extract<LogicalNode, { input: unknown }>, { kind: "with" }>,
  input: Keyed,
  domain: Domain,
): Keyed {
  if (original.kind === "aggregate") return aggregatePerKey(original, input, domain);
  const { keys } = input;
  const node = domain.reading({ ...original, input: input.plan }, keys);
  switch (node.kind) {
    case "project":
      return { keys, plan: { ...node, items: [...node.items, ...keys.map(passOn)] } };
    case "distinct":
      return { keys, plan: { ...node, keys: [...node.keys, ...keys] } };
    case "window":
      return { keys, plan: { ...node, partitionBy: [...keys, ...node.partitionBy] } };
    case "limit":
      return { keys, plan: limitPerKey(node, keys, domain.ids) };
    default:
      return { keys, plan: node };
  }
}

/** A side needs keys if it depends on them, or if its rows can appear without a partner that has them. */
function* pushIntoJoin(join: Join, domain: Domain): Recursive<Keyed> {
  const { type } = join;
  const keysRight = domain.affects(join.right) || type === "right" || type === "full";
  const keysLeft = domain.affects(join.left) || !keysRight || (type !== "inner" && type !== "right");
  const left = keysLeft ? yield push(join.left, domain) : undefined;
  const right = keysRight ? yield push(join.right, domain) : undefined;
  const keys = (type === "right" ? right : (left ?? right))?.keys ?? [];
  const own = domain.reading(join, keys);
  const condition = left && right ? and([sameKeys(left.keys, right.keys), own.condition]) : own.condition;
  const plan: Join = { ...own, left: left?.plan ?? join.left, right: right?.plan ?? join.right, condition };
  if (type !== "full" || !right) return { plan, keys };

  const merged = domain.newKeys();
  const either = (i: number): Expression => ({
    kind: "coalesce",
    type: keys[i].type,
    operands: [keys[i], right.keys[i]],
  });
  const items = [...outputOf(join).map(passOn), ...merged.map((column, i) => ({ column, expression: either(i) }))];
  return { keys: merged, plan: { kind: "project", origin: join.origin, input: plan, items } };
}
