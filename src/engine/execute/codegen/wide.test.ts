import fc from "fast-check";
import { expect, test } from "vitest";
import { expectAsDuckDB } from "../../testing/oracle.ts";
import { catalogOf, failure, rows } from "../../testing/sql.ts";

/** Values that crowd around the edges of a limb, and around each other. */
const near = (bits) =>
  fc
    .tuple(
      fc.constantFrom(0n, 31n, 32n, 53n, bits - 1n, bits),
      fc.constantFrom(1n, -1n),
      fc.bigInt({ min: -2n, max: 2n }),
    )
    .map(([power, sign, offset]) => sign * 2n ** power + offset);

const extreme = (values, beats) => values.reduce((best, value) => (beats(value, best) ? value : best));

test("arithmetic on limbs agrees with bigints", async () => {
  const tables = fc
    .constantFrom(62n, 64n, 96n, 110n)
    .chain((bits) => fc.array(fc.tuple(near(bits), near(bits), fc.integer({ min: -99, max: 99 })), { minLength: 1 }));
  const agrees = async (table) => {
    const values = table.map(([a, b, n]) => `('${a}', '${b}', ${n})`);
    const script = `CREATE TABLE t (a HUGEINT, b HUGEINT, n INTEGER); INSERT INTO t VALUES ${values}, (NULL, 1, 1);
      SELECT sum(a * n - b), min(a - b + n), max(a - b + n), count(*) FILTER (a < b + n), count(*) FILTER (a = b),
        count(*) FILTER (a >= 4611686018427387904), string_agg(a + b, ' ' ORDER BY a + b) FROM t`;
    const moved = table.map(([a, b, n]) => a - b + BigInt(n));
    const expected = [
      table.reduce((sum, [a, b, n]) => sum + a * BigInt(n) - b, 0n),
      extreme(moved, (value, best) => value < best),
      extreme(moved, (value, best) => value > best),
      table.filter(([a, b, n]) => a < b + BigInt(n)).length,
      table.filter(([a, b]) => a === b).length,
      table.filter(([a]) => a >= 2n ** 62n).length,
      table
        .map(([a, b]) => a + b)
        .sort((x, y) => Number(x - y))
        .join(" "),
    ];
    expect(await rows(script)).toEqual([expected.map(String)]);
  };
  await fc.assert(fc.asyncProperty(tables, agrees), { numRuns: 150 });
});

test("division, bits, membership and casts on limbs agree with bigints", async () => {
  const divisors = fc.constantFrom(
    1n,
    2n,
    1000n,
    2n ** 20n + 1n,
    10n ** 9n,
    2n ** 36n,
    86_400_000_000n,
    2n ** 44n,
    2n ** 50n,
  );
  const tables = fc.constantFrom(54n, 62n, 96n).chain((bits) => {
    const number = fc.oneof(near(bits), fc.bigInt({ min: -(2n ** bits), max: 2n ** bits }));
    return fc.array(fc.tuple(number, number), { minLength: 1 });
  });
  const agrees = async (table, n) => {
    const values = table.map(([a, b], i) => `(${i}, '${a}', '${b}')`);
    const script = `CREATE TABLE t (i INTEGER, a HUGEINT, b HUGEINT); INSERT INTO t VALUES ${values}, (-1, NULL, 1);
      SELECT a // ${n}, a % ${n}, (a - b) // ${n}, (a - b) % ${n}, a & b, a | ${n}, xor(a - b, b), a & ${n - 1n},
        a - b IN (${table[0][0] - table[0][1]}, 1), (a - b)::DOUBLE = '${Number(table[0][0] - table[0][1])}'
      FROM t WHERE i >= 0 ORDER BY i`;
    const first = table[0][0] - table[0][1];
    const expected = table.map(([a, b]) => {
      const d = a - b;
      return [
        a / n,
        a % n,
        d / n,
        d % n,
        a & b,
        a | n,
        d ^ b,
        a & (n - 1n),
        d === first || d === 1n,
        Number(d) === Number(first),
      ];
    });
    expect(await rows(script)).toEqual(expected.map((row) => row.map(String)));
  };
  await fc.assert(fc.asyncProperty(tables, divisors, agrees), { numRuns: 300 });
});

test("an overflow of wide values is still an error", async () => {
  const catalog = await catalogOf(`CREATE TABLE t (a BIGINT, d DECIMAL(38, 2));
    INSERT INTO t VALUES (9000000000000000000, '${"9".repeat(36)}')`);
  for (const sum of ["a + a", "a * 2", "d + 1", "d::DECIMAL(38, 3)", "a::DECIMAL(18, 0)"])
    expect((await failure(`SELECT max(${sum}) FROM t`, {}, catalog)).kind).toMatch(/out_of_range|conversion/);
});

test("BIGINT arithmetic at the ends of the range fails just where it overflows", () =>
  expectAsDuckDB(
    `SELECT a + n, a - n, a * n, -a, abs(a), abs(a) % 10, a - a + 1 FROM t WHERE i > 2
     SELECT a - n, a * n, -a, abs(a) FROM t WHERE i = 1
     SELECT a + 1, a - 0 FROM t WHERE i = 2
     SELECT a + n FROM t -- error
     SELECT a - 1 FROM t -- error
     SELECT a * 2 FROM t WHERE i = 4 -- error
     SELECT -a FROM t -- error
     SELECT abs(a) FROM t -- error`,
    `CREATE TABLE t (i INTEGER, a BIGINT, n INTEGER); INSERT INTO t VALUES (1, 9223372036854775807, 1), (2, -9223372036854775808, 0),
     (3, -9223372036854775806, -1), (4, 4611686018427387904, -2), (5, NULL, 5), (6, -4294967296, 7), (7, 9223372036854775807, NULL)`,
  ));

test("values that differ only above 64 bits are told apart as keys and in lists", async () => {
  const listed = Array.from({ length: 20 }, (_, i) => BigInt(i) << 70n);
  const sql = `SELECT count(DISTINCT k), count(*) FILTER (k IN (${listed})), mode(k) FROM (SELECT greatest(i, 1)::HUGEINT << 70 AS k FROM range(3000) r(i))`;
  expect(await rows(sql)).toEqual([["2999", "20", String(1n << 70n)]]);
});

test("remainders of numbers beyond 2^53 keep their sign", () =>
  expectAsDuckDB(
    `SELECT id % 16, id % 1000003, id % 1048576, huge % 97, (id - 5) % 7, id % (n + 1), price % 0.07 FROM ids`,
    `CREATE TABLE ids AS SELECT id, id::HUGEINT * id * sign(id) + n AS huge, id::DECIMAL(25,2) AS price, n
     FROM (SELECT nullif(i - 50, 7) * 92233720368547751 AS id, i AS n FROM range(100) r(i))`,
  ));
