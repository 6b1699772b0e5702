import type { Options, OptionValue } from "../../engine/types/option.ts";
import { type Example, examples } from "../../examples/index.ts";
import type { Link } from "../../share/link.ts";
import { randomId } from "../../share/random-id.ts";
import { type DataChoice, DEFAULT_DATA, definedOptions, type Scenario } from "../../share/scenario.ts";
import { withStoredFiles } from "../../share/stored-files.ts";
import { changedSpan } from "../editor/changed-span.ts";
import type { Slice } from "./store.ts";

export interface ScenarioSlice {
  readonly scenario: Scenario;
  /** Where this tab saves its work. An example or a link has no draft until it is edited. */
  readonly draftId?: string;
  /** The link that was opened, until its text, options or data change. */
  readonly opened?: Link;
  /** The example that the text is, or was before small edits. */
  readonly lesson?: Example;
  /** The scenario right after an edit that replaced most of the text. */
  readonly pasted?: Scenario;
  /** Shows and runs something else: a link, an example or a draft. */
  open(link: Link, draftId?: string): void;
  /** Follows typing: plans, but does not run. */
  setSql(sql: string): void;
  /** Makes an edit on the user's behalf, runs it, and offers to undo it. */
  applySql(sql: string, description: string): void;
  /** `undefined` restores the default. */
  setOption(name: string, value: OptionValue | undefined): void;
  setOptions(options: Options): void;
  setData(change: Partial<DataChoice>): void;
}

/** The text as editors hold it, so that the engine's offsets are the editor's. */
function editable(sql: string): string {
  return sql.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

export const createScenarioSlice: Slice<ScenarioSlice> = (set, get) => {
  function change(part: Partial<Scenario>): void {
    set({ scenario: { ...get().scenario, ...part }, opened: undefined });
  }

  function edit(sql: string): void {
    const { draftId, lesson, scenario } = get();
    const { start, end } = changedSpan(scenario.sql, sql);
    const replaced = end - start >= scenario.sql.length / 2;
    const next = { ...scenario, sql: editable(sql) };
    set({
      scenario: next,
      opened: undefined,
      draftId: draftId ?? randomId(),
      lesson: replaced ? undefined : lesson,
      pasted: replaced ? next : undefined,
    });
  }

  return {
    scenario: { sql: "", options: {}, data: DEFAULT_DATA },

    open(link, draftId) {
      const { storedFiles, status, run, planThenRun } = get();
      const lesson = examples.find(({ sql }) => sql === link.scenario.sql);
      set({
        scenario: withStoredFiles({ ...link.scenario, sql: editable(link.scenario.sql) }, storedFiles),
        pinned: link.pinned && withStoredFiles(link.pinned, storedFiles),
        tab: link.tab ?? "results",
        step: link.step,
        opened: link,
        lesson,
        draftId,
        planned: undefined,
        result: undefined,
        planError: undefined,
      });
      if (lesson && status === "idle") planThenRun();
      else run();
    },

    setSql(sql) {
      edit(sql);
      get().plan();
    },

    applySql(sql, description) {
      const before = get().scenario.sql;
      edit(sql);
      const after = get().scenario.sql;
      get().run();
      get().toast(description, {
        applies: (state) => state.scenario.sql === after,
        label: "Undo",
        perform() {
          edit(before);
          get().run();
        },
      });
    },

    setOption: (name, value) => get().setOptions({ [name]: value }),

    setOptions(options) {
      change({ options: definedOptions({ ...get().scenario.options, ...options }) });
      get().run();
    },

    setData(data) {
      change({ data: { ...get().scenario.data, ...data } });
      get().run();
    },
  };
};
