import { join } from "node:path";
import { build } from "vite";
import { serveFolder } from "../src/cli/serve.ts";

/** Builds the site, and serves it as a plain static host would, at the address given. */

const { port, pathname } = new URL(process.argv[2]);
const root = `node_modules/.cache/planground-site-${port}`;
await build({ logLevel: "warn", build: { outDir: join(root, pathname), emptyOutDir: true } });
await serveFolder(root, Number(port));
