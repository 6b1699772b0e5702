import { useCallback } from "react";
import { useShallow } from "zustand/shallow";
import { encodeLink, type Link } from "../../share/link.ts";
import { type Answer, useAnswer } from "../kit/use-answer.ts";
import { currentLink } from "../store/selectors.ts";
import { useStore } from "../store/store.ts";

/** `search` is "?embed" for the compact view. */
export async function permalink(link: Link, search = ""): Promise<string> {
  return location.origin + location.pathname + search + (await encodeLink(link));
}

export function usePermalink(): Answer<string> {
  const link = useStore(useShallow(currentLink));
  return useAnswer(useCallback(() => permalink(link), [link]));
}

export async function copy(what: string, text: string | Promise<string>): Promise<void> {
  const { toast } = useStore.getState();
  try {
    const content = await text;
    if (!navigator.clipboard) throw new Error("the browser allows that only over HTTPS");
    await navigator.clipboard.writeText(content);
    toast(`${what} copied`);
  } catch (error) {
    toast(`${what} not copied: ${(error as Error).message}`);
  }
}

export function copyLink(): Promise<void> {
  return copy("Link", permalink(currentLink(useStore.getState())));
}
