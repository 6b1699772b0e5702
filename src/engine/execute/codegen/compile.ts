import { scratchViews } from "../runtime/scratch.ts";
import type { Task } from "../runtime/task.ts";
import type { Code } from "./kernel.ts";

export interface CompiledKernel {
  /**
   * Takes the source rows [from, to) through a pipeline. A resumable kernel returns its task, and a kernel that stops
   * early returns the row from which to call it again.
   */
  readonly run: (args: readonly unknown[], state: Float64Array, from: number, to: number) => Task | number | undefined;
  calls: number;
}

const MOST_KEPT_KERNELS = 2_000;
const MOST_KEPT_PER_COLUMN = 64;

type Cache = Map<string, CompiledKernel>;

const general: Cache = new Map();
/** Kernels that have a table's arrays built in are kept only as long as the first of those arrays. */
const specialized = new WeakMap<object, Cache>();
const arrayNumbers = new WeakMap<object, number>();
let serial = 0;

function numberOf(array: object): number {
  const number = arrayNumbers.get(array) ?? serial++;
  arrayNumbers.set(array, number);
  return number;
}

/** Compiles a kernel, or finds it from an earlier query with V8's optimizations still on it. */
export function compileKernel(source: Code, fixed: readonly object[]): CompiledKernel {
  const [anchor] = fixed;
  const cache: Cache = anchor ? (specialized.get(anchor) ?? new Map()) : general;
  if (anchor) specialized.set(anchor, cache);
  const key = anchor ? `${fixed.map(numberOf)}${source}` : source;
  // V8 folds a closure's variables into its code only if no other closure has the same source.
  const compile = (): CompiledKernel["run"] =>
    new Function("fixed", "scratch", `${source}\n// ${serial++}`)(fixed, scratchViews());
  const kernel = cache.get(key) ?? { run: compile(), calls: 0 };
  cache.delete(key);
  cache.set(key, kernel);
  if (cache.size > (anchor ? MOST_KEPT_PER_COLUMN : MOST_KEPT_KERNELS))
    cache.delete(cache.keys().next().value as string);
  return kernel;
}
