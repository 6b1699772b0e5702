import { MAX_KERNEL_VARIABLES, overLimit } from "../../common/limits.ts";

/** JavaScript source, made only of the generator's own words and numbers. */
export type Code = string;

/** Stands at the start of an inner loop's body, where a resumable kernel may pause. */
export const PAUSE_POINT = Symbol("pause point");

/** The body of a loop over rows. */
export interface Body {
  readonly lines: readonly (Code | typeof PAUSE_POINT)[];
  /** The indentation at its end, where blocks may still be open. */
  readonly depth: number;
}

const LONGEST_STEM = 40;
const INDENTS = Array.from({ length: 13 }, (_, depth) => "  ".repeat(depth));

export function indented(code: Code, depth: number): Code {
  return INDENTS[Math.min(depth, INDENTS.length - 1)] + code;
}

/** The code for one row, as it is written: its lines, its blocks, and the names of its variables. */
export class Listing {
  /** How many blocks it has, nearly all of which run for only some rows. */
  branches = 0;
  protected readonly rowVariables = new Set<Code>();
  #lines: (Code | typeof PAUSE_POINT)[] = [];
  /** For each open block, from the body of the loop over the rows, the names given to pure expressions in it. */
  #blocks: Map<Code, Code>[] = [new Map()];
  #enclosures = 0;
  #nameCount = 0;
  #labelCount = 0;

  /** A name for a variable that belongs to the current row. */
  fresh(stem: string): Code {
    const name = this.outerName(stem);
    this.rowVariables.add(name);
    return name;
  }

  label(word: string): Code {
    return `${word}_${this.#labelCount++}`;
  }

  line(code: Code): void {
    this.#lines.push(indented(code, this.#blocks.length + 1));
  }

  /** Leaves room for a line that can be written only later. */
  reserveLine(): (code: Code) => void {
    this.line("");
    const [lines, at] = [this.#lines, this.#lines.length - 1];
    return (code) => {
      lines[at] = `${lines[at] as Code}${code}`;
    };
  }

  /** Names a pure expression. The same one is computed only once on any path. */
  define(code: Code, stem = "v"): Code {
    for (let depth = this.#blocks.length - 1; depth >= 0; depth--) {
      const known = this.#blocks[depth].get(code);
      if (known) return known;
    }
    const name = this.evaluate(code, stem);
    this.#blocks[this.#blocks.length - 1].set(code, name);
    return name;
  }

  /** Names an expression that has effects. */
  evaluate(code: Code, stem = "v"): Code {
    const name = this.fresh(stem);
    this.line(`const ${name} = ${code};`);
    return name;
  }

  variable(initial: Code, stem: string): Code {
    const name = this.fresh(stem);
    this.line(`let ${name} = ${initial};`);
    return name;
  }

  /** Opens a block that runs to the end of the enclosing one. */
  open(header: Code): void {
    this.branches++;
    this.line(`${header} {`);
    this.#blocks.push(new Map());
  }

  openLoop(header: Code): void {
    this.open(header);
    this.#lines.push(PAUSE_POINT);
  }

  /** Emits `body`, and closes any blocks that it leaves open. */
  enclose(body: () => void): void {
    const depth = this.#blocks.length;
    this.#enclosures++;
    body();
    this.#enclosures--;
    while (this.#blocks.length > depth) {
      this.#blocks.pop();
      this.line("}");
    }
  }

  block(header: Code, body: () => void): void {
    this.enclose(() => {
      this.open(header);
      body();
    });
  }

  /** Some code for the row is still to come after the open blocks. */
  protected get isEnclosed(): boolean {
    return this.#enclosures > 0;
  }

  protected get body(): Body {
    return { lines: this.#lines, depth: this.#blocks.length + 1 };
  }

  /** Gives the body so far, and starts a new one, in which all names stay known. */
  protected takeBody(): Body {
    const { body } = this;
    this.#lines = [];
    this.#blocks = [new Map(this.#blocks.flatMap((defined) => [...defined]))];
    return body;
  }

  /** A name for a variable outside the loops. */
  protected outerName(stem: string): Code {
    if (this.#nameCount === MAX_KERNEL_VARIABLES)
      throw overLimit("The number of values that are computed for one row", MAX_KERNEL_VARIABLES);
    return `${stem.slice(0, LONGEST_STEM).replace(/[^a-z0-9]/gi, "") || "operator"}_${this.#nameCount++}`;
  }
}
