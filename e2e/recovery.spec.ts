import { expect, test } from "./page.ts";

const ENDLESS = "SELECT count(*) FROM orders a, orders b, orders c, orders d WHERE a.id + b.id + c.id + d.id < 0";

test("a query that would never end shows progress and can be cancelled, and the tables stay", async ({ app }) => {
  await app.open("SELECT 1");
  await app.setSql(ENDLESS);
  await app.button("Run").click();
  await expect(app.results).toContainText("Running for");
  await expect(app.physical).toContainText("orders");
  await app.button("Cancel").click();
  await expect(app.results).toContainText("Cancelled");
  await app.run("SELECT count(*) FROM orders");
  await app.expectCells("5000");
});

test("a script whose first statement keeps its plan from coming can be cancelled too", async ({ app }) => {
  await app.open("SELECT 1");
  await app.setSql(`CREATE TABLE t AS ${ENDLESS}; FROM t`);
  await app.button("Cancel").click();
  await expect(app.button("Cancel")).toBeHidden();
});

test("a check that takes too long can be skipped", async ({ app, context }) => {
  await context.route(/\.wasm$/, () => {});
  await app.open("SELECT 1");
  await app.button("Skip").click();
  await expect(app.verdict).toHaveText(/^Not checked/);
  await app.expectCells("1");
});

test("a newer run replaces one that is still under way", async ({ app }) => {
  await app.open("SELECT 1");
  await app.setSql(ENDLESS);
  await app.button("Run").click();
  await expect(app.results).toContainText("Running for");
  await app.run("SELECT 'newer'");
  await app.expectCells("newer");
  await expect(app.button("Cancel")).toBeHidden();
});

test("a worker that is stuck is replaced when the user cancels", async ({ app, page }) => {
  await app.open("SELECT count(*) FROM orders");
  await expect(app.verdict).toHaveText(/^Not checked/);
  await page.workers()[0].evaluate(() => {
    addEventListener("message", () => {
      for (;;);
    });
  });
  await app.button("Run").click();
  await app.button("Cancel").click();
  await expect(app.results).toContainText("Cancelled");
  await app.run();
  await app.expectCells("5000");
});

test("after its worker dies the page goes on, with text, options and files intact", async ({ app, page }) => {
  await app.open("SELECT sum(n) FROM numbers", { options: { cte_policy: "postgres" } });
  await app.importFile("numbers.csv", "n\n20\n22\n");
  await app.expectCells("42");
  const [engine] = page.workers();
  await Promise.all([engine.waitForEvent("close"), engine.evaluate(() => void setTimeout(close))]);
  await expect(async () => {
    await app.run();
    await expect(app.results.getByRole("cell")).toHaveText("42", { timeout: 5000 });
  }).toPass();
  await expect(app.policy).toHaveValue("postgres");
});

test("without Monaco the plain editor still plans and runs", async ({ app, page }) => {
  await page.route(/monaco-editor.*\.js/, (route) => route.abort());
  await app.open();
  await app.editor.getByRole("textbox").fill("SELECT count(*) FROM products");
  await expect(app.logical).toContainText("products");
  await app.run();
  await app.expectCells("36");
});
