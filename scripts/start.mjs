import { installDependencies, run } from "./dependencies.mjs";

installDependencies();
run("npm", "run", "--silent", "build:site", "--", "--logLevel", "warn");
// In this process, so that whatever stops it stops the server. The command reads --port itself.
await import("tsx");
await import("../src/cli/main.ts");
