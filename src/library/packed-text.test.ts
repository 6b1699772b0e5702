import { expect, test } from "vitest";
import { Database } from "./index.ts";

/** Each text ends as the next begins, and only some blocks are ASCII. */
const urls = Array.from({ length: 40_000 }, (_, i) => {
  const middle = i % 5000 === 1 ? "İ😀" : i % 7 === 0 ? "BloG" : "";
  return i % 97 > 0 ? `og/${i}${middle}/bl` : "";
});

test("functions of packed text give what they give of any other", async () => {
  const database = new Database();
  const csv = `i,url,repeated\n${urls.map((url, i) => `${i},${url},${urls[i - (i % 2)]}`).join("\n")}`;
  await database.importFile("pages", new TextEncoder().encode(csv), "pages.csv");
  const calls = `t LIKE '%blog%'; t ILIKE '%BLOG%'; t ILIKE '%1i😀%'; t LIKE '%/1_7%bl'; contains(t, 'og/'); length(t);
    strlen(t); right(t, 4); substr(t, 8, 2); left(lower(t), 6) > 'og/1i'; upper(t) LIKE '%BLOG%';
    md5(t) > '8'; right(upper(t), 5) > 'A'`.split(";");
  for (const column of ["url", "repeated"]) {
    const totals = async (text) => {
      const all = calls.map(
        (call) =>
          `sum(i * strlen((${call.replace(/\bt\b/, text)})::VARCHAR) + ascii((${call.replace(/\bt\b/, text)})::VARCHAR))`,
      );
      return (await database.run(`SELECT ${all} FROM pages`)).rows();
    };
    expect(await totals(column)).toEqual(await totals(`(${column} || repeat('x', -i))`));
  }
});
