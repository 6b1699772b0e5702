export const ROW_HEIGHT = 26;

/** Browsers cut taller elements short. Past this, a pixel of the scroll bar stands for several of the rows. */
const MAX_HEIGHT = 8_000_000;
const OVERSCAN = 16;

export interface RowWindow {
  /** Of the element that scrolls. */
  readonly height: number;
  /** The rows to draw are [first, end). */
  readonly first: number;
  readonly end: number;
  /** Where the first of them goes. */
  readonly top: number;
}

export function rowWindow(rowCount: number, scrollTop: number, viewHeight: number): RowWindow {
  const fullHeight = rowCount * ROW_HEIGHT;
  const height = Math.min(fullHeight, MAX_HEIGHT);
  const scrolled = Math.max(0, Math.min(scrollTop, height - viewHeight));
  const position = height === fullHeight ? scrolled : (scrolled / (height - viewHeight)) * (fullHeight - viewHeight);
  const first = Math.max(0, Math.floor(position / ROW_HEIGHT) - OVERSCAN);
  const end = Math.min(rowCount, Math.ceil((position + viewHeight) / ROW_HEIGHT) + OVERSCAN);
  return { height, first, end, top: scrolled + first * ROW_HEIGHT - position };
}
