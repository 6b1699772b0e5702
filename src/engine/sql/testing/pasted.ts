import { readdirSync, readFileSync } from "node:fs";

const FOLDER = new URL("./pasted/", import.meta.url);

/** Long scripts in other dialects, written for these tests, as [file name, text]. */
export const pastedScripts = readdirSync(FOLDER).map((name) => [name, readFileSync(new URL(name, FOLDER), "utf8")]);
