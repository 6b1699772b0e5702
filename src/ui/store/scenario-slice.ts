import type { OptionValue } from "../../engine/types/option.ts";
import type { Link } from "../../share/link.ts";
import { randomId } from "../../share/random-id.ts";
import { type DataChoice, DEFAULT_DATA, type Scenario } from "../../share/scenario.ts";
import { withStoredFiles } from "../../share/stored-files.ts";
import type { Slice } from "./store.ts";

export interface ScenarioSlice {
  readonly scenario: Scenario;
  /** Where this tab saves its work. An example or a link has no draft until it is edited. */
  readonly draftId?: string;
  /** The link that was opened, until its text, options or data change. */
  readonly opened?: Link;
  /** Shows and runs something else: a link, an example or a draft. */
  open(link: Link, draftId?: string): void;
  /** Follows typing: plans, but does not run. */
  setSql(sql: string): void;
  /** Makes an edit on the user's behalf, runs it, and offers to undo it. */
  applySql(sql: string, description: string): void;
  /** `undefined` restores the default. */
  setOption(name: string, value: OptionValue | undefined): void;
  setOptions(options: Readonly<Record<string, OptionValue | undefined>>): void;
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
    set({ draftId: get().draftId ?? randomId() });
    change({ sql: editable(sql) });
  }

  return {
    scenario: { sql: "", options: {}, data: DEFAULT_DATA },

    open(link, draftId) {
      const { storedFiles, run } = get();
      set({
        scenario: withStoredFiles({ ...link.scenario, sql: editable(link.scenario.sql) }, storedFiles),
        pinned: link.pinned && withStoredFiles(link.pinned, storedFiles),
        tab: link.tab ?? "results",
        step: link.step,
        opened: link,
        draftId,
        planned: undefined,
        result: undefined,
      });
      run();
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
      const entries = Object.entries({ ...get().scenario.options, ...options });
      const chosen = entries.filter((entry): entry is [string, OptionValue] => entry[1] !== undefined);
      change({ options: Object.fromEntries(chosen) });
      get().run();
    },

    setData(data) {
      change({ data: { ...get().scenario.data, ...data } });
      get().run();
    },
  };
};
