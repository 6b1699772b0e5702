import { existsSync, readdirSync, readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium, type Page } from "@playwright/test";
import { greatest, median } from "d3-array";
import { serveFolder } from "../src/cli/serve.ts";
import { encodeLink } from "../src/share/link.ts";
import { type DataChoice, DEFAULT_DATA } from "../src/share/scenario.ts";
import { findBrowser } from "./browser.mjs";

/** Times what a user feels, on the site in dist/site. The argument is the folder that holds tpch/, tpcds/ and dbt/. */

const [shared = "../shared", site = "dist/site"] = process.argv.slice(2);
const REPEATS = 6;

interface Probe {
  /** Resolves, with the time, after the next plans from the worker have been painted. */
  drawn(): Promise<number>;
  readonly longTasks: number[];
}

declare const probe: Probe;

/** Text, because tsx adds helpers to functions that the page does not have. */
const INSTALL_PROBE = `
  let waiting = [];
  const listen = EventTarget.prototype.addEventListener;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    if (type === "message") listen.call(this, type, ({ data }) => {
      if (!data?.value?.physical && !data?.progress?.plans) return;
      const due = waiting.splice(0);
      requestAnimationFrame(() => setTimeout(() => due.forEach((resolve) => resolve(performance.now()))));
    });
    return listen.call(this, type, ...rest);
  };
  self.probe = { drawn: () => new Promise((resolve) => waiting.push(resolve)), longTasks: [] };
  self.firstDrawn = probe.drawn();
  new PerformanceObserver((list) => probe.longTasks.push(...list.getEntries().map((task) => task.duration)))
    .observe({ type: "longtask" });`;

const server = await serveFolder(site, 0);
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
const browser = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-gpu"] });

async function newPage(): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(INSTALL_PROBE);
  return page;
}

function checked(page: Page): Promise<void> {
  return page
    .getByRole("status", { name: "DuckDB check" })
    .getByText(/^(Matches|Differs|Not )/)
    .first()
    .waitFor();
}

async function open(page: Page, sql: string, dataset: DataChoice["dataset"]): Promise<void> {
  await page.goto(origin + (await encodeLink({ scenario: { sql, options: {}, data: { ...DEFAULT_DATA, dataset } } })));
  await page.locator(".view-line").first().waitFor();
  await checked(page);
}

async function firstVisit(): Promise<void> {
  const page = await newPage();
  await page.goto(origin);
  const drawnAt = await page.evaluate<number>("firstDrawn");
  const drawn = drawnAt + (await page.evaluate(() => performance.timeOrigin));
  await checked(page);
  const verdictAt = await page.evaluate(() => performance.now());
  const requestedBefore = (time: number): string[] =>
    performance
      .getEntriesByType("resource")
      .flatMap(({ name, startTime }) => (performance.timeOrigin + startTime < time ? name : []));
  const urls = [
    ...(await page.evaluate(requestedBefore, drawn)),
    ...(await page.workers()[0].evaluate(requestedBefore, drawn)),
  ];
  const files = new Set(["index.html", ...urls.map((url) => url.slice(origin.length))]);
  const bytes = [...files].reduce((sum, file) => sum + gzipSync(readFileSync(join(site, file))).length, 0);
  console.log(
    `First visit: plans after ${drawnAt.toFixed(0)} ms and ${(bytes / 1000).toFixed(0)} kB gzipped, in ${files.size} files;`,
  );
  console.log(`  DuckDB's first verdict after ${verdictAt.toFixed(0)} ms`);
  await page.close();
}

/** The median time from the event that `act` causes to both trees painted. */
async function latency(page: Page, event: string, act: (turn: number) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let turn = 0; turn < REPEATS; turn++) {
    await page.evaluate(`void (self.timed = new Promise((resolve) => addEventListener("${event}",
      ({ timeStamp }) => probe.drawn().then((time) => resolve(time - timeStamp)), { capture: true, once: true })))`);
    await act(turn);
    times.push(await page.evaluate<number>("timed"));
    // Only now, since the search for the verdict keeps the page's own thread busy.
    if (event === "change") await checked(page);
    await page.waitForTimeout(100);
  }
  return median(times) ?? Number.NaN;
}

