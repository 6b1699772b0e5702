import { expect, test } from "vitest";
import { Dictionary } from "./dictionary.ts";

function spansOf(texts) {
  const text = texts.join("");
  const bytes = Uint8Array.from(`${text}...`.split(""), (unit) => Math.min(unit.charCodeAt(0), 255));
  const bounds = new Int32Array(2 * texts.length);
  for (const [i, { length }] of texts.entries()) {
    const start = bounds[2 * i - 1] ?? 0;
    bounds.set([start, start + length], 2 * i);
  }
  return { text, bytes: new DataView(bytes.buffer), bounds };
}

const STEMS = ["", "a", "abc", "é", "abcd東", "😀 and more"];
const TEXTS = ["", ...Array.from({ length: 30_000 }, (_, i) => STEMS[i % STEMS.length] + i)];
const CODES = [...TEXTS.keys()];

test.each([
  ["one by one", (dictionary) => TEXTS.map((text) => dictionary.add(`<${text}>`, 1, text.length + 1))],
  ["as strings", (dictionary) => [...dictionary.addAll(TEXTS)]],
  ["as spans", (dictionary) => [...dictionary.addSpans(spansOf(TEXTS), 0.5)]],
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
  expect([...dictionary.addSpans({ ...spansOf(["c", "", "b"]), nulls }, 1)]).toEqual([2, 0, 1]);
  expect(dictionary.entries).toEqual(["a", "b", "c"]);
});

test("entries are looked up in another dictionary", () => {
  const [ours, theirs] = [new Dictionary(), new Dictionary()];
  ours.addSpans(spansOf(["Zürich", "Bern", "Chur"]), 1);
  theirs.addAll(["Chur", "Zürich"]);
  expect([...ours.codesIn(theirs)]).toEqual([1, -1, 0]);
});
