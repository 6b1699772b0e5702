import type { Query } from "../../logical/node.ts";
import type { Settings } from "../../types/option.ts";
import { applyVerdicts, expandedSize } from "./apply.ts";
import { policyOptions } from "./policy-list.ts";
import type { Verdicts } from "./verdicts.ts";
import { Work } from "./work.ts";

/** Runs every later rule. A rule that `settings` does not mention has its default. */
export type OptimizeAlternative = (query: Query, settings: Settings) => Query;

/** Plan nodes that may be optimized for the sake of comparing. A fixed number keeps planning linear and repeatable. */
const COMPARISON_BUDGET = 2_500;

/** The plans that different decisions would give. Each is built and optimized at most once. */
export class Alternatives {
  readonly #applied = new Map<string, Query>();
  readonly #optimized = new Map<string, Work>();
  #budget = COMPARISON_BUDGET;

  constructor(
    private readonly query: Query,
    private readonly settings: Settings,
    private readonly optimize: OptimizeAlternative,
  ) {}

  applied(verdicts: Verdicts): Query {
    const key = verdicts.signature();
    const query = this.#applied.get(key) ?? applyVerdicts(this.query, verdicts);
    this.#applied.set(key, query);
    return query;
  }

  optimized(verdicts: Verdicts, switches: "user" | "default"): Work | undefined {
    const key = `${switches} ${verdicts.signature()}`;
    const known = this.#optimized.get(key);
    const size = expandedSize(verdicts);
    if (known || size > Math.min(this.#budget, COMPARISON_BUDGET / 2)) return known;
    this.#budget -= size;
    const { plan } = this.optimize(
      this.applied(verdicts),
      switches === "user" ? this.settings : this.#policySettings(),
    );
    const work = new Work(plan);
    this.#optimized.set(key, work);
    return work;
  }

  #policySettings(): Settings {
    return Object.fromEntries(policyOptions.map(({ name }) => [name, this.settings[name]]));
  }
}
