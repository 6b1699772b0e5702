import { describe, expect, it } from "vitest";
import { dateFrom, dayOf, isoWeekday, monthOf, yearOf } from "./calendar.ts";

describe("the calendar", () => {
  it("agrees with JavaScript's on both sides of year 0", () => {
    const wrong = [];
    for (let date = -900_000; date < 200_000; date += 11) {
      const known = new Date(date * 86_400_000);
      const [year, month, day] = [known.getUTCFullYear(), known.getUTCMonth() + 1, known.getUTCDate()];
      const parts = yearOf(date) === year && monthOf(date) === month && dayOf(date) === day;
      if (!parts || isoWeekday(date) % 7 !== known.getUTCDay() || dateFrom(year, month, day) !== date) wrong.push(date);
    }
    expect(wrong).toEqual([]);
  });
});
