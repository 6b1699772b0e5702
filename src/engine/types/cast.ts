import { ClosureCache } from "../common/closure-cache.ts";
import { SqlError } from "../common/errors.ts";
import { bytesOfUuid, hexOfBytes, parseUuid } from "./blob.ts";
import { dateOf, isFiniteTimestamp, timeOf, validTimestamp } from "./calendar.ts";
import {
  divideExact,
  divideRounded,
  exactToDouble,
  multiplyExact,
  powerOfTen,
  rangeTest,
  remainderExact,
  roundHalfAway,
  roundHalfEven,
  wholeToExact,
} from "./exact.ts";
import { formatterFor } from "./format.ts";
import { jsonWriter } from "./json/from-value.ts";
import { rootOf } from "./json/scan.ts";
import { jsonElements, jsonReader } from "./json/to-value.ts";
import { exactRange, traitsOf } from "./kinds.ts";
import { nestedConversion } from "./nested-cast.ts";
import {
  isExact,
  isFloating,
  isNumeric,
  type SqlType,
  sameType,
  scaleOf,
  TIMESTAMP,
  typeKey,
  typeName,
  VARCHAR,
} from "./sql-type.ts";
import type { RangeParser } from "./text-cursor.ts";
import type { TimeZone } from "./time-zone.ts";
import type { Exact, NonNullValue, Value } from "./value.ts";

export interface Conversion {
  /** Fails with a SqlError. */
  convert(value: NonNullValue): Value;
  /** For TRY_CAST: gives NULL where `convert` fails. */
  attempt(value: NonNullValue): Value;
  /** Never fails. */
  readonly total: boolean;
  /** A greater value never gives a lesser one. */
  readonly increasing?: boolean;
  /** `convert` too may give NULL. */
  readonly givesNull?: boolean;
  /** For a cast of text. */
  readonly ofRange?: RangeParser;
}

/** Gives null for a value that the target cannot hold. */
interface Route {
  readonly attempt: (value: never) => Value;
  readonly total?: boolean;
  readonly increasing?: boolean;
}

const UNCHANGED: Route = { attempt: (value) => value, total: true };

function checked<T>(to: SqlType, compute: (value: T) => Exact | null): Route {
  const fits = rangeTest(exactRange(to));
  return {
    attempt: (value: T) => {
      const result = compute(value);
      return result !== null && fits(result) ? result : null;
    },
  };
}

function rescaler(shift: number): (value: Exact) => Exact {
  const power = powerOfTen(Math.abs(shift));
  if (shift === 0) return (value) => value;
  return shift > 0 ? (value) => multiplyExact(value, power) : (value) => divideRounded(value, power);
}

function exactToExact(from: SqlType, to: SqlType): Route {
  const rescale = rescaler(scaleOf(to) - scaleOf(from));
  const source = exactRange(from);
  const target = exactRange(to);
  const total = rescale(source.min) >= target.min && rescale(source.max) <= target.max;
  return { attempt: total ? rescale : checked(to, rescale).attempt, total, increasing: true };
}

function floatingToExact(from: SqlType, to: SqlType): Route {
  if (to.kind !== "decimal") {
    // DuckDB's range for this cast leaves out the least HUGEINT.
    const min = Number(exactRange(to).min) * (to.kind === "hugeint" ? 1 - Number.EPSILON / 2 : 1);
    return checked(to, (value: number) =>
      value >= min && value < Infinity ? wholeToExact(roundHalfEven(value)) : null,
    );
  }
  const power = Number(powerOfTen(to.scale));
  const limit = Number(powerOfTen(to.precision));
  const single = from.kind === "float";
  return checked(to, (value: number) => {
    const scaled = roundHalfAway(value * power);
    return Math.abs(scaled) < limit ? wholeToExact(single ? Math.fround(scaled) : scaled) : null;
  });
}

/** Every step is rounded to single precision, as it is in DuckDB. */
function exactToFloat(value: Exact, scale: number): number {
  const power = powerOfTen(scale);
  const single = (exact: Exact): number => Math.fround(Number(exact));
  if (Math.abs(Number(value)) <= 2 ** 24) return Math.fround(single(value) / single(power)) + 0;
  const fraction = Math.fround(single(remainderExact(value, power)) / single(power));
  return Math.fround(single(divideExact(value, power)) + fraction);
}

function doubleToFloat(value: number): number | null {
  const single = Math.fround(value);
  return Number.isFinite(single) || !Number.isFinite(value) ? single : null;
}

function fromNumber(from: SqlType, to: SqlType): Route | undefined {
  if (to.kind === "boolean") return { attempt: (value: Exact) => value !== 0, total: true };
  if (!isNumeric(to)) return undefined;
  if (!isFloating(to)) return isFloating(from) ? floatingToExact(from, to) : exactToExact(from, to);
  if (isFloating(from)) return to.kind === "float" ? { attempt: doubleToFloat } : UNCHANGED;
  const scale = scaleOf(from);
  if (to.kind === "float") return { attempt: (value: Exact) => exactToFloat(value, scale), total: true };
  return { attempt: (value: Exact) => exactToDouble(value, scale), total: true };
}

function fromBoolean(to: SqlType): Route | undefined {
  if (!isNumeric(to)) return undefined;
  // A decimal that cannot hold 1 gets its smallest step, as in DuckDB.
  const one = to.kind === "decimal" && to.scale < to.precision ? powerOfTen(to.scale) : 1;
  return { attempt: (value: boolean) => (value ? one : 0), total: true };
}

