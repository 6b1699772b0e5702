import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";
import { succeeds } from "./dependencies.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome.exe"];

/** The browser that CHROMIUM_PATH names, or else one on PATH, or else Playwright's own. */
export function findBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM_PATH || [...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

function installSystemPackage() {
  const aptGet = process.getuid?.() === 0 ? ["apt-get"] : ["sudo", "apt-get"];
  return (
    succeeds(...aptGet, "update") && succeeds(...aptGet, "install", "--yes", "--no-install-recommends", "chromium")
  );
}

export function installBrowser() {
  if (findBrowser()) return;
  if (!succeeds("npx", "playwright", "install", "chromium", "--no-shell")) installSystemPackage();
  if (findBrowser()) return;
  console.error("No Chromium was found or could be installed. Put one on PATH, or name it in CHROMIUM_PATH.");
  process.exit(1);
}
