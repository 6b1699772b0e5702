#!/usr/bin/env node
import { runCommand } from "./command.ts";

// A reader such as `head` may stop early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

process.exitCode = await runCommand(process.argv.slice(2), {
  write: (text) => process.stdout.write(text),
  warn: (text) => process.stderr.write(text),
  readInput: async () => (await import("node:stream/consumers")).buffer(process.stdin),
});
