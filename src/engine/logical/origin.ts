import type { Origin } from "./node.ts";

function union<T>(a: readonly T[], b: readonly T[], same: (x: T, y: T) => boolean): readonly T[] {
  const added = a === b ? [] : b.filter((y) => !a.some((x) => same(x, y)));
  return added.length === 0 ? a : a.concat(added);
}

/** The origin of a node that does the work of two. The first, when the second adds nothing. */
export function mergeOrigins(a: Origin, b: Origin): Origin {
  if (a === b) return a;
  const spans = union(a.spans, b.spans, (x, y) => x.start === y.start && x.end === y.end);
  const copies = union(a.copies, b.copies, (x, y) => x.cte.index === y.cte.index && x.ordinal === y.ordinal);
  return spans === a.spans && copies === a.copies ? a : { spans, copies };
}
