import type { Theme } from "../../store/view-slice.ts";
import { tokenValue } from "../../theme/cte-color.ts";
import { KEYWORDS } from "../keywords.ts";
import { editor, languages } from "./monaco.ts";

export const LANGUAGE = "sql";

languages.register({ id: LANGUAGE });

languages.setLanguageConfiguration(LANGUAGE, {
  comments: { lineComment: "--", blockComment: ["/*", "*/"] },
  brackets: [["(", ")"]],
  colorizedBracketPairs: [],
  wordPattern: /[\p{L}\p{N}_]+/gu,
});

languages.setMonarchTokensProvider(LANGUAGE, {
  ignoreCase: true,
  keywords: KEYWORDS,
  tokenizer: {
    root: [
      [/--.*/, "comment"],
      [/\/\*|\{#/, "comment", "@comment"],
      [/\{[{%]|[}%]\}/, "number"],
      [/'/, "string", "@string"],
      [/"[^"]*"|`[^`]*`/, ""],
      [/\d+\.?\d*(e[+-]?\d+)?/, "number"],
      [/\.\w+/, ""],
      [/\w+/, { cases: { "@keywords": "keyword", "@default": "" } }],
    ],
    comment: [
      [/\*\/|#\}/, "comment", "@pop"],
      [/[^*#]+|./, "comment"],
    ],
    string: [
      [/[^']+/, "string"],
      [/'/, "string", "@pop"],
    ],
  },
});

/** Monaco cannot read CSS variables, so its theme is made again from the tokens in force. */
export function applyTheme(theme: Theme): void {
  // The build shortens #ffffff to #fff, which Monaco refuses.
  const color = (token: string): string => tokenValue(token).replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
  const colors = {
    "editor.background": "surface",
    "editor.foreground": "text",
    "editor.lineHighlightBackground": "sunken",
    "editor.lineHighlightBorder": "sunken",
    "editorLineNumber.foreground": "syntax-comment",
    "editorLineNumber.activeForeground": "text",
    "editorCodeLens.foreground": "text-muted",
    "editorLink.activeForeground": "accent",
    "editorError.foreground": "bad",
    "editorWarning.foreground": "warn",
    "editorWidget.background": "raised",
    "editorWidget.border": "border-strong",
    "editorSuggestWidget.selectedBackground": "accent-soft",
    "editorSuggestWidget.selectedForeground": "text",
    "editorSuggestWidget.selectedIconForeground": "accent",
    "editorSuggestWidget.highlightForeground": "accent",
    "editorSuggestWidget.focusHighlightForeground": "accent",
    focusBorder: "accent",
    "editor.placeholder.foreground": "text-muted",
  };
  editor.defineTheme(theme, {
    base: theme === "dark" ? "vs-dark" : "vs",
    inherit: false,
    rules: [
      { token: "", foreground: color("text") },
      ...["keyword", "string", "number", "comment"].map((token) => ({ token, foreground: color(`syntax-${token}`) })),
    ],
    colors: Object.fromEntries(Object.entries(colors).map(([part, token]) => [part, color(token)])),
  });
  editor.setTheme(theme);
}
