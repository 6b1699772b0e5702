import { describe, it } from "vitest";
import { expectResults } from "../testing/results.ts";

describe("numeric functions", () => {
  it("fail on overflow", () =>
    expectResults(`
      127::TINYINT + 1 => error
      9223372036854775807 + 1 => error
      4294967296 * 4294967296 => error
      abs((-128)::TINYINT) => error
      (-128)::TINYINT // -1 => error
      999999999999999999::DECIMAL(18,0) + 1 => error
      1 << 31 => error
      factorial(34) => error
    `));

  it("stay exact past 2^53", () =>
    expectResults(`
      9007199254740992 + 1 => BIGINT 9007199254740993
      94906267::BIGINT * 94906267 => BIGINT 9007199515875289
      9007199254740993 % 10 => BIGINT 3
      9007199254740993 - 2 = 9007199254740991 => BOOLEAN true
      1::HUGEINT << 100 => HUGEINT 1267650600228229401496703205376
      -4294967297 & 9007199254740991 => BIGINT 9007194959773695
      9007199254740993 & 4294967297 => BIGINT 1
      -9007199254740993 >> 1 => BIGINT -4503599627370497
    `));

  it("derive the width of a decimal", () =>
    expectResults(`
      1.5 + 10.25 => DECIMAL(5,2) 11.75
      1.5 * 10.25 => DECIMAL(6,3) 15.375
      1.5 + 1 => DECIMAL(12,1) 2.5
      1::DECIMAL(15,2) * 1::DECIMAL(15,2) => DECIMAL(18,4) 1.0000
      1::DECIMAL(19,2) * 1::DECIMAL(15,2) => DECIMAL(34,4) 1.0000
      10.5 % 3 => DECIMAL(11,1) 1.5
      1.5 / 2 => DOUBLE 0.75
      0.1::DECIMAL(38,20) * 0.1::DECIMAL(38,20) => error
    `));

  it("divide", () =>
    expectResults(`
      -7 // 2 => INTEGER -3
      -7 % 2 => INTEGER -1
      7 // 0 => INTEGER NULL
      7 % 0 => INTEGER NULL
      7 / 0 => DOUBLE inf
      7.5 // 2 => DOUBLE 3.75
    `));

  it("round", () =>
    expectResults(`
      round(0.49999999999999994::DOUBLE) => DOUBLE 0.0
      (-2.5)::DOUBLE::INTEGER => INTEGER -2
      round(2.5) => DECIMAL(2,0) 3
      round(-2.5::DOUBLE) => DOUBLE -3.0
      round(123.456, 1) => DECIMAL(6,1) 123.5
      round(123.456, -1) => DECIMAL(6,0) 120
      round(15, -1) => INTEGER 20
      round(1e308, 10) => DOUBLE 1e+308
      trunc(-1.99, 1) => DECIMAL(3,1) -1.9
      floor(-1.5) => DECIMAL(2,0) -2
      ceil(9.1) => DECIMAL(2,0) 10
      floor(1) => DOUBLE 1.0
      round_even(2.5, 0) => DOUBLE 2.0
      even(-2.1) => DOUBLE -4.0
    `));

  it("keep to their domains", () =>
    expectResults(`
      sqrt(-1) => error
      ln(0) => error
      log(1, 2) => error
      acos(2) => error
      sin('inf'::DOUBLE) => error
      log(2, 8) => DOUBLE 3.0
      pow(10, -5) => DOUBLE 1e-05
      pow(1, 'nan'::DOUBLE) => DOUBLE 1.0
      sign(-0.5) => TINYINT -1
      gcd(-12, 18) => BIGINT 6
      lcm(4, 6) => BIGINT 12
      bit_count(-1) => TINYINT 32
    `));
});
