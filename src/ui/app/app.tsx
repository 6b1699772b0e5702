import "./app.css";
import "./toolbar.css";
import "./panes.css";
import "./small-screens.css";
import { type ReactNode, useSyncExternalStore } from "react";
import { DropTarget } from "../data/drop-target.tsx";
import { useStore } from "../store/store.ts";
import { Banners } from "./banners.tsx";
import { StackedPanes, TiledPanes } from "./panes.tsx";
import { Toast } from "./toast.tsx";
import { EmbedBar, Toolbar } from "./toolbar.tsx";

const narrowScreen = matchMedia("(width < 900px)");

function onScreenChange(notify: () => void): () => void {
  narrowScreen.addEventListener("change", notify);
  return () => narrowScreen.removeEventListener("change", notify);
}

export function App(): ReactNode {
  const narrow = useSyncExternalStore(onScreenChange, () => narrowScreen.matches);
  const embedded = useStore((state) => state.embedded);
  return (
    <div className={embedded ? "app embedded" : "app"}>
      {embedded ? <EmbedBar /> : <Toolbar />}
      <main>
        <Banners />
        {narrow || embedded ? <StackedPanes /> : <TiledPanes />}
        {!embedded && <DropTarget />}
        <Toast />
      </main>
    </div>
  );
}
