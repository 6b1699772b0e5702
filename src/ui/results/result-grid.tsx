import { useVirtualizer, type VirtualItem } from "@tanstack/react-virtual";
import { type CSSProperties, type ReactNode, useCallback, useRef, useState } from "react";
import { callEngine } from "../../worker/client.ts";
import { PAGE_ROWS, type ResultView, type TextRows } from "../../worker/protocol.ts";
import { Notice } from "../kit/feedback.tsx";
import { formatCount } from "../kit/format.ts";
import { CellText } from "../kit/text-blocks.tsx";
import { useAnswer } from "../kit/use-answer.ts";
import { ROW_HEIGHT, rowWindow } from "./row-window.ts";

const CHARACTER_WIDTH = 7.6;
const CELL_PADDING = 28;
const MAX_CHARACTERS = 60;
const NUMERIC_TYPE = /INT$|INTEGER|DECIMAL|DOUBLE|FLOAT/;

function columnWidth({ columns, firstPage, rowCount }: ResultView, column: number): number {
  const { name, type } = columns[column];
  // Later pages may hold longer values.
  const spare = rowCount > firstPage.length ? 4 : 0;
  const longest = Math.max(...firstPage.map((row) => (row[column]?.length ?? 4) + spare));
  const characters = Math.max(name.length + 1 + type.length * 0.9, Math.min(longest, MAX_CHARACTERS));
  return Math.ceil(characters * CHARACTER_WIDTH) + CELL_PADDING;
}

/** The pages that hold the rows [first, end). Only they are kept, however far the user scrolls. */
function useRows(
  result: ResultView,
  first: number,
  end: number,
): { at(row: number): TextRows[number] | undefined; error?: Error } {
  const from = Math.floor(first / PAGE_ROWS) * PAGE_ROWS;
  const to = Math.ceil(end / PAGE_ROWS) * PAGE_ROWS;
  const ask = useCallback(
    async (signal: AbortSignal) => ({
      from,
      rows: to <= PAGE_ROWS ? result.firstPage : await callEngine("rows", [result.id, from, to], { signal }),
    }),
    [result, from, to],
  );
  const { value, error } = useAnswer(ask);
  return { at: (row) => result.firstPage[row] ?? value?.rows[row - value.from], error };
}

/** Draws only the rows and columns in sight. */
export function ResultGrid({ result }: { result: ResultView }): ReactNode {
  const { columns, rowCount } = result;
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [viewHeight, setViewHeight] = useState(0);
  const gutter = Math.ceil(formatCount(rowCount).length * CHARACTER_WIDTH) + CELL_PADDING;
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    overscan: 4,
    paddingStart: gutter,
    getScrollElement: () => scroller.current,
    estimateSize: (column) => columnWidth(result, column),
  });
  const watchHeight = useCallback((element: HTMLDivElement) => {
    scroller.current = element;
    const observer = new ResizeObserver(() => setViewHeight(element.clientHeight - ROW_HEIGHT));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const { height, first, end, top } = rowWindow(rowCount, scrollTop, viewHeight);
  const rows = useRows(result, first, end);
  const inSight = across.getVirtualItems();
  const place = ({ index, start, size }: VirtualItem): CSSProperties => ({
    left: start,
    width: size,
    textAlign: NUMERIC_TYPE.test(columns[index].type) ? "right" : "left",
  });

  return (
    <div
      ref={watchHeight}
      className="grid"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
      tabIndex={0}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
    >
      <table
        aria-rowcount={rowCount + 1}
        aria-colcount={columns.length + 1}
        style={{ width: across.getTotalSize(), "--row-height": `${ROW_HEIGHT}px` } as CSSProperties}
      >
        <thead>
          <tr aria-rowindex={1}>
            <th scope="col" className="grid-gutter" style={{ width: gutter }}>
              <span className="visually-hidden">Row</span>
            </th>
            {inSight.map((item) => (
              <th key={item.key} scope="col" aria-colindex={item.index + 2} style={place(item)}>
                {columns[item.index].name} <small>{columns[item.index].type}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody style={{ height }}>
          {Array.from({ length: end - first }, (_, i) => first + i).map((row) => (
            // Keyed by place, so that scrolling changes text and makes no elements.
            <tr key={row - first} aria-rowindex={row + 2} style={{ top: top + (row - first) * ROW_HEIGHT }}>
              <th scope="row" className="grid-gutter" style={{ width: gutter }}>
                {formatCount(row + 1)}
              </th>
              {inSight.map((item) => {
                const text = rows.at(row)?.[item.index];
                return (
                  <td key={item.key} title={text ?? undefined} style={place(item)}>
                    {text !== undefined && <CellText text={text} />}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.error && <Notice tone="bad">{rows.error.message}</Notice>}
    </div>
  );
}
