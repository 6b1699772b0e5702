import { describe, expect, it } from "vitest";
import { failure, value } from "../../testing/sql.ts";
import { translateToNative } from "./native-regex.ts";

describe("patterns from a stranger", () => {
  it.each(["(a+)+$", "(a|aa)*b", "(a)\\1", "(?=a)", "a?".repeat(30)])(
    "keep %s from the backtracking engine",
    (pattern) => {
      expect(translateToNative(pattern, false)).toBeUndefined();
    },
  );

  it("reach the backtracking engine on shorter text the more they repeat", () => {
    expect(translateToNative("^\\d+$", false).maxLength).toBeGreaterThan(500);
    expect(translateToNative("a*a*a*a*a*b", false).maxLength).toBeLessThan(30);
  });

  it.each([
    "regexp_matches(repeat('a', 5000) || '!', '^(a+)+$')",
    "regexp_matches(repeat('a', 5000), 'a*a*a*a*a*b')",
    "repeat('a', 5000) LIKE repeat('%a_', 50) || 'b'",
    "repeat('a', 5000) GLOB repeat('*a', 50) || 'b'",
    "repeat('a', 9000) LIKE repeat('_', 9999)",
  ])("finish: %s", async (expression) => {
    expect(await value(`SELECT ${expression}`)).toBe("false");
  });

  it.each([
    "regexp_matches('a', repeat('a', 20000))",
    "'a' GLOB repeat('[', 20000)",
    "repeat('ab', 4000000000)",
    "printf('%.5000f', 1.5)",
  ])("are refused past a limit: %s", async (expression) => {
    expect((await failure(`SELECT ${expression}`)).message).toContain("limit");
  });
});
