import type { ReactNode } from "react";
import { mentions } from "../../share/mentions.ts";
import { Button } from "../kit/controls.tsx";
import { Notice } from "../kit/feedback.tsx";
import { useStore } from "../store/store.ts";

const MAX_NAMES = 4;

function list(names: readonly string[]): string {
  const more = names.length - MAX_NAMES;
  return new Intl.ListFormat("en-GB").format(more > 1 ? [...names.slice(0, MAX_NAMES), `${more} more`] : names);
}

/** Says plainly which tables do not hold real rows. */
export function TableNotices(): ReactNode {
  const planned = useStore((state) => (state.planError ? undefined : state.planned));
  const { applySql, setData } = useStore.getState();
  if (!planned) return null;
  const { madeUp, scenario } = planned;
  const named = mentions(scenario.sql);
  const empty = scenario.data.files.filter(({ id, table }) => id === undefined && named(table));
  return (
    <>
      {madeUp?.ddl === "" && (
        <Notice tone="warn">
          <strong>Made-up rows</strong> fill {list(madeUp.names)}.
        </Notice>
      )}
      {madeUp?.ddl && (
        <Notice
          tone="warn"
          actions={
            <Button
              small
              onClick={() =>
                applySql(
                  `${madeUp.ddl}\n\n${useStore.getState().scenario.sql}`,
                  "The tables' definitions are now in the text",
                )
              }
            >
              Edit the DDL
            </Button>
          }
        >
          <strong>Made-up tables and rows.</strong> The columns of {list(madeUp.names)} are guessed from the query.
        </Notice>
      )}
      {empty.length > 0 && (
        <Notice
          tone="warn"
          actions={
            <Button
              small
              title="Forget these tables, and fill invented ones"
              onClick={() => setData({ files: scenario.data.files.filter((file) => !empty.includes(file)) })}
            >
              Make up rows
            </Button>
          }
        >
          <strong>Plans only.</strong> Of {list(empty.map(({ table }) => table))} the columns and row counts are here,
          but not the rows: a link or a catalog never carries a file's contents.
        </Notice>
      )}
    </>
  );
}
