import { coordGreedy, graph, layeringLongestPath, type MutGraphNode, sugiyama } from "d3-dag";
import { curveBumpX, line } from "d3-shape";
import { type ReactNode, useMemo } from "react";
import type { CteView } from "../../engine/explain/views.ts";
import { plural } from "../kit/format.ts";
import { TITLE_FONT } from "../plan/scene/face.ts";
import { fitText } from "../plan/scene/text.ts";
import { cteClass } from "../theme/cte-color.ts";
import { pointsAtCte } from "./cte-focus.ts";
import { type Dependency, dependenciesOf, MAIN_QUERY } from "./dependencies.ts";
import "./cte-graph.css";

const WIDTH = 164;
const HEIGHT = 42;
const MARGIN = 2;
const curve = line().curve(curveBumpX);

type Node = MutGraphNode<CteView | undefined, Dependency>;

/** d3-dag lays out downwards. The drawing swaps x and y, because the tab is wide and low. */
function layOut(ctes: readonly CteView[]): { nodes: Node[]; width: number; height: number } {
  const dag = graph<CteView | undefined, Dependency>();
  const nodes = new Map<number, Node>(ctes.map((cte) => [cte.index, dag.node(cte)]));
  nodes.set(MAIN_QUERY, dag.node(undefined));
  for (const dependency of dependenciesOf(ctes)) {
    const [source, reader] = [nodes.get(dependency.source), nodes.get(dependency.reader)];
    if (source && reader) dag.link(source, reader, dependency);
  }
  const layout = sugiyama().layering(layeringLongestPath().topDown(false)).coord(coordGreedy());
  const { width, height } = layout.nodeSize([HEIGHT, WIDTH]).gap([20, 64])(dag);
  return { nodes: [...nodes.values()], width: height + 2 * MARGIN, height: width + 2 * MARGIN };
}

export function CteGraph({ ctes }: { ctes: readonly CteView[] }): ReactNode {
  const { nodes, width, height } = useMemo(() => layOut(ctes), [ctes]);
  const links = nodes.flatMap((node) => [...node.childLinks()]);
  const nameOf = (node: Node): string => node.data?.name ?? "the main query";
  const spoken = links.map(
    ({ source, target, data }) => `${nameOf(target)} reads ${nameOf(source)} ${plural(data.times, "time")}`,
  );
  return (
    <svg className="cte-graph" role="img" viewBox={`${-MARGIN} ${-MARGIN} ${width} ${height}`} {...{ width, height }}>
      <title>{`CTE dependencies: ${spoken.join("; ")}`}</title>
      {links.map(({ data, points }) => (
        <Link key={`${data.source} ${data.reader}`} dependency={data} points={points} />
      ))}
      {nodes.map(({ data: cte, x, y }) => (
        <g
          key={cte?.index ?? MAIN_QUERY}
          className={cte ? `${cteClass(cte.index)} ${cte.decision}` : "main-query"}
          transform={`translate(${y} ${x})`}
          {...(cte && pointsAtCte(cte))}
        >
          <rect x={-WIDTH / 2} y={-HEIGHT / 2} width={WIDTH} height={HEIGHT} rx={8} />
          <text className="name" y={cte ? -3 : 4}>
            {fitText(cte?.name ?? "Main query", TITLE_FONT, WIDTH - 16)}
          </text>
          {cte && (
            <text y={12}>{cte.decision === "unused" ? "unused" : `${cte.decision}, ${plural(cte.runs, "run")}`}</text>
          )}
        </g>
      ))}
    </svg>
  );
}

function Link({
  dependency,
  points,
}: {
  dependency: Dependency;
  points: readonly (readonly [number, number])[];
}): ReactNode {
  // A link runs level across each layer that it passes, and bends only between them.
  const corners = points
    .flatMap(([down, across]): [number, number][] => [
      [across - WIDTH / 2, down],
      [across + WIDTH / 2, down],
    ])
    .slice(1, -1);
  const [[startX, startY], [nextX, nextY]] = corners;
  const [endX, endY] = corners[corners.length - 1];
  return (
    <g className={`link ${cteClass(dependency.source)}`}>
      <path d={curve(corners) ?? ""} />
      <path d={`M${endX - 6},${endY - 4}l5,4l-5,4`} />
      {dependency.times > 1 && (
        <text x={(startX + nextX) / 2} y={(startY + nextY) / 2 + 4}>
          ×{dependency.times}
        </text>
      )}
    </g>
  );
}
