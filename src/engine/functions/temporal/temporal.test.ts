import { describe, it } from "vitest";
import { expectResults } from "../testing/results.ts";

describe("date and time functions", () => {
  it("add intervals by the calendar", () =>
    expectResults(`
      DATE '2020-01-31' + INTERVAL 1 MONTH => TIMESTAMP 2020-02-29 00:00:00
      TIMESTAMP '2020-03-31 01:00:00' - INTERVAL '1 month 2 hours' => TIMESTAMP 2020-02-28 23:00:00
      TIME '23:00' + INTERVAL 2 HOUR => TIME 01:00:00
      DATE 'infinity' - 1 => DATE infinity
      DATE '5881580-07-10' + 1 => error
      TIMESTAMP '2020-03-01' - TIMESTAMP '2020-01-01 01:00:00' => INTERVAL 59 days 23:00:00
      INTERVAL 1 MONTH / 7 => INTERVAL 4 days 06:51:25.6896
      1.5 * INTERVAL 1 MONTH => INTERVAL 1 month 15 days
      INTERVAL 1 DAY / 0 => INTERVAL NULL
    `));

  it("take values apart", () =>
    expectResults(`
      week(DATE '2021-01-03') => BIGINT 53
      yearweek(DATE '2024-12-31') => BIGINT 202501
      dayofweek(DATE '1969-12-28') => BIGINT 0
      century(DATE '2000-12-31') => BIGINT 20
      year(DATE '0044-03-15 (BC)') => BIGINT -43
      year(DATE 'infinity') => BIGINT NULL
      millisecond(TIMESTAMP '1969-12-31 23:59:58.7654') => BIGINT 58765
      extract(epoch FROM INTERVAL '13 months') => DOUBLE 34149600.0
      hour(INTERVAL 100 HOUR) => BIGINT 100
      date_part('dow', INTERVAL 1 DAY) => error
      date_part('fortnight', DATE '2020-01-01') => error
      date_part('epoch', NULL::DATE) => BIGINT NULL
      monthname(DATE '2020-02-01') => VARCHAR February
    `));

  it("truncate", () =>
    expectResults(`
      date_trunc('quarter', TIMESTAMP '2020-08-15 10:00:00') => DATE 2020-07-01
      date_trunc('week', DATE '2021-01-03') => DATE 2020-12-28
      date_trunc('minute', TIMESTAMP '1969-12-31 23:59:59') => TIMESTAMP 1969-12-31 23:59:00
      date_trunc('year', INTERVAL 27 MONTH) => INTERVAL 2 years
      last_day(DATE '2000-02-01') => DATE 2000-02-29
      time_bucket(INTERVAL 5 MONTH, DATE '1999-12-31') => DATE 1999-08-01
      time_bucket(INTERVAL 7 MINUTE, TIMESTAMP '2020-01-01 10:00:00') => TIMESTAMP 2020-01-01 09:59:00
    `));

  it("count boundaries and whole periods", () =>
    expectResults(`
      date_diff('month', DATE '2020-01-31', DATE '2020-02-01') => BIGINT 1
      date_sub('month', TIMESTAMP '2021-01-31 10:00', TIMESTAMP '2021-02-28 09:00') => BIGINT 0
      date_sub('month', DATE '2020-01-31', DATE '2020-02-28') => BIGINT 0
      date_sub('month', DATE '2020-01-31', DATE '2020-02-29') => BIGINT 1
      date_diff('hour', TIME '01:59', TIME '02:00') => BIGINT 1
      date_diff('day', DATE 'infinity', DATE '2020-01-01') => BIGINT NULL
      age(TIMESTAMP '2020-01-31 01:00:00', TIMESTAMP '2020-03-01') => INTERVAL -1 month -23:00:00
    `));

  it("build values from parts", () =>
    expectResults(`
      make_date(2021, 2, 29) => error
      make_time(1, 2, 3.5) => TIME 01:02:03.5
      make_timestamp(2020, 1, 1, 24, 0, 0) => TIMESTAMP 2020-01-02 00:00:00
      epoch_ms(-1) => TIMESTAMP 1969-12-31 23:59:59.999
      epoch_ms(DATE '1970-01-02') => BIGINT 86400000
      to_seconds(1.5) => INTERVAL 00:00:01.5
      to_years(200000000) => error
    `));

  it("write and read formats", () =>
    expectResults(`
      strftime(TIMESTAMP '2021-01-03 00:06:07.089', '%a %-d %B %y, %I:%M %p .%g %j %U %W %G-%V %%') => VARCHAR Sun 3 January 21, 12:06 AM .089 003 01 00 2020-53 %
      strftime('%c', DATE '0020-03-04') => VARCHAR 0020-03-04 00:00:00
      strftime(DATE '2020-01-01', '%q') => error
      strptime(' 3  feb 69 12:05 AM', '%d %b %y %I:%M %p') => TIMESTAMP 1969-02-03 00:05:00
      strptime('2021 0 5', '%Y %U %w') => TIMESTAMP 2021-01-01 00:00:00
      strptime('2020-53-7', '%G-%V-%u') => TIMESTAMP 2021-01-03 00:00:00
      strptime('1 1', '%U %j') => error
      strptime('30.02.2020', '%d.%m.%Y') => error
      try_strptime('x', '%Y') => TIMESTAMP NULL
    `));
});
