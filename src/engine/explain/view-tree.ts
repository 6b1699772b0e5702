import { walkTree } from "../logical/tree.ts";
import type { CteCopyView, PlanView } from "./views.ts";

export const childViews = (view: PlanView): readonly PlanView[] => view.children;

/** Every node, parents before children and left to right. */
export function viewNodes(root: PlanView): PlanView[] {
  const nodes: PlanView[] = [];
  walkTree(root, childViews, (node) => nodes.push(node));
  return nodes;
}

export function sameCopy(a: CteCopyView, b: CteCopyView): boolean {
  return a.cteIndex === b.cteIndex && a.ordinal === b.ordinal;
}

/** "copy 2 of 3", or "inlined" for an only copy. */
export function copyText({ ordinal, total }: CteCopyView): string {
  return total > 1 ? `copy ${ordinal} of ${total}` : "inlined";
}
