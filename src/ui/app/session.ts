import { firstExample } from "../../examples/index.ts";
import { type Draft, listDrafts, saveDraft } from "../../share/drafts.ts";
import { decodeLink, encodeLink, type Link } from "../../share/link.ts";
import { warmUpEngine } from "../../worker/client.ts";
import { exampleScenario } from "../examples/example-scenario.ts";
import { currentLink } from "../store/selectors.ts";
import { type State, useStore } from "../store/store.ts";

/** Ties the store to the address bar and to the saved drafts. */

/** Browsers limit how often the address may change, so typing and dragging wait for a pause. */
const PAUSE_MS = 120;

let timer: ReturnType<typeof setTimeout> | undefined;
let writes = 0;
/** The fragment that was last opened or written. Any other is a link on its way in, and must not be written over. */
let ownFragment: string | undefined;
/** What is shown in place of a link that could not be read. The link stays in the address bar meanwhile. */
let standIn: State["scenario"] | undefined;

export async function startSession(): Promise<void> {
  warmUpEngine();
  const { embedded, refreshFiles } = useStore.getState();
  if (!embedded) await refreshFiles();
  const drafts = embedded ? [] : readDrafts();
  await openAddress(drafts);
  useStore.subscribe(follow);
  addEventListener("hashchange", () => openAddress([]));
}

function readDrafts(): Draft[] {
  const { reportProblem } = useStore.getState();
  try {
    const { drafts, problems } = listDrafts(localStorage);
    for (const problem of problems) reportProblem(`${problem}. It is left untouched.`);
    return drafts;
  } catch (error) {
    reportProblem(`This browser does not let Planground keep drafts: ${(error as Error).message}`);
    return [];
  }
}

/** Only a reload goes on with a draft. A duplicated tab has the same history, but must not write to the same draft. */
function draftBeforeReload(drafts: readonly Draft[]): Draft | undefined {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload" ? drafts.find(({ id }) => id === history.state?.draftId) : undefined;
}

async function openAddress(drafts: readonly Draft[]): Promise<void> {
  const { open, reportProblem, status } = useStore.getState();
  const { hash } = location;
  const own = draftBeforeReload(drafts);
  let link: Link | undefined;
  try {
    if (hash) link = await decodeLink(hash);
  } catch (error) {
    reportProblem(`${(error as Error).message}. Your own work is unchanged.`);
  }
  if (location.hash !== hash) {
    await openAddress([]);
    return;
  }
  if (own) open({ ...link, scenario: own.scenario, decisions: undefined }, own.id);
  else if (link) open(link);
  else if (status === "idle") open({ scenario: drafts[0]?.scenario ?? exampleScenario(firstExample) });
  standIn = hash && !link ? useStore.getState().scenario : undefined;
  ownFragment = hash;
  writeAddress();
}

function follow(state: State, before: State): void {
  const { scenario, draftId, tab, pinned, step, planned, status } = state;
  if (scenario !== before.scenario && draftId && !state.embedded) save(draftId, state);
  const deliberate = tab !== before.tab || pinned !== before.pinned || status !== before.status;
  const gradual = scenario !== before.scenario || step !== before.step || planned !== before.planned;
  if (deliberate) writeAddress();
  else if (gradual) {
    clearTimeout(timer);
    timer = setTimeout(writeAddress, PAUSE_MS);
  }
}

function save(draftId: string, { scenario, reportProblem }: State): void {
  if (history.state?.draftId !== draftId) history.replaceState({ draftId }, "");
  try {
    saveDraft(localStorage, draftId, scenario);
  } catch {
    reportProblem("Your latest changes could not be saved as a draft: the browser's storage is full or switched off.");
  }
}

async function writeAddress(): Promise<void> {
  clearTimeout(timer);
  const write = ++writes;
  const state = useStore.getState();
  if (state.scenario === standIn) return;
  // Work that is too large for a link must not leave the link of earlier work in the address bar.
  const fragment = await encodeLink(currentLink(state)).catch(() => "");
  if (write !== writes || location.hash !== ownFragment) return;
  history.replaceState({ draftId: useStore.getState().draftId }, "", location.pathname + location.search + fragment);
  ownFragment = fragment;
}
