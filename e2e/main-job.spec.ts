import { App, expect, test } from "./page.ts";

const TOP_SUPPLIER = `WITH revenue AS (
  SELECT l_suppkey AS supplier, sum(l_extendedprice * (1 - l_discount)) AS total
  FROM lineitem
  WHERE l_shipdate >= DATE '1996-01-01' AND l_shipdate < DATE '1996-01-01' + INTERVAL 3 MONTH
  GROUP BY l_suppkey
)
SELECT s_suppkey, s_name, s_address, s_phone, total
FROM supplier JOIN revenue ON s_suppkey = supplier
WHERE total = (SELECT max(total) FROM revenue)
ORDER BY s_suppkey`;

test.describe("with DuckDB", () => {
  test.use({ duckDb: true });

  test("a new user pastes TPC-H Q15, inlines its CTE, sees both results confirmed, and shares that", async ({
    app,
    browser,
    page,
  }) => {
    await app.open();
    await app.setSql(TOP_SUPPLIER);
    await expect(page.getByText(/Data is now TPC-H shape/)).toBeVisible();
    await app.run();
    await expect(app.verdict).toHaveText(/^Matches DuckDB: 1 row/);
    for (const plan of [app.logical, app.physical]) await expect(plan).toContainText(/revenue.*computed once/);
    const rows = await app.results.getByRole("cell").allTextContents();
    expect(rows).toHaveLength(5);

    await app.policy.selectOption("inline");
    for (const plan of [app.logical, app.physical]) await expect(plan).toContainText(/copy . of 2/);
    await expect(app.verdict).toHaveText(/^Matches/);
    await app.button("Share").click();
    await expect(page.getByText("Link copied")).toBeVisible();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(page.url());

    const profile = await browser.newContext();
    await profile.route(/\.wasm$/, (route) => route.abort());
    const receiver = new App(await profile.newPage());
    await receiver.page.goto(page.url());
    await receiver.expectCells(...rows);
    await expect(receiver.policy).toHaveValue("inline");
    await expect(receiver.physical).toContainText(/copy . of 2/);
    await profile.close();
  });

  test("DuckDB is tried again after it failed to load, and then gives each kind of verdict", async ({
    app,
    page,
    context,
  }) => {
    await context.route(/\.wasm$/, (route) => route.abort(), { times: 1 });
    await app.open("SELECT `id` FROM categories WHERE id = 1");
    await expect(app.verdict).toHaveText(/^Not checked/);
    await app.expectCells("1");
    await app.run();
    await expect(app.verdict).toHaveText(/^Matches/);
    await app.button("Details").click();
    await expect(app.region("SQL sent to DuckDB")).toContainText('SELECT "id"');
    await page.keyboard.press("Escape");

    await app.setSql("SELECT random() AS r");
    await expect(app.verdict).toHaveText("Edited since the last run");
    await app.run();
    await expect(app.verdict).toHaveText(/^Not comparable/);

    // DuckDB 1.4.3 wrongly gives this row twice.
    await app.run("WITH RECURSIVE c AS (SELECT 7 UNION SELECT 7) FROM c");
    await expect(app.verdict).toHaveText(/^Differs/);
    await app.button("Details").click();
    await expect(app.region("DuckDB's differing rows").getByRole("cell")).toHaveText(["7"]);
  });
});

test("a first visit shows a running example whose one switch changes the plan", async ({ app }) => {
  await app.open();
  await expect(app.results.getByRole("cell").first()).toBeVisible();
  await expect(app.ctes).toContainText("materialized");
  await app.button(/^Try it/).click();
  await expect(app.physical).toContainText("copy 2 of 2");
  await app.button("Switch back").click();
  await expect(app.physical).not.toContainText("copy 2 of 2");

  await app.choose("Examples", "When materializing hurts");
  await expect(app.page.getByRole("complementary", { name: "Lesson" })).toContainText("When materializing hurts");
  await expect(app.policy).toHaveValue("inline");
});

test("an option replans at once, goes into the link, and can be reset", async ({ app, page }) => {
  await app.open("SELECT 20 + 22 AS answer, id FROM categories");
  await expect(app.logical).not.toContainText("20 + 22");
  await app.button("Options").click();
  const folding = page.getByRole("switch", { name: "constant_folding" });
  await folding.uncheck();
  await expect(app.logical).toContainText("20 + 22");
  await app.settled();
  await page.reload();
  await app.button(/^Options/).click();
  await expect(folding).not.toBeChecked();
  await app.button("Reset all").click();
  await expect(folding).toBeChecked();

  await page.keyboard.press("Escape");
  await app.policy.selectOption("presto");
  await app.button("Options").click();
  await expect(page.getByRole("combobox", { name: "cte_materialization_strategy" })).toHaveValue("NONE");
});

test("a script gives the same outcome each time it is run", async ({ app }) => {
  await app.open(
    "CREATE TABLE t AS FROM categories; DELETE FROM categories; INSERT INTO t FROM t; SELECT count(*) FROM t",
  );
  await app.expectCells("24");
  await app.run();
  await app.expectCells("24");
});

test("a million rows scroll to the end, a few at a time", async ({ app }) => {
  await app.open("SELECT range AS n, 'row ' || range AS label FROM range(1000000)");
  await expect(app.results).toContainText("1,000,000 rows");
  await app.results.locator(".grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await expect(app.results.getByRole("cell", { name: "row 999999" })).toBeInViewport();
  expect(await app.results.getByRole("row").count()).toBeLessThan(60);
});
