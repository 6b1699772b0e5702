import { MICROS_PER_DAY } from "./calendar.ts";
import { addExact, multiplyExact, roundHalfAway } from "./exact.ts";
import { DAYS_PER_MONTH, UNIT_NAMES, UNITS, type Unit, validInterval } from "./interval.ts";
import { readClock } from "./parse-temporal.ts";
import { TextCursor } from "./text-cursor.ts";
import { type Exact, type Interval, toExact } from "./value.ts";

const QUANTITY = /^(-?)(\d{1,19})(?:\.(\d*))?[ \t\n]*([a-z]*)/i;
const LEADING_SPACE = /^[ \t\n]+/;

const MILLION = 1_000_000;

/** The fraction of a month or a day spills into the next smaller field. */
function addQuantity(sum: Interval, count: Exact, millionths: number, unit: Unit): Interval | null {
  const { field, size } = UNITS[unit];
  const fields: Record<keyof Interval, Exact> = { ...sum };
  const part = millionths * size;
  const whole = unit === "microsecond" ? roundHalfAway(part / MILLION) : Math.trunc(part / MILLION);
  const rest = part % MILLION;
  fields[field] = addExact(fields[field], addExact(multiplyExact(count, size), whole));
  if (unit === "month" || unit === "quarter") fields.days = sum.days + Math.trunc((rest * DAYS_PER_MONTH) / MILLION);
  if (field === "days") fields.micros = addExact(sum.micros, rest * (MICROS_PER_DAY / MILLION));
  return validInterval(fields.months, fields.days, fields.micros);
}

function addClock(sum: Interval, text: string): Interval | null {
  const negative = text.startsWith("-");
  const clock = readClock(new TextCursor(negative ? text.slice(1) : text));
  if (clock === null) return null;
  const micros = addExact(sum.micros, clock);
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
    if (!match || /^-?\d+$/.test(rest)) return null;
    const [whole, sign, digits, fraction = "", name] = match;
    rest = rest.slice(whole.length).replace(LEADING_SPACE, "");
    const unit = first && name === "" && rest === "" ? "second" : UNIT_NAMES.get(name.toLowerCase());
    if (!unit) return null;
    sum = addQuantity(sum, toExact(BigInt(sign + digits)), Number(sign + fraction.slice(0, 6).padEnd(6, "0")), unit);
    first = false;
  } while (sum && rest !== "");
  return sum;
}
