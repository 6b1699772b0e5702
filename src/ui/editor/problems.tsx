import type { ReactNode } from "react";
import type { Span } from "../../engine/types/errors.ts";
import { Boundary, lazyNamed } from "../kit/boundary.tsx";
import { Button } from "../kit/controls.tsx";
import { Notice } from "../kit/feedback.tsx";
import { useStore } from "../store/store.ts";

const DatasetAdvice = lazyNamed(() => import("../data/dataset-advice.tsx"), "DatasetAdvice");
const TableNotices = lazyNamed(() => import("../data/table-notices.tsx"), "TableNotices");

const MAX_WARNINGS_SHOWN = 50;

function Place({ sql, span }: { sql: string; span?: Span }): ReactNode {
  const revealSpan = useStore((state) => state.revealSpan);
  if (!span) return null;
  return (
    <Button small variant="quiet" onClick={() => revealSpan(span)}>
      Line {sql.slice(0, span.start).split("\n").length}
    </Button>
  );
}

/** Under the text: why it has no plan, or what to know about the plan that it has. */
export function Problems(): ReactNode {
  const planned = useStore((state) => (state.planError ? undefined : state.planned));
  const failure = useStore(
    ({ planError, runError, scenario }) => planError ?? (runError?.scenario === scenario ? runError : undefined),
  );
  const hasEmptyTables = useStore((state) => state.scenario.data.files.some((file) => file.id === undefined));
  // Made-up tables have a notice of their own.
  const warnings = planned?.warnings.filter(({ code }) => code !== "made_up_tables") ?? [];
  const pasted = useStore((state) => state.pasted === state.scenario);
  const isTypo = !pasted && failure?.message.includes("Did you mean");
  const unknownNames = (failure?.kind === "binder" || failure?.kind === "catalog") && !isTypo;
  return (
    <div className="problems" tabIndex={warnings.length > 0 ? 0 : undefined}>
      {failure && (
        <Notice tone="bad" actions={<Place sql={failure.scenario.sql} span={failure.span} />}>
          {failure.message}
        </Notice>
      )}
      <Boundary fallback={false}>
        {(planned?.madeUp || hasEmptyTables) && <TableNotices />}
        {(planned?.madeUp || unknownNames) && <DatasetAdvice />}
      </Boundary>
      {planned &&
        warnings.slice(0, MAX_WARNINGS_SHOWN).map(({ message, span }) => (
          <Notice
            key={`${span?.start} ${message}`}
            tone="warn"
            actions={<Place sql={planned.scenario.sql} span={span} />}
          >
            {message}
          </Notice>
        ))}
    </div>
  );
}
