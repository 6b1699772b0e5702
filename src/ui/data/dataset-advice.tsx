import { type ReactNode, useCallback, useEffect } from "react";
import { type Dataset, datasetLabel } from "../../data/datasets.ts";
import { callEngine } from "../../worker/client.ts";
import { Button } from "../kit/controls.tsx";
import { Notice } from "../kit/feedback.tsx";
import { useAnswer } from "../kit/use-answer.ts";
import { useStore } from "../store/store.ts";

/** Trying other datasets takes a few plans, which typing should not wait for. */
const PAUSE_MS = 400;

function switchFor(dataset: Dataset): void {
  const { scenario, setData, toast } = useStore.getState();
  setData({ dataset });
  const text = dataset.name === "none" ? "The sample tables are set aside" : `Data is now ${datasetLabel(dataset)}`;
  toast(`${text}, to fit this query`, {
    label: "Undo",
    applies: (state) => state.scenario.data.dataset === dataset,
    perform: () => setData({ dataset: scenario.data.dataset }),
  });
}

/** A query from elsewhere may name `orders` and mean other orders than the sample's. */
export function DatasetAdvice(): ReactNode {
  const scenario = useStore((state) => state.scenario);
  const pasted = useStore((state) => state.pasted === state.scenario);
  const failed = useStore((state) => state.planError?.scenario === state.scenario);
  const ask = useCallback(
    async (signal: AbortSignal) => {
      if (!pasted) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      return callEngine("betterDataset", [scenario], { signal });
    },
    [scenario, pasted],
  );
  const { value: advice, pending } = useAnswer(ask);
  // Someone who has chosen to have no samples is only offered one.
  const swapsSamples = scenario.data.dataset.name !== "none" && advice?.dataset.name !== "none";
  const automatic = !pending && pasted && (failed || swapsSamples) && advice?.certain ? advice.dataset : undefined;
  useEffect(() => automatic && switchFor(automatic), [automatic]);

  if (!advice || automatic || advice.dataset.name === scenario.data.dataset.name) return null;
  const { dataset } = advice;
  const none = dataset.name === "none";
  return (
    <Notice
      actions={
        <Button small onClick={() => switchFor(dataset)}>
          {none ? "Make them up" : "Use them"}
        </Button>
      }
    >
      {none
        ? "Do you mean your own tables, and not the sample ones?"
        : `These tables are in the sample "${datasetLabel(dataset)}".`}
    </Notice>
  );
}
