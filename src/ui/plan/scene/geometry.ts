export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export type Box = Point & Size;

export const topOf = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y });
export const bottomOf = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height });
export const clamp = (value: number, min: number, max: number): number => Math.min(max, Math.max(min, value));

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function boxBetween(a: Point, b: Point): Box {
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

/** Leaves and arrives vertically. */
export function curvePath(from: Point, to: Point): string {
  const middle = (from.y + to.y) / 2;
  return `M${from.x},${from.y}C${from.x},${middle} ${to.x},${middle} ${to.x},${to.y}`;
}

/** A path and not a rect, so that a change of place and size is one animation. */
export function roundedPath({ x, y, width, height }: Box, top: number, bottom = top): string {
  const [right, low] = [x + width, y + height];
  const corner = (radius: number, toX: number, toY: number): string => `A${radius},${radius} 0 0 1 ${toX},${toY}`;
  return (
    `M${x + top},${y}H${right - top}${corner(top, right, y + top)}V${low - bottom}${corner(bottom, right - bottom, low)}` +
    `H${x + bottom}${corner(bottom, x, low - bottom)}V${y + top}${corner(top, x + top, y)}Z`
  );
}
