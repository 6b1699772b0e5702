import { snakeCase } from "./kinds.ts";
import type { Draft, Source } from "./sources.ts";
import { Term, type TypeSolver } from "./type-solver.ts";

/** A column that the query reads, and where it might be. */
export interface Mention {
  readonly name: string;
  /** The sources of each enclosing FROM clause, innermost first. */
  readonly levels: readonly (readonly Source[])[];
  /** It stands in a subquery's condition, where it may well be a column of the outer query. */
  readonly mayBeOuter?: boolean;
  /** What it is when no table is known to have it, such as an alias. */
  readonly fallback?: Term;
}

interface Pending extends Mention {
  readonly key: string;
  readonly term: Term;
  /** The other side of an equality, which is probably in another table. */
  partner?: Pending;
  owner?: Draft;
}

/** Decides which table has each column, once the whole script has been read: clear cases first, then guesses. */
export class Attribution {
  readonly #mentions = new Map<Term, Pending>();
  /** Every name in the order of its first mention, which is the order of columns in all made-up tables. */
  readonly ranks = new Map<string, number>();
  /** The mentions that no table has or can be given. */
  readonly strays: Mention[] = [];

  constructor(private readonly solver: TypeSolver) {}

  mention(mention: Mention): Term {
    const term = new Term();
    const key = mention.name.toLowerCase();
    this.#mentions.set(term, { ...mention, key, term });
    if (!this.ranks.has(key)) this.ranks.set(key, this.ranks.size);
    return term;
  }

  noteEquality(left: Term, right: Term): void {
    const [a, b] = [this.#mentions.get(left), this.#mentions.get(right)];
    if (a && b) [a.partner, b.partner] = [b, a];
  }

  resolve(): void {
    const unclear = [...this.#mentions.values()].filter((mention) => !this.#settleIfClear(mention));
    const sightings = new Map<string, Draft[]>();
    for (const { key, levels } of unclear)
      sightings.set(key, [...(sightings.get(key) ?? []), ...draftsIn(levels[0], key)]);
    const confidence = new Map(
      unclear.map((mention) => [mention, bestAffinity(mention.name, draftsIn(mention.levels.flat(), mention.key))]),
    );
    unclear.sort((a, b) => (confidence.get(b) ?? 0) - (confidence.get(a) ?? 0));
    for (const mention of unclear) this.#guess(mention, sightings.get(mention.key) ?? []);
  }

  #settleIfClear(mention: Pending): boolean {
    const [innermost] = mention.levels;
    if (this.#link(mention, innermost)) return true;
    const drafts = draftsIn(innermost, mention.key);
    if (drafts.length !== 1 || mention.fallback || mention.mayBeOuter) return false;
    this.#give(mention, drafts[0]);
    return true;
  }

  #guess(mention: Pending, sightings: readonly Draft[]): void {
    const { name, key, levels, fallback } = mention;
    for (const [depth, sources] of levels.entries()) {
      if (this.#link(mention, sources)) return;
      if (fallback) {
        this.solver.same(mention.term, fallback);
        return;
      }
      const drafts = draftsIn(sources, key);
      const outer = mention.mayBeOuter ? draftsIn(levels.slice(depth + 1).flat(), key) : [];
      const belongsOutside = SHORT_PREFIX.test(key) && bestAffinity(name, outer) > bestAffinity(name, drafts);
      if (drafts.length === 0 || belongsOutside) continue;
      const score = (draft: Draft): number =>
        affinity(name, draft) +
        kinship(key, draft) +
        (2 * sightings.filter((each) => each === draft).length) / sightings.length -
        (mention.partner?.owner === draft ? 3 : 0);
      this.#give(
        mention,
        drafts.reduce((best, draft) => (score(draft) > score(best) ? draft : best)),
      );
      return;
    }
    this.strays.push(mention);
  }

  /** Ties the mention to a column that one of the sources is known to have. */
  #link(mention: Pending, sources: readonly Source[]): boolean {
    for (const source of sources) {
      const term = source.find(mention.key);
      if (!term) continue;
      this.solver.same(mention.term, term);
      if (mention.partner) mention.owner = source.drafts(mention.key).find((draft) => draft.find(mention.key) === term);
      return true;
    }
    return false;
  }

  #give(mention: Pending, draft: Draft): void {
    mention.owner = draft;
    this.solver.same(mention.term, draft.provide(mention.name));
  }
}

function draftsIn(sources: readonly Source[], key: string): Draft[] {
  return [...new Set(sources.flatMap((source) => source.drafts(key)))];
}

/** As in `l_orderkey` and `inv_item_sk`. */
const SHORT_PREFIX = /^([a-z]{1,3})_/;

/** Where a table's columns share a short prefix, one with another prefix is not likely to be among them. */
function kinship(key: string, draft: Draft): number {
  const prefix = SHORT_PREFIX.exec(key)?.[1];
  const prefixes = draft.columns().map(({ name }) => SHORT_PREFIX.exec(name.toLowerCase())?.[1]);
  if (!prefix || prefixes.length === 0 || prefixes.includes(undefined)) return 0;
  return prefixes.includes(prefix) ? 1 : -1;
}

function bestAffinity(column: string, drafts: readonly Draft[]): number {
  return drafts.reduce((best, draft) => Math.max(best, affinity(column, draft)), 0);
}

/** How much the column's name suggests the table's: `customer_name` in `customers`, `ss_quantity` in `store_sales`. */
function affinity(column: string, draft: Draft): number {
  const [prefix, ...rest] = snakeCase(column).split("_");
  const words = snakeCase(draft.name).split("_");
  const table = words.join("");
  if (rest.length === 0 || prefix === "") return 0;
  if (`${snakeCase(column)}_`.startsWith(`${words.join("_")}_`)) return 9;
  if (prefix.length > 3) return words.some((word) => word.startsWith(prefix)) ? 2.5 : 0;
  if (words.map((word) => word[0]).join("") === prefix) return 5 + prefix.length + 1 / table.length;
  const abbreviates = /^\w+$/.test(prefix) && new RegExp(`^${[...prefix].join(".*")}`).test(table);
  return abbreviates ? 2 + prefix.length + (table.startsWith(prefix) ? 1 : 0) + 1 / table.length : 0;
}
