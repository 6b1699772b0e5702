/** Traversals that keep their own stack, because plans and expressions can be thousands deep. */

export type Children<T> = (node: T) => readonly T[];

/** Visits parents before children, left to right. Returning false skips a node's children. */
export function walkTree<T>(root: T, childrenOf: Children<T>, visit: (node: T) => unknown): void {
  const stack = [root];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (visit(node) === false) continue;
    const children = childrenOf(node);
    for (let i = children.length - 1; i >= 0; i--) stack.push(children[i]);
  }
}

/** Combines each node with the results of its children. */
export function foldTree<T, R>(root: T, childrenOf: Children<T>, combine: (node: T, results: R[]) => R): R {
  const stack: { node: T; children: readonly T[]; results: R[] }[] = [];
  let frame = { node: root, children: childrenOf(root), results: [] as R[] };
  for (;;) {
    if (frame.results.length < frame.children.length) {
      const node = frame.children[frame.results.length];
      const children = childrenOf(node);
      if (children.length === 0) {
        frame.results.push(combine(node, []));
      } else {
        stack.push(frame);
        frame = { node, children, results: [] };
      }
      continue;
    }
    const result = combine(frame.node, frame.results);
    const parent = stack.pop();
    if (!parent) return result;
    parent.results.push(result);
    frame = parent;
  }
}

export function sameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, i) => item === b[i]);
}
