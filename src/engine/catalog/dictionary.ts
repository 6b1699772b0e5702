/** Distinct strings, numbered in order of arrival. Equal codes mean equal strings. */
export class Dictionary {
  readonly entries: string[] = [];
  readonly #codes = new Map<string, number>();

  /** The code of the text, or -1. */
  find(text: string): number {
    return this.#codes.get(text) ?? -1;
  }

  /** Only for whoever is building the dictionary: columns that have one never change it. */
  add(text: string): number {
    let code = this.#codes.get(text);
    if (code === undefined) {
      code = this.entries.push(text) - 1;
      this.#codes.set(text, code);
    }
    return code;
  }
}
