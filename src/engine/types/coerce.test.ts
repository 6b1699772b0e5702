import { describe, it } from "vitest";
import { expectResults } from "../functions/testing/results.ts";

describe("types", () => {
  it("give a literal the narrowest type that holds it", () =>
    expectResults(`
      2147483647 => INTEGER 2147483647
      2147483648 => BIGINT 2147483648
      9223372036854775808 => HUGEINT 9223372036854775808
      00.50 => DECIMAL(4,2) 0.50
      1e3 => DOUBLE 1000.0
      0.123456789012345678901234567890123456789 => DOUBLE 0.12345678901234568
    `));

  it("let a literal take the type beside it", () =>
    expectResults(`
      1::TINYINT + 1 => TINYINT 2
      1::TINYINT + 300 => INTEGER 301
      coalesce(1::SMALLINT, '2') => SMALLINT 1
      DATE '2020-01-02' - '2020-01-01' => error
      year('2020-01-01') => error
      upper(1) => error
    `));

  it("meet in a type that holds both", () =>
    expectResults(`
      coalesce(1::BIGINT, 1.5) => DECIMAL(20,1) 1.0
      coalesce(1.5::FLOAT, 1::HUGEINT) => FLOAT 1.5
      coalesce(1::DECIMAL(38,0), 1.5) => DECIMAL(38,0) 1
      coalesce(true, 2) => INTEGER 1
      coalesce(DATE '2020-01-01', TIMESTAMP '2020-01-01') => TIMESTAMP 2020-01-01 00:00:00
      coalesce(1, 'a'::VARCHAR) => error
    `));

  it("compare text as the type on the other side", () =>
    expectResults(`
      1 = '01'::VARCHAR => BOOLEAN true
      DATE '2020-01-01' = '2020-1-1'::VARCHAR => BOOLEAN true
      1 < '2'::VARCHAR => error
    `));

  it("order values as DuckDB does", () =>
    expectResults(`
      'nan'::DOUBLE > 'inf'::DOUBLE => BOOLEAN true
      'nan'::DOUBLE = 'nan'::DOUBLE => BOOLEAN true
      '😀' > '～' => BOOLEAN true
      INTERVAL 30 DAY = INTERVAL 1 MONTH => BOOLEAN true
      INTERVAL '1 month -1 day' > INTERVAL 29 DAY => BOOLEAN true
    `));

  it("check the modifiers of a type's name", () =>
    expectResults(`
      1::NUMERIC => DECIMAL(18,3) 1.000
      1::DECIMAL(3) => DECIMAL(3,0) 1
      1::FLOAT(30) => DOUBLE 1.0
      1::DECIMAL(39) => error
      1::DECIMAL(3,4) => error
    `));
});
