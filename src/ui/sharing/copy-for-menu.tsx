import "./sharing.css";
import { Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { copyFor, copyTargets } from "../../share/copy-for.ts";
import { Button } from "../kit/controls.tsx";
import { Empty, Notice } from "../kit/feedback.tsx";
import { CodeBlock } from "../kit/text-blocks.tsx";
import { currentPlan } from "../store/selectors.ts";
import { useStore } from "../store/store.ts";
import { copy } from "./permalink.ts";

export function CopyForMenu(): ReactNode {
  const planned = useStore(currentPlan);
  const [name, setName] = useState(planned?.policy);
  if (!planned) return <Empty title="The text needs a plan first" />;
  const target = copyTargets.find((candidate) => candidate.name === name) ?? copyTargets[0];
  const { sql, notes } = copyFor(target.name, planned.scenario.sql, planned.ctes);
  return (
    <div className="stack menu-form">
      <p className="muted">Your own text, with the CTE decisions on screen written in another engine's terms.</p>
      <div className="row">
        <select
          className="field spacer"
          aria-label="Engine"
          value={target.name}
          onChange={(event) => setName(event.target.value)}
        >
          {copyTargets.map((choice) => (
            <option key={choice.name} value={choice.name}>
              {choice.label}
            </option>
          ))}
        </select>
        <Button variant="primary" icon={Copy} onClick={() => copy(`SQL for ${target.label}`, sql)}>
          Copy
        </Button>
      </div>
      {notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      <CodeBlock label={`SQL for ${target.label}`}>{sql}</CodeBlock>
    </div>
  );
}
