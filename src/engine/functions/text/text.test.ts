import { describe, expect, it } from "vitest";
import { value } from "../../testing/sql.ts";
import { expectResults } from "../testing/results.ts";
import { graphemes } from "./compose.ts";

describe("text functions", () => {
  it("take text apart as Unicode's rules do, whichever characters it has", () => {
    const segmenter = new Intl.Segmenter();
    const codes = [...Array(0x20000).keys()].filter((code) => code < 0xd800 || code > 0xdfff);
    const texts = codes.map((code) => `é${String.fromCodePoint(code, code)}a`);
    const differs = (text) => graphemes(text).length !== [...segmenter.segment(text)].length;
    expect(texts.filter(differs)).toEqual([]);
  });

  it("count code points", () =>
    expectResults(`
      length('a😀é') => BIGINT 3
      strlen('a😀é') => BIGINT 7
      substring('a😀bc', 2, 2) => VARCHAR 😀b
      left('😀😀😀', -1) => VARCHAR 😀😀
      right('a😀b', 2) => VARCHAR 😀b
      strpos('😀😀x', 'x') => BIGINT 3
      lpad('x', 4, '😀é') => VARCHAR 😀é😀x
      translate('a😀b', '😀a', 'x') => VARCHAR xb
      translate('a]^-b', ']^-', '12') => VARCHAR a12b
      rtrim('a😀😀', '😀') => VARCHAR a
      ascii('😀') => INTEGER 128512
      reverse('a👩‍🚀b') => VARCHAR b👩‍🚀a
    `));

  it("translate by a very long list of characters", async () => {
    const list = "chr(10) || '😀' || string_agg(chr((70000 + 2 * i)::INTEGER), '')";
    expect(await value(`SELECT translate('a😀' || chr(10) || chr(70002), ${list}, 'xy') FROM range(300000) r(i)`)).toBe(
      "ayx",
    );
  });

  it("take substrings from either end", () =>
    expectResults(`
      substring('hello', 0, 2) => VARCHAR h
      substring('hello', -2) => VARCHAR lo
      substring('hello', 3, -2) => VARCHAR he
      substring('hello', -7, 3) => VARCHAR h
      substring('hello', 10, -7) => VARCHAR llo
      substring('héllo', 0, -1) => VARCHAR
      substring('héllo', -8, 4) => VARCHAR h
      substring('héllo', 8, -4) => VARCHAR lo
      substring('héllo', -2, -8) => VARCHAR hél
      substring('hello', 9) => VARCHAR
      split_part('aaa', 'aa', -1) => VARCHAR a
      substring('hello', 4294967296) => error
      split_part('a,b,c', ',', -1) => VARCHAR c
    `));

  it("change case one character at a time", () =>
    expectResults(`
      upper('straße ᾳ') => VARCHAR STRAẞE ᾼ
      lower('ΟΔΟΣ İ') => VARCHAR οδοσ i
      strip_accents('Mühleisen') => VARCHAR Muhleisen
    `));

  it("join and replace", () =>
    expectResults(`
      concat('a', NULL, 1.50) => VARCHAR a1.50
      concat_ws('-', 'a', NULL, '', 'b') => VARCHAR a--b
      concat_ws(NULL, 'a') => VARCHAR NULL
      'a' || 1 => VARCHAR a1
      replace('aaa', 'aa', '$&') => VARCHAR $&a
      repeat('ab', -1) => VARCHAR
      rpad('abc', 2, '') => VARCHAR ab
      rpad('abc', 5, '') => error
    `));

  it("match wildcards", () =>
    expectResults(`
      'abc' LIKE 'a%' => BOOLEAN true
      'aba' LIKE 'ab%ba' => BOOLEAN false
      'abcde' LIKE '%b%d%' => BOOLEAN true
      'a😀c' LIKE 'a_c' => BOOLEAN true
      'abc' LIKE 'a.c_%' => BOOLEAN false
      'a%' LIKE 'a!%' ESCAPE '!' => BOOLEAN true
      'ab' LIKE 'a!' ESCAPE '!' => error
      'ÉA' ILIKE 'é_' => BOOLEAN true
      'b-' GLOB '[a-c][!a]*' => BOOLEAN true
      'a' GLOB '[a' => BOOLEAN false
    `));

  it("give regular expressions RE2's meaning", () =>
    expectResults(String.raw`
      regexp_matches('a' || chr(13), 'a.') => BOOLEAN true
      regexp_matches(chr(160), '\s') => BOOLEAN false
      regexp_matches('É', '(?i)é') => BOOLEAN true
      regexp_matches('a', '(?=a)') => error
      regexp_full_match('ab', 'a|ab') => BOOLEAN true
      regexp_full_match('ab', '[[:alpha:]]+') => BOOLEAN true
      regexp_extract('x12y', '(\d)(\d)', 2) => VARCHAR 2
      regexp_replace('abc', 'b*', '-', 'g') => VARCHAR -a-c-
      regexp_replace('a😀', '(?:|x)+', '-', 'g') => VARCHAR -a-😀-
      regexp_replace('abc', '(b)', '[\0\1\\]') => VARCHAR a[bb\]c
      regexp_replace('abc', 'b', '\2') => VARCHAR abc
      regexp_replace('a.', '.', 'b', 'l') => VARCHAR ab
      regexp_matches('a', 'a', 'g') => error
      regexp_extract('a', 'a', NULL) => VARCHAR
    `));

  it("encode", () =>
    expectResults(`
      md5('é') => VARCHAR 66ddcd97cfdeabb2f6fb8a999b4bc76f
      md5(repeat('aé😀', 2000)) => VARCHAR 045b9d62f4ba4f010bd32e5efaad2ae2
      sha1('a') => VARCHAR 86f7e437faa5a7fce15d1ddcb9eaeaea377667b8
      sha256('') => VARCHAR e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
      hex(-1) => VARCHAR FFFFFFFFFFFFFFFF
      bin('a') => VARCHAR 01100001
      to_base(255, 36, 3) => VARCHAR 073
      url_encode('a b/é!') => VARCHAR a%20b%2F%C3%A9%21
      url_decode('%41%zz') => VARCHAR A%zz
      url_decode('%ff') => error
      chr(55296) => error
      levenshtein('kitten', 'sitting') => BIGINT 3
    `));

  it("fill in templates", () =>
    expectResults(`
      format('{1}{0:*^5}|{2:,.2f}', 'a', 'b', 1234.5) => VARCHAR b**a**|1,234.50
      format('{} {}', 1) => error
      printf('%05d|%-4s|%#x|%%', -7, 'é', 255) => VARCHAR -0007|é   |0xff|%
      printf('%.2f %.0f %.1e %g', 0.125, 2.5, 1234.5, 0.00001) => VARCHAR 0.12 2 1.2e+03 1e-05
      printf('%d', 'a') => error
    `));
});
