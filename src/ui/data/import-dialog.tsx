import "./data.css";
import { type FormEvent, type ReactNode, useCallback, useState } from "react";
import type { ImportOptions } from "../../data/import-options.ts";
import { randomId } from "../../share/random-id.ts";
import type { StoredFile } from "../../share/stored-files.ts";
import { callEngine } from "../../worker/client.ts";
import type { TextRows } from "../../worker/protocol.ts";
import { KEYWORDS } from "../editor/keywords.ts";
import { Button } from "../kit/controls.tsx";
import { Notice } from "../kit/feedback.tsx";
import { formatBytes, plural } from "../kit/format.ts";
import { Dialog } from "../kit/overlay.tsx";
import { RowsTable } from "../kit/text-blocks.tsx";
import { useAnswer } from "../kit/use-answer.ts";
import { useStore } from "../store/store.ts";

/** A name that needs no quotes. */
function tableNameFor(fileName: string): string {
  const stem = fileName
    .replace(/\.[^.]*$/, "")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "");
  const name = stem.toLowerCase().replace(/\W+/g, "_").replace(/^_|_$/g, "") || "imported";
  return /^\d/.test(name) || KEYWORDS.includes(name.toUpperCase()) ? `t_${name}` : name;
}

export function ImportDialog({ file }: { file: File }): ReactNode {
  const nextIncoming = useStore((state) => state.nextIncoming);
  const [options, setOptions] = useState<ImportOptions>({});
  const [fraction, setFraction] = useState<number>();
  const read = useCallback(
    async (signal: AbortSignal) => {
      const source = { id: randomId(), fileName: file.name, bytes: file, options };
      return { source, preview: await callEngine("previewFile", [source], { signal, onProgress: setFraction }) };
    },
    [file, options],
  );
  const { value, error, pending } = useAnswer(read);

  function content(): ReactNode {
    if (error) return <Notice tone="bad">{error.message}</Notice>;
    if (pending || !value) {
      return (
        <div className="empty">
          <progress aria-label="Reading" value={fraction} />
          Reading {formatBytes(file.size)}…
        </div>
      );
    }
    const { source, preview } = value;
    if ("rows" in preview)
      return (
        <Preview found={{ ...source, columns: [...preview.columns], rowCount: preview.rowCount }} rows={preview.rows} />
      );
    return (
      <>
        <Notice tone="warn">{preview.question}.</Notice>
        <div className="row">
          {preview.choices.map((choice) => (
            <Button key={choice.label} onClick={() => setOptions({ ...options, ...choice.options })}>
              {choice.label}
            </Button>
          ))}
        </div>
      </>
    );
  }

  return (
    <Dialog title={`Import ${file.name}`} onClose={nextIncoming}>
      {content()}
    </Dialog>
  );
}

/** So that Enter imports. */
function takeFocus(input: HTMLInputElement | null): void {
  input?.focus();
}

function Preview({ found, rows }: { found: Omit<StoredFile, "table">; rows: TextRows }): ReactNode {
  const [typed, setTyped] = useState(() => tableNameFor(found.fileName));
  const [saving, setSaving] = useState(false);
  const [problem, setProblem] = useState<string>();
  const table = typed.toLowerCase();
  const replaced = useStore((state) => state.storedFiles.find((stored) => stored.table === table));

  async function keep(event: FormEvent): Promise<void> {
    event.preventDefault();
    const { keepFile, nextIncoming, toast } = useStore.getState();
    setSaving(true);
    try {
      await keepFile({ ...found, table });
      toast(`Imported ${plural(found.rowCount, "row")} as ${table}`);
      // The dialog may have been closed meanwhile, and be showing the next file.
      if (useStore.getState().incoming.at(0)?.file === found.bytes) nextIncoming();
    } catch (error) {
      const { name, message } = error as Error;
      setProblem(`Nothing was imported. ${name === "QuotaExceededError" ? "The browser's storage is full." : message}`);
      setSaving(false);
    }
  }

  return (
    <>
      <RowsTable
        caption={`${plural(found.rowCount, "row")}, ${plural(found.columns.length, "column")}`}
        columns={found.columns}
        rows={rows}
      />
      {replaced && !saving && (
        <Notice tone="warn">
          This replaces the table {table} that was imported from {replaced.fileName}.
        </Notice>
      )}
      {problem && <Notice tone="bad">{problem}</Notice>}
      <form className="row import-form" onSubmit={keep}>
        <label className="row">
          Table name
          <input
            ref={takeFocus}
            className="field mono"
            required
            pattern="[A-Za-z_]\w*"
            title="Letters, digits and underscores"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </label>
        <span className="muted spacer">It stays in this browser.</span>
        <Button variant="primary" type="submit" disabled={saving}>
          Import
        </Button>
      </form>
    </>
  );
}
