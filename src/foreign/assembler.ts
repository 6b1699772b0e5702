import * as v from "valibot";
import type { PipelineProfile, PlanView, Profile } from "../engine/explain/views.ts";
import { SqlError } from "../engine/types/errors.ts";

export interface ForeignCte {
  readonly index: number;
  readonly name: string;
  /** False for a recursion that is not also stored. */
  readonly materialized: boolean;
  readers: number;
}

/** Another engine's plan, in the form that ours are drawn from. */
export interface ForeignPlan {
  readonly engine: "PostgreSQL" | "DuckDB";
  readonly plan: PlanView;
  /** Present when the plan was run. */
  readonly profile?: Profile;
  readonly ctes: readonly ForeignCte[];
  readonly totalMs?: number;
}

/** Chooses a CTE's index, and so its colour, from its name. */
export type CteNumbering = (name: string) => number | undefined;

type NodeFields = Pick<PlanView, "operator" | "detail"> & Partial<Omit<PlanView, "id" | "children">>;

interface Measured {
  readonly rows?: number;
  /** The node's own time, without its inputs'. */
  readonly ms?: number;
}

export const quantity = v.pipe(v.number(), v.finite(), v.minValue(0));

export function refusal(message: string): SqlError {
  return new SqlError("invalid_input", message);
}

/** Checks one node, and names the field at fault. */
export function checked<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
  engine: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input);
  if (result.success) return result.output;
  const field = v.getDotPath(result.issues[0]);
  throw refusal(
    `This is not a whole ${engine} plan: ${field ? `a node has no valid "${field}"` : "a node is not an object"}`,
  );
}

/** Any JSON value as text for the inspector. What is nested deeper than engines nest it is left out. */
export function valueText(value: unknown, separator = "\n", depth = 0): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  if (depth > 3) return "…";
  const inner = (item: unknown): string => valueText(item, ", ", depth + 1);
  const lines = Array.isArray(value)
    ? value.map(inner)
    : Object.entries(value).map(([key, item]) => `${key}: ${inner(item)}`);
  return lines.join(separator);
}

/** Gives out ids, and collects the measurements and CTEs that belong to them. */
export class Assembler {
  readonly #rows: Record<number, number> = {};
  readonly #timings: PipelineProfile[] = [];
  readonly #ctes: ForeignCte[] = [];
  readonly #numbering?: CteNumbering;
  #count = 0;

  constructor(numbering?: CteNumbering) {
    this.#numbering = numbering;
  }

  node(fields: NodeFields, children: readonly PlanView[], { rows, ms }: Measured = {}): PlanView {
    const id = this.#count++;
    if (rows !== undefined) this.#rows[id] = rows;
    if (ms !== undefined) this.#timings.push({ nodes: [id], startMs: 0, ms });
    return { id, estimatedRows: Number.NaN, copies: [], spans: [], columns: [], properties: [], ...fields, children };
  }

  define(name: string, materialized: boolean): ForeignCte {
    const cte = { name, index: this.#numbering?.(name) ?? this.#ctes.length, materialized, readers: 0 };
    this.#ctes.push(cte);
    return cte;
  }

  /** The fields that tie a node to a CTE. */
  roleIn(cte: ForeignCte, cteRole: PlanView["cteRole"]): Partial<PlanView> {
    if (cteRole === "reader") cte.readers++;
    return { cte: cte.name, cteIndex: cte.index, cteId: this.#ctes.indexOf(cte), cteRole };
  }

  producer(cte: ForeignCte, body: PlanView, ms?: number): PlanView {
    const fields = { operator: "CTE producer", detail: cte.name, estimatedRows: body.estimatedRows };
    return this.node({ ...fields, ...this.roleIn(cte, "producer") }, [body], { rows: this.#rows[body.id], ms });
  }

  sequence(producers: readonly PlanView[], rest: PlanView): PlanView {
    if (producers.length === 0) return rest;
    const fields = {
      operator: "Sequence",
      detail: "",
      estimatedRows: rest.estimatedRows,
      cteRole: "sequence",
    } as const;
    return this.node(fields, [...producers, rest], { rows: this.#rows[rest.id] });
  }

  finish(engine: ForeignPlan["engine"], plan: PlanView, totalMs?: number): ForeignPlan {
    const wasRun = Object.keys(this.#rows).length > 0;
    const profile = wasRun ? { rows: this.#rows, pipelines: this.#timings, producers: [] } : undefined;
    return { engine, plan, profile, ctes: this.#ctes, totalMs };
  }
}
