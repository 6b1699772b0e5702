import { installDependencies, run } from "./dependencies.mjs";

// `npm install --global` from a git URL hands its flag down to the install in the clone, which then has no build tools.
process.env.npm_config_global = "false";
delete process.env.npm_config_location;
installDependencies();
run("npm", "run", "build");
