import { expect, test } from "vitest";
import { Catalog } from "../engine/catalog/catalog.ts";
import { runScript } from "../engine/session/script.ts";
import { resultCsv } from "./csv.ts";

async function csv(sql) {
  return (await resultCsv((await runScript(Catalog.empty, sql)).rows)).text();
}

test("cells and headers that a spreadsheet would evaluate become text, and numbers stay numbers", async () => {
  expect(await csv(`SELECT '=1+1' AS "@a", ' +cmd' AS b, '-2+3' AS c, -1.5 AS d, -1e300 AS e, e'=a\\nb' AS f`)).toBe(
    `"'@a",b,c,d,e,f\r\n"'=1+1","' +cmd","'-2+3",-1.5,-1e+300,"'=a\nb"\r\n`,
  );
});

test("NULL and empty text differ, and quotes and commas are kept", async () => {
  expect(await csv(`SELECT NULL AS a, '' AS b, 'x,"y"' AS c`)).toBe('a,b,c\r\n,"","x,""y"""\r\n');
});

test("a long result has every row once", async () => {
  const lines = (await csv("SELECT range AS n FROM range(4001)")).split("\r\n");
  expect(lines).toEqual(["n", ...Array.from({ length: 4001 }, (_, n) => String(n)), ""]);
});
