import { MICROS_PER_DAY, MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND } from "./calendar.ts";
import { addExact, divideExact, INT32, INT64, inRange, multiplyExact, remainderExact } from "./exact.ts";
import type { Exact, Interval } from "./value.ts";

export const DAYS_PER_MONTH = 30;

/** Null when a field overflows. */
export function validInterval(months: Exact, days: Exact, micros: Exact): Interval | null {
  const fits = inRange(months, INT32) && inRange(days, INT32) && (typeof micros === "number" || inRange(micros, INT64));
  return fits ? { months: Number(months), days: Number(days), micros } : null;
}

/** As the difference of two timestamps is given: in days, and the rest. */
export function intervalOfMicros(micros: Exact): Interval {
  return {
    months: 0,
    days: Number(divideExact(micros, MICROS_PER_DAY)) | 0,
    micros: remainderExact(micros, MICROS_PER_DAY),
  };
}

/**
 * Orders intervals as DuckDB does: time carries into days and days into months, and then fields are compared in turn.
 * So 30 days equal 1 month, but "1 month -1 day" is more than 29 days.
 */
export function intervalRank({ months, days, micros }: Interval): Exact {
  const allDays = days + Number(divideExact(micros, MICROS_PER_DAY));
  const carried = Math.trunc(allDays / DAYS_PER_MONTH);
  // The lesser fields can have either sign, so each gets twice its range.
  const dayRank = (months + carried) * 2 * DAYS_PER_MONTH + allDays - carried * DAYS_PER_MONTH;
  return addExact(multiplyExact(dayRank, 2 * MICROS_PER_DAY), remainderExact(micros, MICROS_PER_DAY));
}

/** The length with months of 30 days. */
export function intervalMicros({ months, days, micros }: Interval): Exact {
  return addExact(multiplyExact(months * DAYS_PER_MONTH + days, MICROS_PER_DAY), micros);
}

/** Each unit as a number of the one interval field that holds it. */
export const UNITS = {
  millennium: { field: "months", size: 12_000 },
  century: { field: "months", size: 1200 },
  decade: { field: "months", size: 120 },
  year: { field: "months", size: 12 },
  quarter: { field: "months", size: 3 },
  month: { field: "months", size: 1 },
  week: { field: "days", size: 7 },
  day: { field: "days", size: 1 },
  hour: { field: "micros", size: MICROS_PER_HOUR },
  minute: { field: "micros", size: MICROS_PER_MINUTE },
  second: { field: "micros", size: MICROS_PER_SECOND },
  millisecond: { field: "micros", size: 1000 },
  microsecond: { field: "micros", size: 1 },
} as const;

export type Unit = keyof typeof UNITS;

const SPELLINGS: Record<Unit, string> = {
  millennium: "millennia millenniums millenium mil mils",
  century: "centuries cent c",
  decade: "decades dec decs",
  year: "years yr yrs y",
  quarter: "quarters",
  month: "months mon mons",
  week: "weeks w weekofyear",
  day: "days d dayofmonth",
  hour: "hours hr hrs h",
  minute: "minutes min mins m",
  second: "seconds sec secs s",
  millisecond: "milliseconds ms msec msecs msecond mseconds",
  microsecond: "microseconds us usec usecs usecond useconds",
};

export const UNIT_NAMES: ReadonlyMap<string, Unit> = new Map(
  Object.entries(SPELLINGS).flatMap(([unit, others]) =>
    [unit, ...others.split(" ")].map((name) => [name, unit as Unit] as const),
  ),
);
