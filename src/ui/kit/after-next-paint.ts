export function afterNextPaint(): Promise<void> {
  // A tab in the background paints nothing.
  if (document.hidden) return Promise.resolve();
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}
