/** JavaScript's regular expressions are fast but backtrack, so they get only what they provably finish. */

export interface NativeTranslation {
  /** Means to JavaScript, under the `u` flag, what the pattern means to RE2. */
  readonly source: string;
  /** On text up to this long, even the worst search takes few steps. */
  readonly maxLength: number;
}

const MAX_STEPS = 2 ** 22;
const MAX_SOURCE_LENGTH = 500;

const ESCAPE = String.raw`\\[dDwWnt$()*+./?[\\\]^{|}]`;
const RANGE = "a-z|A-Z|0-9|a-f|A-F|1-9";
const CLASS = String.raw`\[\^?(?:${RANGE}|${ESCAPE}|\\s|[^[\]\\^-])+-?\]`;
const ATOM = String.raw`${ESCAPE}|\\[sS]|${CLASS}|[^$()*+?[\\\]^{|}]`;
const REPEAT = String.raw`[*+?]|\{(?:0|[1-9]\d?)(?:,(?:[1-9]\d?)?)?\}`;

/** Only single characters repeat: a group that repeats is what makes backtracking exponential. */
const TOKEN = new RegExp(String.raw`(${ATOM})(?:(${REPEAT})(\??))?|\((?:\?:)?|[)|^$]`, "guy");

const SPACE = String.raw`\t\n\f\r `;

function translateAtom(atom: string, dotAll: boolean): string {
  if (atom === ".") return dotAll ? "[^]" : "[^\\n]";
  if (atom === "\\s" || atom === "\\S") return `[${atom === "\\S" ? "^" : ""}${SPACE}]`;
  return atom.replace(/\\./g, (sequence) => (sequence === "\\s" ? SPACE : sequence));
}

/** Undefined for a pattern outside the subset on which the two engines agree. */
export function translateToNative(pattern: string, dotAll: boolean): NativeTranslation | undefined {
  if (pattern.length > MAX_SOURCE_LENGTH) return undefined;
  let source = "";
  let read = 0;
  let paths = pattern.length + 1;
  let repeats = 0;
  for (const [token, atom, repeat = "", lazy = ""] of pattern.matchAll(TOKEN)) {
    read += token.length;
    source += atom === undefined ? token : translateAtom(atom, dotAll) + repeat + lazy;
    if (token === "|" || repeat === "?") paths *= 2;
    else if (/^\{\d+\}$/.test(repeat)) paths += paths * Math.ceil(Number(repeat.slice(1, -1)) / pattern.length);
    else if (repeat !== "") repeats++;
  }
  if (read < pattern.length || paths > MAX_STEPS || !isValid(source)) return undefined;
  // A search tries each start and each length of each repeat: at most n^(k+1) / (k+1)! ways for k repeats.
  let budget = MAX_STEPS / paths;
  for (let i = 2; i <= repeats + 1; i++) budget *= i;
  return { source, maxLength: repeats > 20 ? 0 : budget ** (1 / (repeats + 1)) - repeats };
}

function isValid(source: string): boolean {
  try {
    return Boolean(new RegExp(source, "u"));
  } catch {
    return false;
  }
}
