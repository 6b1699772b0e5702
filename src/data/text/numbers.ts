import { type Exact, toExact } from "../../engine/types/value.ts";
import type { ImportOptions } from "../import-options.ts";
import { MARK_CODES, plainLong, plainNumber } from "./plain-cells.ts";

export type DecimalMark = NonNullable<ImportOptions["decimalMark"]>;

/** A leading zero marks a code, such as a postcode, and so is no number. */
const PLAIN_INTEGER = /^-?(?:0|[1-9]\d*)$/;
const PLAIN_NUMBER = /^-?(?:0|[1-9]\d{0,37})(?:\.\d+)?$/;
const PHONE_NUMBER = /^\+[\d ]{8,}$/;
const NOT_FINITE = /^[-+]?(?:nan|inf|infinity)$/i;
/** Not every ISO code, since some are words too: TOP 10, PHP 8. */
const CODES = "USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|BRL|MXN|ZAR|SGD|HKD|KRW|AED|ILS|UAH|RUB";
const WORDS = String.raw`${CODES}|zł|kr\.?|Kč|Ft|lei|Fr\.|руб\.?|грн\.?|元|円`;
const SYMBOL = String.raw`[A-Z]{0,2}\p{Sc}`;
const CURRENCY = new RegExp(String.raw`^([-+(]?)(${SYMBOL}|(?:${WORDS})(?= )) *| *(${SYMBOL}|${WORDS})(?=\)?$)`, "u");
/** No number is longer, and the patterns should not be tried on pages of text. */
const LONGEST_NUMBER = 400;

function spelling(mark: string, groupMark: string): RegExp {
  const whole = String.raw`0|[1-9]\d{0,37}|[1-9]\d{0,2}(?:[${groupMark} '’]\d{3})+`;
  return new RegExp(String.raw`^([-+]?)(${whole}|(?=[${mark}]\d))(?:[${mark}](\d+))?(e[-+]?\d+)?$`, "i");
}

const SPELLINGS = { point: spelling(".", ","), comma: spelling(",", ".") };

export function plainInteger(text: string): Exact | undefined {
  const plain = plainLong(text);
  if (!Number.isNaN(plain)) return plain;
  return PLAIN_INTEGER.test(text) ? toExact(BigInt(text)) : undefined;
}

/** Reads the numbers of one column, as spreadsheets write them. All must be in one currency, or none. */
export class NumberSpelling {
  #currency?: string;

  constructor(private readonly mark: DecimalMark) {}

  integer(text: string): Exact | undefined {
    return plainInteger(this.#plain(text) ?? "");
  }

  /** Not for amounts of money, which must add up exactly. */
  double(text: string): number | undefined {
    const value = this.amount(text);
    return this.#currency === undefined ? value : undefined;
  }

  /** The value times 10 to the `scale`, if that is whole. */
  scaled(text: string, scale: number): Exact | undefined {
    const [whole, fraction = ""] = this.#plain(text)?.split(".") ?? [];
    if (whole === undefined || /e/i.test(whole + fraction) || /[1-9]/.test(fraction.slice(scale))) return undefined;
    const digits = whole + fraction.slice(0, scale).padEnd(scale, "0");
    return digits.length < 16 ? Number(digits) + 0 : toExact(BigInt(digits));
  }

  /** The nearest double, with or without a currency. */
  amount(text: string): number | undefined {
    const short = plainNumber(text, 0, text.length, MARK_CODES[this.mark]);
    if (!Number.isNaN(short)) return short;
    if (this.mark === "point" && PLAIN_NUMBER.test(text)) return Number(text);
    if (NOT_FINITE.test(text)) return Number(text.replace(/inf.*/i, "Infinity"));
    const value = Number(this.#plain(text));
    return Number.isFinite(value) ? value : undefined;
  }

  #plain(written: string): string | undefined {
    if (written.length > LONGEST_NUMBER) return undefined;
    let text = written.normalize("NFKC").replace("−", "-");
    if (PHONE_NUMBER.test(text)) return undefined;
    const currency = CURRENCY.exec(text);
    if (currency) {
      const symbol = currency[2] ?? currency[3];
      this.#currency ??= symbol;
      if (symbol !== this.#currency) return undefined;
      text = text.replace(CURRENCY, "$1");
      // The Accounting format writes zero as a dash.
      if (text === "-") return "0";
    }
    const parts = SPELLINGS[this.mark].exec(text.replace(/^\((.*)\)$|^(.*)-$/, "-$1$2"));
    if (!parts) return undefined;
    const [, sign, whole, fraction, exponent = ""] = parts;
    return `${sign === "-" ? "-" : ""}${whole.replace(/\D/g, "") || "0"}${fraction ? `.${fraction}` : ""}${exponent}`;
  }
}
