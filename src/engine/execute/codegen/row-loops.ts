/**
 * A kernel's loop over its rows. It can be split where a step is quicker for a whole batch, as lookups in a large hash
 * table are: one loop takes the rows up to that step, and another takes them on from there.
 */

import { ZONE_ROWS } from "../../catalog/column.ts";
import { type Body, type Code, indented, PAUSE_POINT } from "./listing.ts";

export interface Split {
  /** Of the loop that ends here. */
  readonly body: Body;
  /** The most rows that one row of the loop can become. */
  readonly fanOut: number;
  /** Variables that live on from call to call: how many rows have come this far, and how many have gone on. */
  readonly arrived: Code;
  readonly left: Code;
  /** The step for the batch. */
  readonly step: Code;
}

export interface LoopParts {
  /** Run before each row, and at each pause point. Either may be empty. */
  readonly atRow: Code;
  readonly atPausePoint: Code;
  /** Present if `atRow` can leave the loop: the condition that it would not. */
  readonly mayGoOn?: Code;
  /** Whether a word is the name of a variable that belongs to one row. */
  isOfRow(word: string): boolean;
  /** Names a new array with an element for each row of a batch. */
  addArray(): Code;
}

function codeOf({ lines }: Body, { atPausePoint }: LoopParts): Code {
  let code = "";
  for (const line of lines) code += line === PAUSE_POINT ? atPausePoint : `${line}\n`;
  return code;
}

function closers(depth: number): Code {
  let code = "";
  for (let open = depth - 1; open >= 1; open--) code += `${indented("}", open)}\n`;
  return code;
}

function wordsIn(code: Code): Set<string> {
  return new Set(code.match(/\w+/g));
}

/** The condition that a kernel has stopped before all its rows were through. */
export function hasRowsLeft(splits: readonly Split[]): Code {
  return ["i < to", ...splits.map(({ arrived }) => `${arrived} > 0`)].join(" || ");
}

function nested(header: Code, body: Code, footer = ""): Code {
  return `  ${header} {\n${body.replace(/^ /gm, "   ")}  }${footer}\n`;
}

/**
 * The loops, with `i` counting the source rows. A loop can stop at any row, so
 * it runs only when no rows wait after it.
 */
export function rowLoops(splits: readonly Split[], last: Body, parts: LoopParts): Code {
  const bodies = [...splits.map((split) => split.body), last].map((each) => codeOf(each, parts));
  let code = "";
  let [condition, advance, restore, reset] = ["i < to", "i++", "", ""];
  for (const [index, split] of splits.entries()) {
    const { arrived, left, step } = split;
    const [before, after] = [bodies.slice(0, index + 1), bodies.slice(index + 1)].map((some) => wordsIn(some.join("")));
    const carried = [...after].filter((word) => word === "i" || (parts.isOfRow(word) && before.has(word)));
    const arrays = carried.map(() => parts.addArray());
    const keep = carried.map((name, i) => `${arrays[i]}[${arrived}] = ${name}; `).join("");
    const header = `for (; ${condition} && ${arrived} <= ${ZONE_ROWS - split.fanOut}; ${advance})`;
    const body = `${parts.atRow}${restore}${bodies[index]}${indented(`${keep}${arrived}++;`, split.body.depth)}\n`;
    code += nested(`if (${arrived} === 0)`, `  ${header} {\n${body}${closers(split.body.depth)}${reset}  ${step};\n`);
    [condition, advance] = [`${left} < ${arrived}`, `${left}++`];
    restore = carried.map((name, i) => `    let ${name} = ${arrays[i]}[${left}];\n`).join("");
    reset = `  if (${left} === ${arrived}) ${left} = ${arrived} = 0;\n`;
  }
  code += `  for (; ${condition}; ${advance}) {\n${parts.atRow}${restore}${bodies[splits.length]}${closers(last.depth)}${reset}`;
  const again = `(${hasRowsLeft(splits)})${parts.mayGoOn ? ` && ${parts.mayGoOn}` : ""}`;
  return `  let i = from;\n${splits.length > 0 ? nested("do", code, ` while (${again});`) : code}`;
}
