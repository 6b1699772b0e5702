import * as v from "valibot";
import { expect, test } from "vitest";
import { upgrade } from "./versions.ts";

const format = {
  subject: "This",
  migrations: [(one) => ({ text: one.sql }), (two) => ({ lines: [two.text] })],
  schema: v.object({ lines: v.array(v.string()) }),
};

test("content goes through every migration after its own version", () => {
  expect(upgrade(format, 1, { sql: "a" })).toEqual({ lines: ["a"] });
  expect(upgrade(format, 2, { text: "b" })).toEqual({ lines: ["b"] });
  expect(upgrade(format, 3, { lines: ["c"] })).toEqual({ lines: ["c"] });
});

test("a later version is told apart from a damaged one", () => {
  expect(() => upgrade(format, 4, { lines: [] })).toThrow(/newer version/);
  for (const version of [0, 1.5, "1", undefined]) expect(() => upgrade(format, version, {})).toThrow(/damaged/);
});
