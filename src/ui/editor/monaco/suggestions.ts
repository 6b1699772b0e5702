import { callEngine } from "../../../worker/client.ts";
import { useStore } from "../../store/store.ts";
import { type Completion, completions } from "../completions.ts";
import { LANGUAGE } from "./language.ts";
import { type IDisposable, languages, rangeOf } from "./monaco.ts";

const { Field, Reference, Struct, Text, Function: Call, Keyword } = languages.CompletionItemKind;

const KINDS: Readonly<Record<Completion["kind"], languages.CompletionItemKind>> = {
  column: Field,
  cte: Reference,
  table: Struct,
  word: Text,
  function: Call,
  keyword: Keyword,
};

const provider: languages.CompletionItemProvider = {
  triggerCharacters: ["."],
  async provideCompletionItems(model, position, _context, token) {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    const { signal } = controller;
    const { scenario, planned } = useStore.getState();
    const end = model.getOffsetAt(position);
    const start = end - model.getWordUntilPosition(position).word.length;
    const range = rangeOf(model, { start, end });
    const [tables, functions] = await Promise.all([
      callEngine("tables", [{ ...scenario, sql: planned?.scenario.sql ?? "" }], { signal }).catch(() => []),
      callEngine("functions", [], { signal }).catch(() => []),
    ]);
    const ctes = planned?.ctes.map(({ name }) => name) ?? [];
    const suggestions = completions(scenario.sql, start, { tables, functions, ctes }).map((completion, rank) => ({
      label: { label: completion.label, description: completion.detail },
      kind: KINDS[completion.kind],
      insertText: completion.text,
      documentation: completion.summary,
      sortText: String(rank).padStart(6, "0"),
      range,
    }));
    return { suggestions };
  },
};

export function offerSuggestions(): IDisposable[] {
  return [languages.registerCompletionItemProvider(LANGUAGE, provider)];
}
