import type { Origin } from "./node.ts";

/** The first list, when the others add nothing. */
function union<T>(lists: readonly (readonly T[])[], keyOf: (item: T) => unknown): readonly T[] {
  const [first] = lists;
  if (lists.every((list) => list === first || list.length === 0)) return first;
  const seen = new Set(first.map(keyOf));
  const merged = first.slice();
  for (const list of lists) for (const item of list) if (seen.size < seen.add(keyOf(item)).size) merged.push(item);
  return merged.length === first.length ? first : merged;
}

/** Above any position in a script. */
const KEY_BASE = 2 ** 26;

/** The origin of a node that does the work of several. The first, when the others add nothing. */
export function mergeAllOrigins(origins: readonly Origin[]): Origin {
  const [first] = origins;
  if (origins.every((origin) => origin === first)) return first;
  const distinct = [...new Set(origins)];
  const spans = union(
    distinct.map((origin) => origin.spans),
    ({ start, end }) => start * KEY_BASE + end,
  );
  const copies = union(
    distinct.map((origin) => origin.copies),
    (copy) => copy,
  );
  return spans === first.spans && copies === first.copies ? first : { spans, copies };
}

export function mergeOrigins(a: Origin, b: Origin): Origin {
  return mergeAllOrigins([a, b]);
}
