import "fake-indexeddb/auto";
import { clear, createStore, get, set } from "idb-keyval";
import { beforeEach, expect, test } from "vitest";
import { DEFAULT_DATA } from "./scenario.ts";
import { findStoredFile, listStoredFiles, removeStoredFile, storeFile, withStoredFiles } from "./stored-files.ts";
import { versionOne } from "./testing/version-one.ts";

const store = createStore("planground", "files");
beforeEach(() => clear(store));

test("a file stored by version 1 keeps opening, until it is removed", async () => {
  await set("visits", versionOne.file, store);
  const found = await findStoredFile("visits");
  expect(found.options).toEqual({ dateOrder: "day-first" });
  expect(await found.bytes.text()).toBe("day\n01/02/2024\n");
  await removeStoredFile("visits");
  expect(await listStoredFiles()).toEqual({ files: [], problems: [] });
});

test("a file from a newer version is reported, and is not overwritten", async () => {
  await set("visits", { version: 2 }, store);
  expect((await listStoredFiles()).problems).toEqual([expect.stringContaining("newer version")]);
  await expect(storeFile(versionOne.file)).rejects.toThrow(/newer version/);
  expect(await get("visits", store)).toEqual({ version: 2 });
});

const described = { table: "pay", columns: [{ name: "amount", type: "INTEGER" }], rowCount: 3 };
const stored = [{ ...described, id: "key" }];
const filesFor = (sql, files) =>
  withStoredFiles({ sql, options: {}, data: { ...DEFAULT_DATA, files } }, stored).data.files;

test("text from elsewhere reads a stored file only if it describes that file exactly", () => {
  expect(filesFor("FROM pay", [described])).toEqual(stored);
  expect(filesFor('FROM "PAY"', [])).toEqual([]);
  expect(filesFor("FROM pay", [{ ...described, rowCount: 4 }])).toEqual([{ ...described, rowCount: 4 }]);
});

test("a file that the text does not name is there for the next edit", () => {
  expect(filesFor("FROM payments", [])).toEqual(stored);
});