async function latencies(page: Page): Promise<{ toggle: number; keystroke: number }> {
  const policy = page.getByRole("combobox", { name: "CTE policy" });
  const toggle = await latency(page, "change", (turn) => policy.selectOption(turn % 2 ? "cost" : "inline"));
  await page.getByRole("textbox", { name: "SQL", exact: true }).press("ControlOrMeta+End");
  return { toggle, keystroke: await latency(page, "keydown", () => page.keyboard.press("Space")) };
}

function queries(set: string): string[] {
  const folder = join(shared, set, "queries");
  return readdirSync(folder)
    .sort()
    .map((file) => readFileSync(join(folder, file), "utf8"));
}

async function redrawing(): Promise<void> {
  const page = await newPage();
  const all = [];
  for (const sql of queries("tpch")) {
    await open(page, sql, { name: "tpch", scale: 0.01 });
    all.push(await latencies(page));
  }
  for (const kind of ["toggle", "keystroke"] as const) {
    const times = all.map((query) => query[kind]);
    console.log(
      `TPC-H, ${kind} to both trees: median ${median(times)?.toFixed(0)} ms, slowest query ${Math.max(...times).toFixed(0)} ms`,
    );
  }

  await open(page, "SELECT 1", { name: "none" });
  for (const file of readdirSync(join(shared, "tpcds/data"))) {
    await page.locator("input[type=file]").setInputFiles(join(shared, "tpcds/data", file));
    await page.getByRole("button", { name: "Import", exact: true }).click();
    await page.getByRole("dialog").waitFor({ state: "hidden" });
  }
  await page.getByRole("textbox", { name: "SQL", exact: true }).press("ControlOrMeta+a");
  await page.keyboard.insertText(queries("tpcds")[63]);
  const { toggle, keystroke } = await latencies(page);
  console.log(`TPC-DS Q64: toggle ${toggle.toFixed(0)} ms, keystroke ${keystroke.toFixed(0)} ms`);
  await page.close();
}

/** The longest model of a real dbt project, on made-up tables. */
async function largestModel(): Promise<void> {
  const { nodes } = JSON.parse(readFileSync(join(shared, "dbt/stripe/manifest.json"), "utf8"));
  const models = Object.values<{ compiled_code?: string }>(nodes).map((node) => node.compiled_code ?? "");
  const page = await newPage();
  await open(page, greatest(models, (sql) => sql.length) ?? "", { name: "made up" });
  const { toggle, keystroke } = await latencies(page);
  console.log(`The largest Stripe model: toggle ${toggle.toFixed(0)} ms, keystroke ${keystroke.toFixed(0)} ms`);
  await page.close();
}

async function longTasks(): Promise<void> {
  const page = await newPage();
  await open(page, "SELECT range AS n, 'row ' || range AS label, range / 7 AS part FROM range(1000000)", {
    name: "none",
  });
  await page.evaluate(() => probe.longTasks.splice(0));
  await page.keyboard.press("ControlOrMeta+Enter");
  await checked(page);
  await page.locator(".grid").hover();
  for (let turn = 0; turn < 100; turn++) await page.mouse.wheel(0, turn % 2 ? 120 : 100_000);
  const tasks = await page.evaluate(() => probe.longTasks);
  console.log(`Running and scrolling a million rows: ${tasks.length} tasks over 50 ms`, ...tasks);
  await page.close();
}

try {
  await firstVisit();
  await longTasks();
  if (existsSync(shared)) {
    await redrawing();
    await largestModel();
  } else {
    console.log(`Skipped the redrawing of plans: its queries are kept in ${shared}, which is not there.`);
  }
} finally {
  await browser.close();
  server.close();
}
