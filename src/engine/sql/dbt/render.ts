import { SqlError } from "../../types/errors.ts";
import { type Edit, editedSource, plainSource, type Source } from "../source.ts";
import { resolveExpression } from "./jinja.ts";

const TAG_START = /\{[{%#]/;
const SQL_LANDMARK = /--[^\n\r]*|\/\*.*?(?:\*\/|$)|(?<![\w$])(\$\w*\$).*?(?:\1|$)|\b[eE]'|['"`]|\{[{%#]/gs;
/** Other dialects' comments and triple quotes hide tags and quotes too. */
const FOREIGN_LANDMARK = new RegExp(`(?:#|//)[^\\n\\r]*|"""(?!").*?"""|'''(?!').*?'''|${SQL_LANDMARK.source}`, "gs");
const TAG_LANDMARK = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%\}|[{}]/gs;
const BLOCK_START = /\{[%#]/g;

/** Inside quotes, other braces are somebody's text. */
const QUOTED_TAG = /\{\{-?\s*(?:(?:var|env_var|ref|source)\s*\(|(?:dbt|target)\.|run_started_at|this\b)/y;

const INCREMENTAL = /^(?:(not\s+)?is_incremental\s*\(\s*\)|is_incremental\s*\(\s*\)\s+and\b(?!.*\bor\b).*)$/s;
const MACRO = /\{\{ (?:var\(')?([\w.]*).*? \}\}/g;

interface Tag {
  readonly start: number;
  readonly end: number;
  /** Without its braces, and the dashes that trim space. */
  readonly body: string;
}

/** Turns a dbt model into SQL, as for a full refresh. */
class Renderer {
  private readonly edits: Edit[] = [];
  /** The IF blocks whose chosen branch we are in. */
  private readonly open: Tag[] = [];

  constructor(
    private readonly text: string,
    private readonly foreign: boolean,
  ) {}

  render(): Source {
    const landmark = this.foreign ? FOREIGN_LANDMARK : SQL_LANDMARK;
    for (let found = this.find(landmark, 0); found; ) found = this.find(landmark, this.read(found[0], found.index));
    if (this.open.length > 0) this.unclosed(this.open[0].start);
    return editedSource(this.text, this.edits);
  }

  private find(pattern: RegExp, from: number): RegExpExecArray | null {
    pattern.lastIndex = from;
    return pattern.exec(this.text);
  }

  private unclosed(start: number): never {
    throw new SqlError("syntax", `This ${this.text.slice(start, start + 2)} is never closed`, {
      start,
      end: start + 2,
    });
  }

  /** Deals with what starts at a landmark, and gives the offset after it. */
  private read(landmark: string, start: number): number {
    if (/^[eE]?['"`]$/.test(landmark))
      return this.quoted(start + landmark.length - 1, this.foreign || landmark.length > 1);
    if (landmark[0] !== "{") return start + landmark.length;
    const tag = this.tagAt(start);
    if (landmark === "{{") {
      const isInName = /\w/.test(this.text[start - 1] ?? "") || /\w/.test(this.text[tag.end] ?? "");
      const sql = resolveExpression(tag.body);
      this.edits.push({ ...tag, text: isInName ? asName(sql) : sql });
      return tag.end;
    }
    const end = landmark === "{%" ? this.block(tag) : tag.end;
    this.edits.push({ start, end, text: " " });
    return end;
  }

  private tagAt(start: number): Tag {
    const end = this.text[start + 1] === "#" ? this.text.indexOf("#}", start + 2) + 2 : this.tagEnd(start);
    if (end < start + 4) this.unclosed(start);
    return {
      start,
      end,
      body: this.text
        .slice(start + 2, end - 2)
        .replace(/^[-+]|[-+]$/g, "")
        .trim(),
    };
  }

  private tagEnd(start: number): number {
    let depth = this.text[start + 1] === "{" ? 2 : 1;
    for (
      let found = this.find(TAG_LANDMARK, start + 2);
      found;
      found = this.find(TAG_LANDMARK, TAG_LANDMARK.lastIndex)
    ) {
      depth += found[0] === "{" ? 1 : found[0].endsWith("}") ? -1 : 0;
      if (depth === 0) return TAG_LANDMARK.lastIndex;
    }
    return -1;
  }

  /** A string with an unknown variable in it is unknown as a whole. */
  private quoted(open: number, backslashes: boolean): number {
    const { text } = this;
    const inside: Edit[] = [];
    let at = open + 1;
    while (at < text.length && (text[at] !== text[open] || text[at + 1] === text[open])) {
      const tag = text[at] === "{" && this.find(QUOTED_TAG, at) && this.tagEnd(at) > 0 && this.tagAt(at);
      if (tag) inside.push({ ...tag, text: resolveExpression(tag.body) });
      at = tag ? tag.end : at + (text[at] === text[open] || (backslashes && text[at] === "\\") ? 2 : 1);
    }
    const unknown = inside.find((edit) => edit.text.startsWith("{{"));
    if (unknown && text[open] === "'" && at < text.length)
      this.edits.push({ start: open, end: at + 1, text: unknown.text });
    else
      for (const edit of inside)
        this.edits.push({ ...edit, text: text[open] === "'" ? edit.text : asName(edit.text).replaceAll('"', "") });
    return at + 1;
  }

  /** The offset at which SQL goes on after a block tag. */
  private block(tag: Tag): number {
    const word = keyword(tag);
    if (word === "if") return this.choose(tag);
    if (!["else", "elif", "endif"].includes(word) || !this.open.pop()) this.refuse(tag);
    let last = tag;
    while (keyword(last) !== "endif") last = this.nextBranch(last);
    return last.end;
  }

  private choose(first: Tag): number {
    let tag = first;
    while (keyword(tag) === "if" || keyword(tag) === "elif") {
      const [, negated] =
        INCREMENTAL.exec(
          tag.body
            .slice(keyword(tag).length)
            .trim()
            .replace(/^\((.*)\)$/s, "$1"),
        ) ?? this.refuse(tag);
      if (negated) break;
      tag = this.nextBranch(tag);
    }
    if (keyword(tag) !== "endif") this.open.push(first);
    return tag.end;
  }

  /** The ELIF, ELSE or ENDIF that ends a branch. */
  private nextBranch(branch: Tag): Tag {
    for (let depth = 0, tag = branch; ; ) {
      tag = this.tagAt((this.find(BLOCK_START, tag.end) ?? this.unclosed(branch.start)).index);
      const word = this.text[tag.start + 1] === "%" ? keyword(tag) : "";
      if (depth === 0 && ["elif", "else", "endif"].includes(word)) return tag;
      depth += word === "if" || word === "for" ? 1 : word === "endif" || word === "endfor" ? -1 : 0;
    }
  }

  private refuse(tag: Tag): never {
    const advice = "Paste the compiled SQL instead: `dbt compile` writes it to target/compiled";
    const { start, end } = tag;
    throw new SqlError("unsupported", `The Jinja block {% ${keyword(tag)} %} is not supported yet. ${advice}`, {
      start,
      end,
    });
  }
}

function keyword({ body }: Tag): string {
  return /^\w*/.exec(body)?.[0] ?? "";
}

/** As part of a name, a macro that we do not know is its own name. */
function asName(sql: string): string {
  return sql.replace(MACRO, (_, name: string) => name.replaceAll(".", "_"));
}

/** The pass before the lexer. For `foreign`, see `Lexer`. */
export function renderDbt(text: string, foreign: boolean): Source {
  return TAG_START.test(text) ? new Renderer(text, foreign).render() : plainSource(text);
}
