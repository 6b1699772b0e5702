/** Small comforts, such as the theme. A browser may refuse storage, and the page does without them then. */

export function readPreference(name: string): string | null {
  try {
    return localStorage.getItem(`planground.${name}`);
  } catch {
    return null;
  }
}

export function writePreference(name: string, value: string): void {
  try {
    localStorage.setItem(`planground.${name}`, value);
  } catch {
    // It holds for this visit only.
  }
}
