import { MICROS_PER_DAY } from "./calendar.ts";
import { addExact, multiplyExact, roundHalfAway } from "./exact.ts";
import { DAYS_PER_MONTH, UNIT_NAMES, UNITS, type Unit, validInterval } from "./interval.ts";
import { readClock } from "./parse-temporal.ts";
import { type Exact, type Interval, toExact } from "./value.ts";

const QUANTITY = /^(-?)(\d{1,19})(\.\d*)?[ \t\n]*([a-z]*)/i;
const LEADING_SPACE = /^[ \t\n]+/;

/** The fraction of a month or a day spills into the next smaller field. */
function addQuantity(sum: Interval, count: Exact, fraction: number, unit: Unit): Interval | null {
  const { field, size } = UNITS[unit];
  const fields: Record<keyof Interval, Exact> = { ...sum };
  const part = fraction * size;
  const whole = unit === "microsecond" ? roundHalfAway(part) : Math.trunc(part);
  fields[field] = addExact(fields[field], addExact(multiplyExact(count, size), whole));
  if (unit === "month" || unit === "quarter") fields.days = sum.days + Math.trunc((part - whole) * DAYS_PER_MONTH);
  if (field === "days") fields.micros = addExact(sum.micros, Math.trunc((part - whole) * MICROS_PER_DAY));
  return validInterval(fields.months, fields.days, fields.micros);
}

function addClock(sum: Interval, text: string): Interval | null {
  const negative = text.startsWith("-");
  const clock = readClock(negative ? text.slice(1) : text);
  if (!clock) return null;
  const micros = addExact(sum.micros, clock.value);
  return validInterval(sum.months, sum.days, negative ? -micros : micros);
}

/** Reads text such as "1 year 2.5 days 03:04:05" or "3 hours ago"; null when it cannot. */
export function parseInterval(text: string): Interval | null {
  let sum: Interval | null = { months: 0, days: 0, micros: 0 };
  let rest = text.replace(/^@/, "").replace(LEADING_SPACE, "");
  let first = true;
  do {
    if (/^-?\d+:/.test(rest)) return addClock(sum, rest);
    if (!first && /^ago[ \t\n]*$/i.test(rest)) return validInterval(-sum.months, -sum.days, -sum.micros);
    const match = QUANTITY.exec(rest);
    if (!match) return null;
    const [whole, sign, digits, fraction = "", name] = match;
    rest = rest.slice(whole.length).replace(LEADING_SPACE, "");
    const unit = first && name === "" && rest === "" ? "second" : UNIT_NAMES.get(name.toLowerCase());
    if (!unit) return null;
    sum = addQuantity(sum, toExact(BigInt(sign + digits)), Number(`${sign}0${fraction}`), unit);
    first = false;
  } while (sum && rest !== "");
  return sum;
}
