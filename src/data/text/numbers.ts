import { type Exact, toExact } from "../../engine/types/value.ts";
import type { ImportOptions } from "../import-options.ts";

export type DecimalMark = NonNullable<ImportOptions["decimalMark"]>;

/** A leading zero marks a code, such as a postcode, and so is no number. */
const PLAIN_INTEGER = /^-?(?:0|[1-9]\d*)$/;
const PLAIN_NUMBER = /^-?(?:0|[1-9]\d{0,37})(?:\.\d+)?$/;
const PHONE_NUMBER = /^\+[\d ]{8,}$/;
const NOT_FINITE = /^[-+]?(?:nan|inf|infinity)$/i;
const CURRENCY = /^([-+(]?)(\p{Sc}) ?| ?(\p{Sc})(?=\)?$)/u;

function spelling(mark: string, groupMark: string): RegExp {
  const whole = String.raw`0|[1-9]\d{0,37}|[1-9]\d{0,2}(?:[${groupMark} '’]\d{3})+`;
  return new RegExp(String.raw`^([-+]?)(${whole}|(?=[${mark}]\d))(?:[${mark}](\d+))?(e[-+]?\d+)?$`, "i");
}

const SPELLINGS = { point: spelling(".", ","), comma: spelling(",", ".") };

const [MINUS, ZERO] = ["-", "0"].map((character) => character.charCodeAt(0));
const MARK_CODES = { point: ".".charCodeAt(0), comma: ",".charCodeAt(0) };
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** The common case, without a pattern: up to 15 digits, so that the one division rounds correctly. */
function shortNumber(text: string, markCode: number): number | undefined {
  const start = text.charCodeAt(0) === MINUS ? 1 : 0;
  if (text.length === start || text.length > 15) return undefined;
  let digits = 0;
  let wholeEnd = text.length;
  for (let i = start; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + code - ZERO;
    else if (code === markCode && wholeEnd === text.length && i + 1 < text.length) wholeEnd = i;
    else return undefined;
  }
  if (wholeEnd > start + 1 && text.charCodeAt(start) === ZERO) return undefined;
  const value = wholeEnd === text.length ? digits : digits / POWERS_OF_TEN[text.length - wholeEnd - 1];
  return start ? -value : value;
}

export function plainInteger(text: string): Exact | undefined {
  return shortNumber(text, -1) ?? (PLAIN_INTEGER.test(text) ? toExact(BigInt(text)) : undefined);
}

/** Reads the numbers of one column, as spreadsheets write them. All must be in one currency, or none. */
export class NumberSpelling {
  #currency?: string;

  constructor(private readonly mark: DecimalMark) {}

  integer(text: string): Exact | undefined {
    return plainInteger(this.#plain(text) ?? "");
  }

  double(text: string): number | undefined {
    const short = shortNumber(text, MARK_CODES[this.mark]);
    if (short !== undefined) return short;
    if (this.mark === "point" && PLAIN_NUMBER.test(text)) return Number(text);
    if (NOT_FINITE.test(text)) return Number(text.replace(/inf.*/i, "Infinity"));
    const value = Number(this.#plain(text));
    return Number.isFinite(value) ? value : undefined;
  }

  #plain(written: string): string | undefined {
    let text = written.normalize("NFKC").replace("−", "-");
    if (PHONE_NUMBER.test(text)) return undefined;
    const currency = CURRENCY.exec(text);
    if (currency) {
      const symbol = currency[2] ?? currency[3];
      this.#currency ??= symbol;
      if (symbol !== this.#currency) return undefined;
      text = text.replace(CURRENCY, "$1");
    }
    const parts = SPELLINGS[this.mark].exec(text.replace(/^\((.*)\)$|^(.*)-$/, "-$1$2"));
    if (!parts) return undefined;
    const [, sign, whole, fraction, exponent = ""] = parts;
    return `${sign === "-" ? "-" : ""}${whole.replace(/\D/g, "") || "0"}${fraction ? `.${fraction}` : ""}${exponent}`;
  }
}
