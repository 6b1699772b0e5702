import { memo, type PointerEvent, type ReactNode } from "react";
import { frameColour } from "../scene/colour.ts";
import { type Box, clamp, type Point } from "../scene/geometry.ts";
import type { Scene } from "../scene/layout.ts";

const LARGEST_SIDE = 104;
const SMALLEST_SIDE = 28;

interface MinimapProps {
  readonly scene: Scene;
  readonly sight: Box;
  onPick(point: Point): void;
}

/** For the pointer only: the keyboard moves through the tree itself. */
export function Minimap({ scene, sight, onPick }: MinimapProps): ReactNode {
  const { x, y, width, height } = scene.bounds;
  const scale = LARGEST_SIDE / Math.max(width, height);
  const pick = (event: PointerEvent<SVGSVGElement>): void => {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const map = event.currentTarget.getBoundingClientRect();
    const across = clamp((event.clientX - map.x) / map.width, 0, 1);
    const down = clamp((event.clientY - map.y) / map.height, 0, 1);
    onPick({ x: x + across * width, y: y + down * height });
  };
  return (
    <div className="plan-minimap">
      <svg
        aria-hidden="true"
        width={Math.max(SMALLEST_SIDE, width * scale)}
        height={Math.max(SMALLEST_SIDE, height * scale)}
        viewBox={`${x} ${y} ${width} ${height}`}
        preserveAspectRatio="none"
        onPointerDown={pick}
        onPointerMove={pick}
      >
        <Thumbnail scene={scene} />
        <rect className="sight" {...sight} />
      </svg>
    </div>
  );
}

const boxPath = ({ x, y, width, height }: Box): string => `M${x},${y}h${width}v${height}h${-width}z`;

const Thumbnail = memo(function Thumbnail({ scene }: { scene: Scene }): ReactNode {
  const frames = new Map<string, string>();
  let cards = "";
  for (const card of scene.cards.values()) {
    cards += boxPath(card);
    const colour = frameColour(card.item);
    if (card.frame) frames.set(colour, (frames.get(colour) ?? "") + boxPath(card.frame));
  }
  return (
    <>
      {[...frames].map(([colour, path]) => (
        <path key={colour} className={`frames ${colour}`} d={path} />
      ))}
      <path className="cards" d={cards} />
    </>
  );
});
