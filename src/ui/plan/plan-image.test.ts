import { expect, test } from "vitest";
import { copy, inlined, node, scan } from "../../engine/explain/testing/views.ts";
import { planImage } from "./plan-image.tsx";

test("names and literals stay text in an exported image", () => {
  const hostile = '</text><script>"&\u0000\ud800';
  const plan = node(`Filter: ${hostile}`, [inlined(scan(hostile), { ...copy(0, 1, 2), name: hostile })]);
  const { svg } = planImage(plan, undefined, { css: "" });
  const tags = new Set([...svg.matchAll(/<(\w+)/g)].map(([, tag]) => tag));
  expect([...tags].sort()).toEqual(["g", "path", "rect", "style", "svg", "text", "title", "tspan"]);
  expect(svg).toContain("&lt;script&gt;");
  expect(svg).not.toMatch(/[\p{Cc}\p{Cs}]/u);
});
