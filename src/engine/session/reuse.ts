/** Work that depends on a script's text and not on the optimizer's options, so that a toggle need not do it again. */

import type { Catalog } from "../catalog/catalog.ts";
import type { Settings } from "../common/option.ts";
import type { Clock } from "../execute/clock.ts";
import { type Inference, inferTables } from "../infer/index.ts";
import type { Source } from "../sql/source.ts";
import { MICROS_PER_DAY } from "../types/calendar.ts";
import type { Reading } from "./dialect.ts";
import { dryRunner } from "./dry-run.ts";
import { sessionOptions } from "./option-list.ts";

/** Runs that are given one memo must be of one written text. They share its syntax trees and made-up tables. */
export class ScriptMemo {
  #source?: Source;

  /** The object that stood for the same text before, under which the work is kept. */
  recall(source: Source): Source {
    if (this.#source?.text !== source.text) this.#source = source;
    return this.#source;
  }
}

const inferences = new WeakMap<Reading["statements"], { catalog: Catalog; key: string; inference: Inference }>();

export async function inferenceFor(
  { statements }: Reading,
  catalog: Catalog,
  settings: Settings,
  clock: Clock,
): Promise<Inference> {
  const today = Math.floor((Date.now() * 1000) / MICROS_PER_DAY) * MICROS_PER_DAY;
  const key = JSON.stringify([today, ...sessionOptions.map(({ name }) => settings[name])]);
  const known = inferences.get(statements);
  if (known?.catalog === catalog && known.key === key) return known.inference;
  const syntax = statements.map((statement) => statement.syntax);
  const inference = await inferTables(syntax, { catalog, settings, now: today, warn() {} }, dryRunner(clock), clock);
  inferences.set(statements, { catalog, key, inference });
  return inference;
}
