import { expect, test } from "vitest";
import { Dictionary } from "./dictionary.ts";

const STEMS = ["", "a", "abc", "é", "abcd東", "😀 and more"];
const TEXTS = ["", ...Array.from({ length: 30_000 }, (_, i) => STEMS[i % STEMS.length] + i)];
const CODES = [...TEXTS.keys()];

test.each([
  ["one by one", (dictionary) => TEXTS.map((text) => dictionary.add(text))],
  ["in bulk", (dictionary) => [...dictionary.addAll(TEXTS)]],
])("texts added %s are numbered in order, and found again", (_, addTo) => {
  const dictionary = new Dictionary();
  expect(addTo(dictionary)).toEqual(CODES);
  expect(addTo(dictionary)).toEqual(CODES);
  expect(dictionary.entries).toEqual(TEXTS);
  expect(TEXTS.map((text) => dictionary.find(text))).toEqual(CODES);
  expect(dictionary.find("absent")).toBe(-1);
});

test("NULLs add no entry", () => {
  const nulls = Uint8Array.of(0, 1, 0);
  const dictionary = new Dictionary();
  expect([...dictionary.addAll(["a", "", "b"], nulls)]).toEqual([0, 0, 1]);
  expect([...dictionary.addAll(["c", "", "b"], nulls)]).toEqual([2, 0, 1]);
  expect(dictionary.entries).toEqual(["a", "b", "c"]);
});

test("entries are looked up in another dictionary", () => {
  const [ours, theirs] = [new Dictionary(), new Dictionary()];
  ours.addAll(["Zürich", "Bern", "Chur"]);
  theirs.addAll(["Chur", "Zürich"]);
  expect([...ours.codesIn(theirs)]).toEqual([1, -1, 0]);
});
