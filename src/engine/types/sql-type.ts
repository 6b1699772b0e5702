type IntegerKind = "tinyint" | "smallint" | "integer" | "bigint" | "hugeint";
type TemporalKind = "date" | "time" | "timestamp" | "interval";

/** `null` is the type of an untyped NULL. */
type SimpleKind = "null" | "boolean" | IntegerKind | "float" | "double" | "varchar" | TemporalKind;

export interface DecimalType {
  readonly kind: "decimal";
  readonly precision: number;
  readonly scale: number;
}

/** A type that we can plan with but not run: a struct, or the result of an unknown function. */
interface OpaqueType {
  readonly kind: "opaque";
  readonly name: string;
}

export type SqlType = { readonly kind: SimpleKind } | DecimalType | OpaqueType;

export const NULL_TYPE: SqlType = { kind: "null" };
export const BOOLEAN: SqlType = { kind: "boolean" };
export const TINYINT: SqlType = { kind: "tinyint" };
export const SMALLINT: SqlType = { kind: "smallint" };
export const INTEGER: SqlType = { kind: "integer" };
export const BIGINT: SqlType = { kind: "bigint" };
export const HUGEINT: SqlType = { kind: "hugeint" };
export const FLOAT: SqlType = { kind: "float" };
export const DOUBLE: SqlType = { kind: "double" };
export const VARCHAR: SqlType = { kind: "varchar" };
export const DATE: SqlType = { kind: "date" };
export const TIME: SqlType = { kind: "time" };
export const TIMESTAMP: SqlType = { kind: "timestamp" };
export const INTERVAL: SqlType = { kind: "interval" };

export const MAX_DECIMAL_PRECISION = 38;

export function decimal(precision: number, scale: number): DecimalType {
  return { kind: "decimal", precision, scale };
}

/** The type as DuckDB's DESCRIBE spells it. */
export function typeName(type: SqlType): string {
  if (type.kind === "decimal") return `DECIMAL(${type.precision},${type.scale})`;
  if (type.kind === "opaque") return type.name;
  return type.kind === "null" ? "INTEGER" : type.kind.toUpperCase();
}

export function sameType(a: SqlType, b: SqlType): boolean {
  return a.kind === b.kind && (a.kind !== "decimal" || typeName(a) === typeName(b));
}

export function isInteger({ kind }: SqlType): boolean {
  return kind === "integer" || kind === "bigint" || kind === "smallint" || kind === "tinyint" || kind === "hugeint";
}

export function isFloating({ kind }: SqlType): boolean {
  return kind === "double" || kind === "float";
}

export function isNumeric(type: SqlType): boolean {
  return isInteger(type) || isFloating(type) || type.kind === "decimal";
}

/** Whether values of the type are whole numbers at run time: see `Value`. */
export function isExact(type: SqlType): boolean {
  const { kind } = type;
  return isInteger(type) || kind === "decimal" || kind === "date" || kind === "timestamp" || kind === "time";
}

/** The power of ten by which an integer or decimal is scaled at run time. */
export function scaleOf(type: SqlType): number {
  return type.kind === "decimal" ? type.scale : 0;
}
