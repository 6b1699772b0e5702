import { MAX_PASTED_PLAN_LENGTH, overLimit } from "../engine/types/limits.ts";
import { Assembler, type CteNumbering, type ForeignPlan, refusal } from "./assembler.ts";
import { readDuckDbPlan } from "./duckdb.ts";
import { readPostgresPlan } from "./postgres.ts";

export type { ForeignPlan } from "./assembler.ts";

const ADVICE = "Paste the whole output of EXPLAIN (FORMAT JSON) from PostgreSQL or DuckDB.";

/** Reads the output of EXPLAIN (FORMAT JSON), with or without ANALYZE. Fails only with a SqlError. */
export function readForeignPlan(text: string, numbering?: CteNumbering): ForeignPlan {
  if (text.length > MAX_PASTED_PLAN_LENGTH) throw overLimit("The length of the plan", MAX_PASTED_PLAN_LENGTH);
  const document = unwrap(parseJson(text));
  if (has(document, "Plan")) return readPostgresPlan(document, new Assembler(numbering));
  if (has(document, "children")) return readDuckDbPlan(document, new Assembler(numbering));
  throw refusal(`This JSON is not a plan. ${ADVICE}`);
}

/** Passes over what psql prints around the JSON: a heading, a "+" at the end of each line, and a row count. */
function parseJson(text: string): unknown {
  const start = text.search(/^[ \t\uFEFF]*[[{]/m);
  if (start < 0) throw refusal(`This is not JSON. ${ADVICE}`);
  const end = Math.max(text.lastIndexOf("]"), text.lastIndexOf("}")) + 1;
  try {
    return JSON.parse(
      text
        .slice(start, end)
        .trim()
        .replace(/\+\r?\n/g, "\n"),
    );
  } catch (error) {
    throw refusal(`This JSON is damaged or cut short (${(error as Error).message}). ${ADVICE}`);
  }
}

function has<Key extends string>(value: unknown, key: Key): value is Record<Key, unknown> {
  return typeof value === "object" && value !== null && key in value;
}

/** Both engines put the plan in a list, and a client may put that in a row. */
function unwrap(json: unknown): unknown {
  const first = (value: unknown): unknown => (Array.isArray(value) ? value[0] : value);
  const inner = first(json);
  return has(inner, "QUERY PLAN") ? first(inner["QUERY PLAN"]) : inner;
}
