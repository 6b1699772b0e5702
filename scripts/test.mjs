import { installDependencies, run } from "./dependencies.mjs";

installDependencies();
(await import("./browser.mjs")).installBrowser();
run("npm", "run", "test:unit");
run("npm", "run", "test:e2e");