function fromText(to: SqlType): Route | undefined {
  const attempt = traitsOf(to).parser?.(to);
  return (
    attempt && (isNumeric(to) && isExact(to) ? checked(to, attempt as (text: string) => Exact | null) : { attempt })
  );
}

function rangeParser(to: SqlType): RangeParser | undefined {
  const parse = traitsOf(to).plainParser?.(to);
  if (!parse || !isNumeric(to) || !isExact(to)) return parse;
  const fits = rangeTest(exactRange(to));
  return (text, start, end) => {
    const value = parse(text, start, end);
    return fits(value) ? value : Number.NaN;
  };
}

const FIXED_ROUTES: Partial<Record<string, Route>> = {
  "date timestamp": { attempt: (date: number) => validTimestamp(date, 0) },
  "timestamp date": { attempt: dateOf, total: true, increasing: true },
  "timestamp time": { attempt: (timestamp: Exact) => (isFiniteTimestamp(timestamp) ? timeOf(timestamp) : null) },
  "timestamptz timestamptz": UNCHANGED,
  "uuid blob": { attempt: bytesOfUuid, total: true },
  "blob uuid": { attempt: (bytes: string) => parseUuid(hexOfBytes(bytes)) },
};

/** A change of zone may push a timestamp at the end of its range over that end. */
function shifting(shift: (timestamp: Exact) => Exact, zone: TimeZone): Route {
  if (zone.isUtc) return { ...UNCHANGED, increasing: true };
  return {
    attempt: (timestamp: Exact) => {
      const shifted = shift(timestamp);
      return isFiniteTimestamp(shifted) === isFiniteTimestamp(timestamp) ? shifted : null;
    },
  };
}

function through(middle: SqlType, from: SqlType, to: SqlType): Route {
  const [first, second] = [castFor(from, middle), castFor(middle, to)];
  const attempt = (value: NonNullValue): Value => {
    const between = first.attempt(value);
    return between === null ? null : second.attempt(between);
  };
  return { attempt, total: first.total && second.total, increasing: first.increasing && second.increasing };
}

function zonedRoute(from: SqlType, to: SqlType): Route | undefined {
  if (from.kind === "timestamptz" && to.kind === "timestamp")
    return shifting((instant) => from.zone.wallTime(instant), from.zone);
  if (from.kind === "timestamp" && to.kind === "timestamptz") return shifting((wall) => to.zone.instant(wall), to.zone);
  const kinds = [from.kind, to.kind];
  return kinds.includes("date") && kinds.includes("timestamptz") ? through(TIMESTAMP, from, to) : undefined;
}

function routeFor(from: SqlType, to: SqlType): Route | undefined {
  if (from.kind === "null" || sameType(from, to)) return UNCHANGED;
  if (to.kind === "varchar") return { attempt: formatterFor(from), total: true };
  if (from.kind === "varchar") return fromText(to);
  if (from.kind === "enum" || (from.kind === "json" && to.kind === "enum")) return through(VARCHAR, from, to);
  if (to.kind === "json") return { attempt: jsonWriter(from), total: true };
  if (from.kind === "boolean") return fromBoolean(to);
  return isNumeric(from) ? fromNumber(from, to) : (FIXED_ROUTES[`${from.kind} ${to.kind}`] ?? zonedRoute(from, to));
}

/** JSON's null becomes NULL. Under TRY_CAST, so does each part that does not fit. */
function fromJson(to: SqlType): Conversion {
  const [convert, attempt] = [true, false].map((strict) => {
    const read = jsonReader(to, { castFor, strict, exhaustive: strict });
    return (text: NonNullValue) => read(text as string, rootOf(text as string));
  });
  return { convert, attempt, total: false, givesNull: true };
}

function failure(value: NonNullValue, from: SqlType, to: SqlType): never {
  const text = formatterFor(from)(value);
  const target = typeName(to);
  if (from.kind === "varchar" || from.kind === "enum") {
    const shown = text.length > 80 ? `${text.slice(0, 80)}…` : text;
    const form = traitsOf(to).textForm;
    const hint = form ? `: expected a valid ${form}` : "";
    throw new SqlError("conversion", `Could not convert '${shown}' to ${target}${hint}`);
  }
  const reason = routeFor(from, to) ? "it is out of range" : "there is no such cast";
  throw new SqlError("conversion", `Could not cast the ${typeName(from)} ${text} to ${target}: ${reason}`);
}

/** Between types that have no cast, such as DATE and INTEGER, every value fails, and only NULL passes. */
function conversion(from: SqlType, to: SqlType): Conversion {
  if (from.kind === "json" && !["json", "varchar", "enum"].includes(to.kind)) return fromJson(to);
  if (from.kind === "varchar" && to.kind === "list" && to.element.kind === "json")
    return {
      convert: (text) => jsonElements(text as string) ?? failure(text, from, to),
      attempt: jsonElements as Conversion["attempt"],
      total: false,
    };
  const nested = sameType(from, to)
    ? undefined
    : nestedConversion(from, to, castFor, (value) => failure(value, from, to));
  if (nested) return nested;
  const route = routeFor(from, to);
  const attempt = (route?.attempt ?? (() => null)) as Conversion["attempt"];
  const total = route?.total ?? false;
  const convert: Conversion["convert"] = total ? attempt : (value) => attempt(value) ?? failure(value, from, to);
  return {
    convert,
    attempt,
    total,
    increasing: route?.increasing,
    ofRange: from.kind === "varchar" ? rangeParser(to) : undefined,
  };
}

const conversions = new ClosureCache<Conversion>();

export function castFor(from: SqlType, to: SqlType): Conversion {
  return conversions.get(`${typeKey(from)} ${typeKey(to)}`, () => conversion(from, to));
}
