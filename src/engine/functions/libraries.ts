/** Libraries that few queries need are fetched only for scripts that may call them, to keep a first visit light. */

interface Library<Module> {
  loadFor(script: string): Promise<void>;
  get(): Module;
}

function onDemand<Module>(mention: RegExp, load: () => Promise<Module>): Library<Module> {
  let module: Module | undefined;
  return {
    async loadFor(script) {
      if (!module && mention.test(script)) module = await load();
    },
    get() {
      if (!module) throw new Error("Await loadLibrariesFor before running a script");
      return module;
    },
  };
}

export const re2 = onDemand(/regexp|rlike|similar|~/i, async () => (await import("re2js")).RE2JS);

export const digests = onDemand(
  /md5|sha1|sha2|hash|surrogate_key/i,
  async () => (await import("./text/digests.ts")).digesters,
);

export async function loadLibrariesFor(script: string): Promise<void> {
  await Promise.all([re2.loadFor(script), digests.loadFor(script)]);
}
