import { ChartNoAxesGantt, FoldVertical, Maximize2, Minimize2, SearchIcon, UnfoldVertical } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useCallback, useMemo, useState } from "react";
import type { Change } from "../../engine/explain/plan-diff.ts";
import type { PlanView, Profile } from "../../engine/explain/views.ts";
import { Boundary, lazyNamed } from "../kit/boundary.tsx";
import { classes, IconButton } from "../kit/controls.tsx";
import { useCamera } from "./canvas/camera.ts";
import { Canvas } from "./canvas/canvas.tsx";
import { cardStates } from "./card-states.ts";
import { ColouringSelect, HeatLegend } from "./colouring.tsx";
import { focusTest, setFocus, useFocus } from "./focus.ts";
import type { Size } from "./scene/geometry.ts";
import { type Item, outlineOf } from "./scene/outline.ts";
import { type Colouring, readerOf } from "./scene/readings.ts";
import { remember } from "./scene/remember.ts";
import { findItems, Search } from "./search.tsx";
import { useSize } from "./use-size.ts";
import { useTree } from "./use-tree.ts";
import "./viewer.css";

const Inspector = lazyNamed(() => import("./details/inspector.tsx"), "Inspector");
const TimelineDrawer = lazyNamed(() => import("./details/timeline.tsx"), "TimelineDrawer");

export interface PlanViewerProps {
  /** The tree's accessible name. */
  readonly label: string;
  readonly heading: ReactNode;
  readonly plan: PlanView;
  readonly profile?: Profile;
  /** Leaves room on the cards for a profile that is yet to come. */
  readonly measured?: boolean;
  /** By node id. The opening view shows them. */
  readonly marks?: ReadonlyMap<number, Change>;
  /** Its spans and CTEs are those of the text in the editor. */
  readonly linked?: boolean;
}

/** These agree with the drawer in viewer.css. */
function besideDrawer({ width, height }: Size): Size {
  return width >= 640 ? { width: width - 340, height } : { width, height: height * 0.5 };
}

export function PlanViewer(props: PlanViewerProps): ReactNode {
  const { label, heading, plan, profile, measured = Boolean(profile), marks, linked = false } = props;
  const [activeKey, setActiveKey] = useState<string>();
  const [drawer, setDrawer] = useState<"inspector" | "timeline">();
  const [search, setSearch] = useState<string>();
  const [colouring, setColouring] = useState<Colouring>("cte");
  const [maximized, setMaximized] = useState(false);

  const [camera, shot] = useCamera();
  const pane = useSize(camera.surface);
  const outline = useMemo(() => outlineOf(plan), [plan]);
  const views = useMemo(() => outline.items.map((item) => item.view), [outline]);
  const wanted = useMemo(() => outline.items.filter((item) => marks?.has(item.view.id)), [outline, marks]);
  const tree = useTree({ outline, measured, wanted, pane, camera });
  const active = useMemo(() => outline.items.find((item) => item.key === activeKey), [outline, activeKey]);
  const found = useMemo(() => findItems(outline.items, search ?? ""), [outline, search]);
  const read = useMemo(() => {
    const readView = readerOf(profile, colouring);
    return remember((item: Item) => readView(item.view));
  }, [profile, colouring]);
  const focus = useFocus((state) => (linked || state.nodes ? state : undefined));
  const states = useMemo(() => {
    const isLit = focus ? focusTest(focus, views) : () => false;
    return cardStates(tree.standIn, { active, found, marks, isLit });
  }, [tree.standIn, active, found, marks, focus, views]);

  const point = useCallback(
    (item: Item | undefined) => setFocus(item && linked ? { spans: item.view.spans } : undefined),
    [linked],
  );
  function goTo(item: Item, covered = Boolean(drawer)): void {
    setActiveKey(item.key);
    tree.reveal(item, pane && covered ? besideDrawer(pane) : pane);
    point(item);
  }
  function inspect(item: Item | undefined): void {
    setDrawer(item && "inspector");
    if (item) goTo(item, true);
    else setActiveKey(undefined);
  }
  function changeSearch(text: string): void {
    setSearch(text);
    const [first] = findItems(outline.items, text);
    if (first) goTo(first);
  }
  function close(setter: (closed: undefined) => void): void {
    setter(undefined);
    camera.surface.current?.focus();
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "/" && event.target === camera.surface.current) setSearch(search ?? "");
    else if (event.key !== "Escape") return;
    else if (search !== undefined) close(setSearch);
    else if (drawer) close(setDrawer);
    else if (maximized) setMaximized(false);
    else return;
    event.preventDefault();
  }

  const fused = !profile || profile.pipelines.some((pipeline) => pipeline.nodes.length > 1);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears keys from the controls inside
    <div className={classes("plan-viewer", maximized && "maximized")} onKeyDown={onKeyDown}>
      <div className="pane-header">
        {search === undefined ? (
          <>
            <div className="plan-heading">{heading}</div>
            {measured && (
              <ColouringSelect value={colouring} timed={profile?.pipelines.length !== 0} onChange={setColouring} />
            )}
            {measured && fused && (
              <IconButton
                icon={ChartNoAxesGantt}
                label="Pipeline timeline"
                aria-pressed={drawer === "timeline"}
                onClick={() => setDrawer(drawer === "timeline" ? undefined : "timeline")}
              />
            )}
            <IconButton icon={SearchIcon} label="Search" onClick={() => setSearch("")} />
          </>
        ) : (
          <Search
            {...{ found, active }}
            text={search}
            onChange={changeSearch}
            onGo={goTo}
            onClose={() => close(setSearch)}
          />
        )}
        <IconButton
          icon={tree.unfolded ? FoldVertical : UnfoldVertical}
          label={tree.unfolded ? "Fold to fit" : "Unfold all"}
          onClick={() => tree.setUnfolded(!tree.unfolded)}
        />
        <IconButton
          icon={maximized ? Minimize2 : Maximize2}
          label={maximized ? "Leave the full window" : "Fill the window"}
          onClick={() => setMaximized(!maximized)}
        />
      </div>
      <div className="plan-body">
        <Canvas
          {...{ label, tree, camera, shot, pane, active, states, read }}
          onHover={point}
          onMove={goTo}
          onInspect={inspect}
        />
        <Boundary fallback={false}>
          {drawer === "inspector" && active && (
            <Inspector view={active.view} profile={profile} linked={linked} onClose={() => close(setDrawer)} />
          )}
          {drawer === "timeline" && <TimelineDrawer plan={plan} profile={profile} onClose={() => close(setDrawer)} />}
        </Boundary>
      </div>
      {colouring !== "cte" && <HeatLegend colouring={colouring} fused={fused} />}
    </div>
  );
}
