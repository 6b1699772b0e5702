import { compareText, ordersNatively } from "../../types/order.ts";
import { TextWriter } from "../../types/text-writer.ts";

const FEWEST_SAMPLED = 64;

/**
 * Turns away texts that cannot be among the first `keep`, as they are computed, so that those are never stored. The bar
 * is the last of the best `keep` of a sample.
 */
export class LeadingTexts {
  readonly #sign: number;
  readonly #sample: string[] = [];
  #bar: string | undefined;
  readonly #barBytes = new TextWriter();
  #admitted = 0;
  /** Sampling starts again after so many have been admitted, so that it stays cheap when each text beats the last. */
  #nextSample = 0;

  constructor(
    readonly keep: number,
    descending: boolean,
  ) {
    this.#sign = descending ? -1 : 1;
  }

  /** A test that needs no string. A text that passes must still be admitted. */
  mayAdmit(text: TextWriter): boolean {
    return this.#bar === undefined || this.#sign * text.compareTo(this.#barBytes) <= 0;
  }

  admits(text: string): boolean {
    const bar = this.#bar;
    if (bar !== undefined && (this.#sign > 0 ? text > bar : text < bar)) return false;
    if (++this.#admitted > this.#nextSample && this.#sample.push(text) >= 2 * this.keep + FEWEST_SAMPLED)
      this.#raiseBar();
    return true;
  }

  #raiseBar(): void {
    this.#sample.sort((a, b) => this.#sign * compareText(a, b)).length = this.keep;
    this.#nextSample = 1.25 * this.#admitted;
    const last = this.#sample[this.keep - 1];
    if (!ordersNatively(last)) return;
    this.#bar = last;
    this.#barBytes.start().text(last);
  }
}
