import { Tabs } from "radix-ui";
import type { ComponentType, ReactNode } from "react";
import { TABS, type TabName } from "../../share/scenario.ts";
import { Boundary, lazyNamed } from "../kit/boundary.tsx";
import { ResultsTab } from "../results/results-tab.tsx";
import { useStore } from "../store/store.ts";
import { VerdictStatus } from "../verdict/verdict-status.tsx";

interface Tab {
  readonly label: string;
  readonly Content: ComponentType<object>;
  /** The share of the window that it opens with, in percent. */
  readonly height: number;
}

export const tabs: Readonly<Record<TabName, Tab>> = {
  results: { label: "Results", height: 29, Content: ResultsTab },
  ctes: { label: "CTEs", height: 42, Content: lazyNamed(() => import("../ctes/ctes-tab.tsx"), "CtesTab") },
  steps: { label: "Steps", height: 60, Content: lazyNamed(() => import("../steps/steps-tab.tsx"), "StepsTab") },
  compare: {
    label: "Compare",
    height: 60,
    Content: lazyNamed(() => import("../compare/compare-tab.tsx"), "CompareTab"),
  },
  tune: { label: "Tune", height: 42, Content: lazyNamed(() => import("../tune/tune-tab.tsx"), "TuneTab") },
  duckdb: {
    label: "DuckDB's plan",
    height: 60,
    Content: lazyNamed(() => import("../foreign-plan/duckdb-tab.tsx"), "DuckDbTab"),
  },
  paste: {
    label: "Paste a plan",
    height: 60,
    Content: lazyNamed(() => import("../foreign-plan/pasted-plan-tab.tsx"), "PastedPlanTab"),
  },
};

/** `children` go at the end of the tab bar. */
export function DetailTabs({ children }: { children?: ReactNode }): ReactNode {
  const tab = useStore((state) => state.tab);
  const setTab = useStore((state) => state.setTab);
  const { label, Content } = tabs[tab];
  return (
    <Tabs.Root className="card details" value={tab} onValueChange={(name) => setTab(name as TabName)}>
      <div className="tab-bar">
        <Tabs.List className="tab-list" aria-label="Details">
          {TABS.map((name) => (
            <Tabs.Trigger key={name} value={name} className="tab">
              {tabs[name].label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <VerdictStatus />
        {children}
      </div>
      <Tabs.Content key={tab} value={tab} className="tab-content">
        <section aria-label={label}>
          <Boundary>
            <Content />
          </Boundary>
        </section>
      </Tabs.Content>
    </Tabs.Root>
  );
}
