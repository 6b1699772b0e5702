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

export function plainInteger(text: string): Exact | undefined {
  if (!PLAIN_INTEGER.test(text)) return undefined;
  return text.length <= 15 ? Number(text) : toExact(BigInt(text));
}

/** Reads the numbers of one column, as spreadsheets write them. All must be in one currency, or none. */
export class NumberSpelling {
  #currency?: string;

  constructor(private readonly mark: DecimalMark) {}

  integer(text: string): Exact | undefined {
    return plainInteger(this.#plain(text) ?? "");
  }

  double(text: string): number | undefined {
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
