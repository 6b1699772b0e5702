import { expect, test } from "vitest";
import { completions } from "./completions.ts";

const table = (name, ...columns) => ({ name, columns: columns.map((column) => ({ name: column, type: "INTEGER" })) });
const vocabulary = {
  tables: [table("orders", "id", "order", "unit price"), table("items", "sku")],
  ctes: ["recent"],
  functions: [{ name: "upper", usage: "upper(text)", summary: "" }],
};
const at = (marked) => completions(marked.replace("|", ""), marked.indexOf("|"), vocabulary).map(({ text }) => text);

test("after an alias come the columns of its table, quoted where they must be", () => {
  expect(at("SELECT o.| FROM items i, orders AS o")).toEqual(["id", '"order"', '"unit price"']);
  expect(at("SELECT items.| FROM items")).toEqual(["sku"]);
});

test("after FROM come CTEs and tables", () => {
  expect(at("SELECT * FROM |")).toEqual(["recent", "orders", "items"]);
});

test("elsewhere the columns in use lead, and aliases, functions and keywords follow", () => {
  const offered = at("SELECT sku AS code FROM items -- remark\nORDER BY |co");
  expect(offered[0]).toBe("sku");
  expect(offered).toEqual(expect.arrayContaining(["code", "upper", "DESC"]));
  for (const absent of ["id", "co", "remark"]) expect(offered).not.toContain(absent);
});

test("a decimal point asks for nothing", () => {
  expect(at("SELECT 1.|")).toEqual([]);
});
