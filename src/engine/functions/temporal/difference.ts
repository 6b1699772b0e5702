import {
  dateOf,
  dayOf,
  daysInMonth,
  isFiniteDate,
  isFiniteTimestamp,
  isoYear,
  MICROS_PER_DAY,
  monthNumber,
  monthOf,
  timeOf,
  timestampFrom,
  yearOf,
} from "../../types/calendar.ts";
import { divideExact, divideFloor, multiplyExact } from "../../types/exact.ts";
import { UNITS } from "../../types/interval.ts";
import { BIGINT, DATE, INTERVAL, type SqlType, TIME, TIMESTAMP, VARCHAR } from "../../types/sql-type.ts";
import type { Exact, Interval } from "../../types/value.ts";
import { constantText, entry, type Form, form, overload, prepared, type Resolver, tailored } from "../declare.ts";
import type { Difference, ScalarOverload } from "../definition.ts";
import { microsBetween, temporalAddition } from "./arithmetic.ts";
import { lacksPart, type PartName, partNamed } from "./parts.ts";
import { unitOf } from "./truncate.ts";

/** Takes two finite values of one type. */
type Counter = (start: Exact, end: Exact) => Exact;

function monthLength(date: number): number {
  return daysInMonth(yearOf(date), monthOf(date));
}

/** Subtracts field by field, borrowing the days of the earlier date's month. */
function age(end: Exact, start: Exact): Interval {
  if (end < start) {
    const { months, days, micros } = age(start, end);
    return { months: -months, days: -days, micros: -micros };
  }
  const from = dateOf(start);
  const to = dateOf(end);
  const micros = timeOf(end) - timeOf(start);
  const days = dayOf(to) - dayOf(from) - (micros < 0 ? 1 : 0);
  return {
    months: monthNumber(to) - monthNumber(from) - (days < 0 ? 1 : 0),
    days: days < 0 ? days + monthLength(from) : days,
    micros: micros < 0 ? micros + MICROS_PER_DAY : micros,
  };
}

export function finiteAge(end: Exact, start: Exact): Interval | null {
  return isFiniteTimestamp(end) && isFiniteTimestamp(start) ? age(end, start) : null;
}

/** From the 31st to the last day of a shorter month is a whole month. */
function wholeMonths(start: Exact, end: Exact): number {
  if (start > end) return -wholeMonths(end, start);
  const last = dateOf(end);
  const first = dateOf(start);
  const days = dayOf(last) - dayOf(first);
  const isSameDay = days === 0 || (days < 0 && dayOf(last + 1) === 1);
  const fallsShort = isSameDay ? timeOf(end) < timeOf(start) : days < 0;
  return monthNumber(last) - monthNumber(first) - Number(fallsShort);
}

/** The number of the period that holds a date. Weeks are counted from the start, and so have none. */
function calendarPeriod(part: PartName, type: SqlType): ((date: number) => number) | undefined {
  const { field, size } = UNITS[unitOf(part, type)];
  if (field === "days") return size === 1 ? (date) => date : undefined;
  if (part === "isoyear") return isoYear;
  return (date) => Math.trunc(size < 12 ? monthNumber(date) / size : yearOf(date) / (size / 12));
}

/** The number of the period that holds a finite value, as a function of that value alone. */
function periodOf(part: PartName, type: SqlType): ScalarOverload | undefined {
  const { field, size } = UNITS[unitOf(part, type)];
  const numbering = (period: (value: never) => Exact, grain?: number): ScalarOverload =>
    overload([type], BIGINT, period, { total: true, increasesWith: 0, grain });
  if (field === "micros")
    return numbering(
      type === DATE
        ? (date: number) => multiplyExact(date, MICROS_PER_DAY / size)
        : (value: Exact) => divideFloor(value, size),
    );
  const period = calendarPeriod(part, type);
  return (
    period && (type === DATE ? numbering(period) : numbering((value: Exact) => period(dateOf(value)), MICROS_PER_DAY))
  );
}

function boundaryDifference(part: PartName, type: SqlType): Difference {
  const period = periodOf(part, type);
  return period ? { period, unit: 1 } : { period: periodOf("day", type) as ScalarOverload, unit: 7 };
}

function boundaryCounter(part: PartName, type: SqlType): Counter {
  const { period, unit } = boundaryDifference(part, type);
  const number = period.evaluate as (value: Exact) => Exact;
  return (start, end) => divideExact(microsBetween(number(start), number(end)), unit);
}

function wholePeriodCounter(part: PartName, type: SqlType): Counter {
  const { field, size } = UNITS[unitOf(part, type)];
  const micros = field === "days" ? size * MICROS_PER_DAY : size;
  const count: Counter =
    field === "months"
      ? (start, end) => Math.trunc(wholeMonths(start, end) / size)
      : (start, end) => divideExact(microsBetween(start, end), micros);
  return type === DATE ? (start, end) => count(timestampFrom(Number(start), 0), timestampFrom(Number(end), 0)) : count;
}

function differenceForms(counterFor: (part: PartName, type: SqlType) => Counter): Form[] {
  return [DATE, TIMESTAMP, TIME].map((type) =>
    tailored([VARCHAR, type, type], ([name], parameters) => {
      const counterOf = prepared(name, (text) => {
        const part = partNamed(text);
        return type === TIME && UNITS[unitOf(part, type)].field !== "micros"
          ? lacksPart(type, part)
          : counterFor(part, type);
      });

      const isCountable = (type === DATE ? isFiniteDate : isFiniteTimestamp) as (value: Exact) => boolean;
      const evaluate = (text: string, start: Exact, end: Exact): Exact | null =>
        isCountable(start) && isCountable(end) ? counterOf(text)(start, end) : null;
      const part = constantText(name);
      const subtracts =
        part !== undefined && counterFor === boundaryCounter ? boundaryDifference(partNamed(part), type) : undefined;
      return overload(parameters, BIGINT, evaluate, { givesNull: type !== TIME, subtracts });
    }),
  );
}

const ageToday: Resolver = (_, session) => {
  const today = timestampFrom(dateOf(session?.zone.wallTime(session.now) ?? 0), 0);
  return overload([TIMESTAMP], INTERVAL, (start: Exact) => finiteAge(today, start), { givesNull: true, total: true });
};

export const differenceFunctions = [
  entry("date_add", "date_add(value, interval)", "The same as value + interval.", temporalAddition),
  entry(
    "date_diff datediff",
    "date_diff(part, start, end)",
    "How many boundaries of a part lie between two values.",
    differenceForms(boundaryCounter),
  ),
  entry(
    "date_sub datesub",
    "date_sub(part, start, end)",
    "How many whole periods lie between two values.",
    differenceForms(wholePeriodCounter),
  ),
  entry("age", "age([end, ]start)", "The years, months, days and time from start to end, or to the start of today.", [
    form([TIMESTAMP, TIMESTAMP], INTERVAL, finiteAge, { givesNull: true, total: true }),
    { parameters: [TIMESTAMP], resolve: ageToday },
  ]),
];
