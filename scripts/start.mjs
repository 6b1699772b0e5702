import { installDependencies } from "./dependencies.mjs";

installDependencies();
const { build, preview } = await import("vite");
await build({ logLevel: "warn" });
const port = /--port[= ](\d+)/.exec(process.argv.join(" "))?.[1] ?? process.env.PORT;
const server = await preview({ preview: { host: "127.0.0.1", port: Number(port ?? 4173) } });
server.printUrls();
