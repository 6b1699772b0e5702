import { Maximize2, Minimize2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Group, Panel, Separator, useDefaultLayout, usePanelRef } from "react-resizable-panels";
import { EditorPane } from "../editor/editor-pane.tsx";
import { Boundary } from "../kit/boundary.tsx";
import { IconButton } from "../kit/controls.tsx";
import { PlanPane } from "../plan/plan-pane.tsx";
import { readPreference, writePreference } from "../store/preferences.ts";
import { useStore } from "../store/store.ts";
import { DetailTabs, tabs } from "./detail-tabs.tsx";

const storage = { getItem: readPreference, setItem: writePreference };

function PlanCard({ side }: { side: "logical" | "physical" }): ReactNode {
  return (
    <div className="card plan-pane-card">
      <Boundary>
        <PlanPane side={side} />
      </Boundary>
    </div>
  );
}

/** For a phone or an iframe. Monaco is poor under a finger, so the editor stays plain. */
export function StackedPanes(): ReactNode {
  return (
    <div className="stacked-panes">
      <EditorPane plain />
      <PlanCard side="logical" />
      <PlanCard side="physical" />
      <DetailTabs />
    </div>
  );
}

export function TiledPanes(): ReactNode {
  const columns = useDefaultLayout({ id: "columns", storage, onlySaveAfterUserInteractions: true });
  const details = usePanelRef();
  const [maximized, setMaximized] = useState(false);
  // Each tab opens at the height that suits it, until the user drags the divider.
  const [chosenHeight, setChosenHeight] = useState<number>();
  const tabHeight = useStore((state) => tabs[state.tab].height);
  const height = `${maximized ? 100 : (chosenHeight ?? tabHeight)}%`;
  const [initialHeight] = useState(height);
  useEffect(() => {
    if (details.current && `${details.current.getSize().asPercentage}%` !== height) details.current.resize(height);
  }, [details, height]);

  return (
    <Group
      orientation="vertical"
      className="tiled-panes"
      onLayoutChanged={(layout, { isUserInteraction }) => {
        if (!isUserInteraction) return;
        setMaximized(layout.details === 100);
        if (layout.details < 100) setChosenHeight(layout.details);
      }}
    >
      <Panel id="plans" minSize={140} collapsible inert={maximized}>
        <Group defaultLayout={columns.defaultLayout} onLayoutChanged={columns.onLayoutChanged}>
          <Panel id="editor" defaultSize="32%" minSize={320}>
            <EditorPane />
          </Panel>
          <Separator className="divider" aria-label="Resize the editor" />
          <Panel id="logical" minSize={260}>
            <PlanCard side="logical" />
          </Panel>
          <Separator className="divider" aria-label="Resize the plans" />
          <Panel id="physical" minSize={260}>
            <PlanCard side="physical" />
          </Panel>
        </Group>
      </Panel>
      <Separator className="divider" aria-label="Resize the tabs" />
      <Panel id="details" panelRef={details} defaultSize={initialHeight} minSize={120}>
        <DetailTabs>
          <IconButton
            icon={maximized ? Minimize2 : Maximize2}
            label={maximized ? "Restore the tabs' size" : "Maximize the tabs"}
            onClick={() => setMaximized(!maximized)}
          />
        </DetailTabs>
      </Panel>
    </Group>
  );
}
