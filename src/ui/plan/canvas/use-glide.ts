import { type RefObject, useLayoutEffect, useRef } from "react";

/** The camera's transition in viewer.css takes as long, so that the two move as one. */
const GLIDE: KeyframeAnimationOptions = { duration: 380, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };

/** Beyond this many cards, motion stutters and tells the eye nothing. */
export const MAX_ANIMATED_CARDS = 150;

/** Animates one CSS property of an element from its previous value, and fades a new element in. */
export function useGlide<Target extends Element>(
  property: "transform" | "d",
  value: string,
  enabled: boolean,
): RefObject<Target | null> {
  const element = useRef<Target>(null);
  const previous = useRef<string>(undefined);
  useLayoutEffect(() => {
    const from = previous.current;
    previous.current = value;
    if (!enabled || from === value || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    element.current?.animate(from === undefined ? { opacity: [0, 0, 1] } : { [property]: [from, value] }, GLIDE);
  }, [property, value, enabled]);
  return element;
}
