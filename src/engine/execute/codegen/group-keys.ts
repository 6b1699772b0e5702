import { storedBounds } from "../../catalog/column.ts";
import { INTEGER } from "../../types/sql-type.ts";
import { numberKeys } from "../runtime/join-index.ts";
import { asCodes } from "../runtime/key-codes.ts";
import { keyDomain } from "../runtime/key-domain.ts";
import type { Account } from "../runtime/memory.ts";
import type { Vector } from "../runtime/relation.ts";
import { finish } from "../runtime/task.ts";
import { type Binding, isStored, type Row, type Stored } from "./row.ts";

/** Keys with at most this many combinations index a small array directly. */
const FEW_COMBINATIONS = 1 << 12;
const ROWS_PER_NUMBERED_ROW = 4;
const MOST_NUMBERED_ROWS = 1 << 18;

/** Replaces stored keys with their dictionary codes, and drops those that a unique one of the same row decides. */
export function withStoredKeysCoded(keys: readonly Binding[]): readonly Binding[] {
  const coded = keys.map((key) =>
    isStored(key) ? { ...key, vector: asCodes(key.vector, key.cursor.padded || key.vector.padded) } : key,
  );
  const stored = coded.filter(isStored);
  const deciderOf = ({ cursor, vector }: Stored): Stored | undefined =>
    stored.find((key) => key.vector.column.layout?.unique && key.cursor === cursor && key.vector.rows === vector.rows);
  return coded.filter((key) => !isStored(key) || (deciderOf(key) ?? key) === key);
}

/** Replaces the keys that come from the small side of a join with one number, worked out once for each of its rows. */
export function withJoinedKeysNumbered(row: Row, keys: readonly Binding[], account: Account): readonly Binding[] {
  const stored = keys.filter(isStored);
  const combinations = stored.reduce((product, { vector }) => {
    const { min = 0, max = Number.POSITIVE_INFINITY } = storedBounds(vector.column) ?? {};
    return product * (max - min + 1);
  }, 1);
  if (combinations <= FEW_COMBINATIONS || row.likelyRows < FEW_COMBINATIONS) return keys;
  const mostRows = Math.min(row.likelyRows / ROWS_PER_NUMBERED_ROW, MOST_NUMBERED_ROWS);
  const sources = stored.flatMap((key) => smallSource(key, mostRows) ?? []);
  const isSame = (a: Source, b: Source): boolean => a.key.cursor === b.key.cursor && a.rows === b.rows;
  const numbered = (source: Source): Stored => {
    const own = sources.filter((other) => isSame(other, source));
    const { numbers, count } = numberKeys(
      own.map(({ vector }) => finish(keyDomain(vector, true, account))),
      account,
    );
    const bounds = { min: 0, max: Math.max(0, count - 1) };
    const column = { type: INTEGER, length: numbers.length, values: numbers, bounds };
    return { cursor: source.key.cursor, vector: { column, rows: source.rows } };
  };
  const firsts = sources.filter((source) => sources.find((other) => isSame(other, source)) === source);
  return [...keys.filter((key) => !sources.some((source) => source.key === key)), ...firsts.map(numbered)];
}

/** The few values that a key repeats. */
interface Source {
  readonly key: Stored;
  readonly vector: Vector;
  /** For a join that has ended: which of the values each of its rows has. */
  readonly rows?: Int32Array;
}

function smallSource(key: Stored, mostRows: number): Source | undefined {
  const { cursor, vector } = key;
  const { column, rows, padded } = vector;
  if (cursor.padded) return undefined;
  if (!cursor.rising && (rows ?? column).length <= mostRows) return { key, vector };
  return rows && !padded && column.length <= mostRows ? { key, vector: { column }, rows } : undefined;
}
