import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** These scripts are plain JavaScript, because they run before anything is installed. */

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/** Tells whether the command succeeded. Windows needs a shell to find npm. */
export function succeeds(command, ...args) {
  return spawnSync(command, args, { stdio: "inherit", shell: process.platform === "win32" }).status === 0;
}

export function run(command, ...args) {
  if (!succeeds(command, ...args)) process.exit(1);
}

function modifiedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

export function installDependencies() {
  if (modifiedAt("node_modules/.package-lock.json") >= modifiedAt("package-lock.json")) return;
  run("npm", "install", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
}
