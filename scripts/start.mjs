import { installDependencies, run } from "./dependencies.mjs";

installDependencies();
run("npm", "run", "--silent", "build:site", "--", "--logLevel", "warn");
run("node", "--import", "tsx", "src/cli/main.ts", ...process.argv.slice(2));
