import type { Example } from "../../examples/index.ts";
import { DEFAULT_DATA, definedOptions, type Scenario } from "../../share/scenario.ts";

export function exampleScenario({ sql, options, dataset }: Example): Scenario {
  return { sql, options: definedOptions(options), data: { ...DEFAULT_DATA, dataset } };
}
