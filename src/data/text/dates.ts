import type { ImportOptions } from "../import-options.ts";

export type DateOrder = NonNullable<ImportOptions["dateOrder"]>;

const MONTHS = "january february march april may june july august september october november december".split(" ");

const CLOCK = /^(\d{1,2}):(\d\d(?::\d\d(?:\.\d+)?)?)\s?([ap]m)?$/i;
const DATE_AND_CLOCK = /^(.*?\d),?[ T]+(\d{1,2}:[\d:.]+(?:\s?[ap]m)?) ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?)?$/i;

const OFFSET = /:\d\d(?:\.\d+|\s?[ap]m)? ?([-+])(\d\d):?(\d\d)?$/i;

const YEAR_FIRST = /^(\d{4})([-/.])(\d{1,2})\2(\d{1,2})$/;
const DOTTED = /^(\d{1,2})\.(\d{1,2})\.(\d{4})$/;
const EITHER_ORDER = /^(\d{1,2})([-/])(\d{1,2})\2(\d{4}|(?<=\/)\d\d)$/;
const DAY_THEN_NAME = /^(\d{1,2})[-. ]+([a-z]{3,9})[-., ]+(\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.? (\d{1,2}),? (\d{4})$/i;

/** Respells a date year first, for the engine's cast to check. Without an order, 01/02/2024 is no date. */
export function isoDate(text: string, order?: DateOrder): string | undefined {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return iso(parts[1], parts[3], parts[4]);
  parts = DOTTED.exec(text);
  if (parts) return iso(parts[3], parts[2], parts[1]);
  parts = DAY_THEN_NAME.exec(text);
  if (parts) return iso(parts[3], monthNumber(parts[2]), parts[1]);
  parts = NAME_THEN_DAY.exec(text);
  if (parts) return iso(parts[3], monthNumber(parts[1]), parts[2]);
  parts = EITHER_ORDER.exec(text);
  if (!parts || !order) return undefined;
  return order === "day-first" ? iso(parts[4], parts[3], parts[1]) : iso(parts[4], parts[1], parts[3]);
}

export function isoTime(text: string): string | undefined {
  const parts = CLOCK.exec(text);
  if (!parts) return undefined;
  const [, hour, rest, half] = parts;
  if (!half) return text;
  return Number(hour) > 12 ? undefined : `${(Number(hour) % 12) + (/p/i.test(half) ? 12 : 0)}:${rest}`;
}

export function isoTimestamp(text: string, order?: DateOrder): string | undefined {
  const parts = DATE_AND_CLOCK.exec(text);
  if (!parts) return isoDate(text, order);
  const date = isoDate(parts[1], order);
  const time = isoTime(parts[2]);
  return date && time && `${date} ${time}`;
}

/** How far ahead of UTC a timestamp says it is. The engine's cast drops that. */
export function offsetMicros(text: string): number {
  const [, sign, hours = 0, minutes = 0] = OFFSET.exec(text) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000_000;
}

function monthNumber(name: string): string {
  return String(MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1);
}

/** Two-digit years run from 1969 to 2068, as in POSIX. */
function iso(year: string, month: string, day: string): string {
  const century = year.length > 2 ? "" : Number(year) < 69 ? "20" : "19";
  return `${century}${year}-${month}-${day}`;
}
