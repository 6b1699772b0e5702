import { expect, test } from "./page.ts";

const AWKWARD = "</script><img src=x onerror=alert(1)> ![i](x.png) \\ `a` $(zap)";

test("awkward names and literals stay text in the results, the plans and the editor's hovers", async ({
  app,
  page,
}) => {
  await app.open(
    `WITH "${AWKWARD}" AS (SELECT '${AWKWARD}' AS __proto__ FROM categories WHERE id = 1) FROM "${AWKWARD}"`,
  );
  await app.expectCells(AWKWARD);
  await expect(app.results.getByRole("columnheader").last()).toContainText("__proto__");
  await expect(app.ctes).toContainText(AWKWARD);
  // A hover opens only when the pointer moves, and the editor may still be settling.
  await expect(async () => {
    await page.mouse.move(0, 0);
    await app.editor.locator(".sql-cte").first().hover();
    await expect(page.locator(".monaco-hover:visible")).toContainText("inlined", { timeout: 5000 });
  }).toPass({ timeout: 40_000 });
  await app.pickFile(`${AWKWARD}.parquet`, "nonsense");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("onerror");
  await expect(page.locator("img")).toHaveCount(1);
});

test("the page's policy forbids inline scripts, eval and other origins, and the page itself keeps to it", async ({
  app,
  page,
}) => {
  await page.addInitScript(() => {
    window.violations = [];
    addEventListener("securitypolicyviolation", (event) => window.violations.push(event.blockedURI));
  });
  await app.open();
  await app.monaco();
  expect(await page.evaluate(() => window.violations)).toEqual([]);

  await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" }));
    setTimeout("window.ran = true");
    // Our own server under another name is another origin.
    fetch(location.href.replace("127.0.0.1", "localhost")).catch(() => {});
  });
  await expect
    .poll(() => page.evaluate(() => window.violations.toSorted()))
    .toEqual(["eval", expect.stringContaining("localhost"), "inline"]);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
});

test.describe("with DuckDB", () => {
  test.use({ duckDb: true });

  test("a link cannot make DuckDB fetch a file", async ({ app, context, baseURL }) => {
    const requested = [];
    context.on("request", (request) => requested.push(request.url()));
    await app.open(`SELECT * FROM read_text('${baseURL}bait.csv')`, { tab: "duckdb" });
    await expect(app.region("DuckDB's plan")).toContainText(/disabled by configuration/);
    expect(requested.filter((url) => /\.wasm$|\/bait/.test(url))).toEqual([expect.stringMatching(/\.wasm$/)]);
  });
});
