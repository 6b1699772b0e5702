import { expect, test } from "vitest";
import { rows } from "../../testing/sql.ts";
import { isScratch, scratch, withScratch } from "./scratch.ts";

const QUERY = `WITH n AS MATERIALIZED (SELECT i, i * 7919 % 50021 AS k FROM range(300000) r(i))
  SELECT count(*), sum(total), max(last) FROM (SELECT a.k, sum(a.i) AS total, max(b.i) AS last
    FROM n a JOIN n b ON a.k = b.k GROUP BY a.k, a.k * 1000003, a.k || '')`;

test.each([0, 100_000, 1_000_000, 3_000_000, 8_000_000])(
  "a query gives the same result when the scratch buffer has only %i bytes left",
  async (left) => {
    const expected = await rows(QUERY);
    const actual = await withScratch(() => {
      const taken = [scratch(Uint8Array, 2 ** 27), scratch(Uint8Array, 2 ** 27 - left)];
      expect(taken.every(isScratch)).toBe(true);
      expect(isScratch(scratch(Uint8Array, left + 8))).toBe(false);
      return rows(QUERY);
    });
    expect(actual).toEqual(expected);
  },
);
