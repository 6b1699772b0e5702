import "./data.css";
import { Check, Database, FileJson, Scaling, Table2, Trash2, Upload } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { datasetChoices, datasetLabel } from "../../data/datasets.ts";
import type { FileTable } from "../../share/scenario.ts";
import type { StoredFile } from "../../share/stored-files.ts";
import { callEngine } from "../../worker/client.ts";
import { Button, IconButton } from "../kit/controls.tsx";
import { formatBytes, plural } from "../kit/format.ts";
import { MenuItem } from "../kit/overlay.tsx";
import { useStore } from "../store/store.ts";
import { pickFiles } from "./drop-target.tsx";

const DATASET_HINTS = {
  shop: "A few customers, orders and products",
  tpch: undefined,
  none: "Only your files, and tables made up from the query",
};

function pickDbtCatalog(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: ".json" });
  input.addEventListener("change", () => input.files?.length && loadDbtCatalog(input.files[0]));
  input.click();
}

async function loadDbtCatalog(file: File): Promise<void> {
  const { scenario, setData, toast } = useStore.getState();
  try {
    const { tables, total } = await callEngine("dbtTables", [file, scenario.sql]);
    const { files } = useStore.getState().scenario.data;
    const isReplaced = (old: FileTable): boolean =>
      tables.some(({ schema, table }) => schema === old.schema && table === old.table);
    setData({ files: [...files.filter((old) => !isReplaced(old)), ...tables] });
    toast(`The query names ${tables.length} of the catalog's ${plural(total, "table")}`);
  } catch (error) {
    toast((error as Error).message);
  }
}

export function DataMenu(): ReactNode {
  const data = useStore((state) => state.scenario.data);
  const storedFiles = useStore((state) => state.storedFiles);
  const { setData, refreshFiles } = useStore.getState();
  const withRows = data.files.filter(({ id }) => id !== undefined);
  // Another tab may have changed them.
  useEffect(() => void refreshFiles(), [refreshFiles]);
  return (
    <>
      <h2 className="menu-heading">Sample tables</h2>
      {datasetChoices.map((dataset) => {
        const label = datasetLabel(dataset);
        const chosen = label === datasetLabel(data.dataset);
        return (
          <MenuItem
            key={label}
            icon={chosen ? Check : Database}
            hint={DATASET_HINTS[dataset.name]}
            aria-current={chosen}
            onClick={() => setData({ dataset })}
          >
            {label}
          </MenuItem>
        );
      })}
      <h2 className="menu-heading">Your files</h2>
      {storedFiles.map((file) => (
        <StoredFileRow key={file.id} file={file} attached={data.files.some(({ id }) => id === file.id)} />
      ))}
      <MenuItem icon={Upload} hint="CSV, TSV, Parquet or JSON; dropping works too" onClick={pickFiles}>
        Import a file…
      </MenuItem>
      <h2 className="menu-heading">What if it were big</h2>
      <MenuItem
        icon={Scaling}
        hint="Plan as if a table had six billion rows"
        onClick={() => useStore.setState({ tablesOpen: true })}
      >
        Set row and distinct counts
      </MenuItem>
      <MenuItem icon={FileJson} hint="Types and row counts of the tables in the query" onClick={pickDbtCatalog}>
        Load dbt's catalog.json…
      </MenuItem>
      {withRows.length < data.files.length && (
        <MenuItem icon={Trash2} hint="They came from a catalog or a link" onClick={() => setData({ files: withRows })}>
          Forget {plural(data.files.length - withRows.length, "table")} without rows
        </MenuItem>
      )}
    </>
  );
}

function StoredFileRow({ file, attached }: { file: StoredFile; attached: boolean }): ReactNode {
  const { attachFile, removeFile, toast } = useStore.getState();
  const { table, fileName, rowCount, bytes } = file;
  return (
    <div className="row stored-file">
      <Table2 className="muted" />
      <span className="menu-text">
        <code>{table}</code>
        <small>
          {fileName} · {plural(rowCount, "row")} · {formatBytes(bytes.size)}
        </small>
      </span>
      {!attached && (
        <Button
          small
          title="This query came from elsewhere, so it was not given your file"
          onClick={() => attachFile(file)}
        >
          Use
        </Button>
      )}
      <IconButton
        icon={Trash2}
        label={`Remove ${table}`}
        onClick={() => removeFile(table).catch((error: Error) => toast(error.message))}
      />
    </div>
  );
}
