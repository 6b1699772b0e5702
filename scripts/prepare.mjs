import { installDependencies, run } from "./dependencies.mjs";

// `npm install --global` from a git URL hands its flag down to the install in the clone, which then has no build tools.
if (process.env.npm_config_global === "true") {
  process.env.npm_config_global = "false";
  installDependencies();
}
run("npm", "run", "build");
