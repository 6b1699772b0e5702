import type { Example } from "../../examples/index.ts";
import { computeOnce as firstExample } from "../../examples/sharing.ts";
import { decodeLink, encodeLink, type Link } from "../../share/link.ts";
import { type Draft, listDrafts, saveDraft } from "../../storage/drafts.ts";
import { warmUpEngine } from "../../worker/client.ts";
import { exampleScenario } from "../examples/example-scenario.ts";
import { currentLink } from "../store/selectors.ts";
import { type State, useStore } from "../store/store.ts";
import { holdDraft, writableId } from "./draft-locks.ts";

/** Ties the store to the address bar and to the saved drafts. */

/** Browsers limit how often the address may change, so typing and dragging wait for a pause. */
const PAUSE_MS = 120;

let timer: ReturnType<typeof setTimeout> | undefined;
let writes = 0;
/**
 * The fragment that was last opened or written. Any other is a link that is being opened, and must not be overwritten.
 */
let ownFragment: string | undefined;
/** Something else is shown in place of a link that could not be read. The link stays in the address bar meanwhile. */
let isStandIn = false;

export async function startSession(): Promise<void> {
  warmUpEngine();
  const { embedded, watchFiles, describeOutdatedFiles } = useStore.getState();
  if (!embedded) await watchFiles();
  await openAddress();
  holdDraft(useStore.getState().draftId);
  useStore.subscribe(follow);
  addEventListener("hashchange", openAddress);
  const stop = useStore.subscribe(({ status }) => {
    if (status === "running") return;
    stop();
    describeOutdatedFiles();
  });
}

/** Opens an example or a draft as a new entry of the history, so that Back returns to what was there. */
export function visit(link: Link, draftId?: string, lesson?: Example): void {
  history.pushState({ draftId }, "");
  useStore.getState().open(link, draftId, lesson);
}

function readDrafts(): Draft[] {
  const { embedded, reportProblem } = useStore.getState();
  if (embedded) return [];
  try {
    const { drafts, problems } = listDrafts(localStorage);
    for (const problem of problems) reportProblem(`${problem}. It is left untouched.`);
    return drafts;
  } catch (error) {
    reportProblem(`This browser does not let Planground keep drafts: ${(error as Error).message}`);
    return [];
  }
}

/** After a reload, the lock on the tab's own draft may not have been let go yet. */
function isReload(): boolean {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload" && useStore.getState().status === "idle";
}

async function openAddress(): Promise<void> {
  const { open, status } = useStore.getState();
  const { hash } = location;
  const read = hash ? await decodeLink(hash).catch((error: Error) => error) : undefined;
  const link = read instanceof Error ? undefined : read;
  const drafts = readDrafts();
  // The entry's draft is newer than its link, and may be too large to have one.
  const own = drafts.find(({ id }) => id === history.state?.draftId);
  const draft = own ?? (link || status !== "idle" ? undefined : drafts.at(0));
  const draftId = draft && (own && isReload() ? own.id : await writableId(draft.id));
  if (location.hash !== hash) return openAddress();
  if (draft) open({ ...link, scenario: draft.scenario, pasted: draft.pasted, decisions: undefined }, draftId);
  else if (link) open(link);
  else if (status === "idle") open({ scenario: exampleScenario(firstExample) }, undefined, firstExample);
  if (read instanceof Error) useStore.setState({ linkProblem: `${read.message}. Your own work is unchanged.` });
  isStandIn = read instanceof Error;
  ownFragment = hash;
  return void writeAddress();
}

function follow(state: State, before: State): void {
  const { scenario, draftId, opened, tab, pinned, pasted, step, planned, status } = state;
  if (draftId !== before.draftId) holdDraft(draftId);
  const isEdited = scenario !== before.scenario || pasted !== before.pasted;
  const isChanged = isEdited && !opened;
  if (isChanged || opened !== before.opened) isStandIn = false;
  if (isChanged && draftId && !state.embedded) save(draftId, state);
  const deliberate = tab !== before.tab || pinned !== before.pinned || status !== before.status;
  const gradual = isEdited || step !== before.step || planned !== before.planned;
  if (deliberate) writeAddress();
  else if (gradual) {
    clearTimeout(timer);
    timer = setTimeout(writeAddress, PAUSE_MS);
  }
}

function save(draftId: string, { scenario, pasted, reportProblem }: State): void {
  if (history.state?.draftId !== draftId) history.replaceState({ draftId }, "");
  try {
    saveDraft(localStorage, draftId, scenario, pasted);
  } catch {
    reportProblem("Your latest changes could not be saved as a draft: the browser's storage is full or switched off.");
  }
}

async function writeAddress(): Promise<void> {
  clearTimeout(timer);
  const write = ++writes;
  const state = useStore.getState();
  if (isStandIn) return;
  // Work that is too large for a link must not leave the link of earlier work in the address bar.
  const fragment = await encodeLink(currentLink(state)).catch(() => "");
  if (write !== writes || location.hash !== ownFragment) return;
  history.replaceState({ draftId: useStore.getState().draftId }, "", location.pathname + location.search + fragment);
  ownFragment = fragment;
}
