import "./results.css";
import type { ReactNode } from "react";
import type { Activity } from "../../worker/protocol.ts";
import { runCommand } from "../app/commands.ts";
import { Boundary, lazyNamed } from "../kit/boundary.tsx";
import { classes } from "../kit/controls.tsx";
import { Badge, Empty, Notice, Spinner } from "../kit/feedback.tsx";
import { formatBytes, formatCount, formatMs, plural } from "../kit/format.ts";
import type { Result } from "../store/run-slice.ts";
import { useStore } from "../store/store.ts";

const ResultGrid = lazyNamed(() => import("./result-grid.tsx"), "ResultGrid");

export function ResultsTab(): ReactNode {
  const status = useStore((state) => state.status);
  const result = useStore((state) => state.result);
  const error = useStore((state) => state.runError);
  const edited = useStore((state) => state.result?.scenario !== state.scenario);
  if (error) {
    return (
      <div className="result-error">
        <Notice tone="bad">{error.message}</Notice>
      </div>
    );
  }
  if (status === "cancelled") {
    return (
      <Empty title="Cancelled">
        <p>Your tables are as they were. Press {runCommand.keys} to run again.</p>
      </Empty>
    );
  }
  return (
    <>
      {status === "running" && <Progress />}
      {result && (
        <div className={classes("result", edited && "outdated")}>
          {result.columns.length > 0 ? (
            <Boundary>
              <ResultGrid key={result.id} result={result} />
            </Boundary>
          ) : (
            <Empty title="The script ran">
              <p>End it with a query to see plans and rows.</p>
            </Empty>
          )}
          <Summary result={result} outdated={edited && status !== "running"} />
        </div>
      )}
    </>
  );
}

function describe(activity: Activity | undefined): string {
  if (!activity) return "Working…";
  if (activity.kind === "loading") return `Loading ${activity.what}…`;
  return `Running for ${formatMs(activity.elapsedMs)}, ${plural(activity.rowsScanned, "row")} scanned`;
}

function Progress(): ReactNode {
  const activity = useStore((state) => state.activity);
  return (
    <div className="empty result-progress after-a-moment">
      {activity?.kind === "loading" ? <progress aria-label="Loading" value={activity.fraction} /> : <Spinner />}
      {describe(activity)}
    </div>
  );
}

function Summary({ result, outdated }: { result: Result; outdated: boolean }): ReactNode {
  const { rowCount, stats, planned } = result;
  return (
    <div className="result-summary">
      <strong>{plural(rowCount, "row")}</strong>
      {planned?.madeUp && <Badge tone="warn">from made-up tables</Badge>}
      <span>planned in {formatMs(stats.planMs)}</span>
      <span>ran in {formatMs(stats.executeMs)}</span>
      <span>{formatCount(stats.rowsScanned)} scanned</span>
      <span>{formatBytes(stats.peakBytes)} of memory</span>
      {outdated && <Badge tone="info">From before your edit. {runCommand.keys} runs it</Badge>}
    </div>
  );
}
