import { useLayoutEffect, useRef, useState } from "preact/hooks";

const MARGIN_ROWS = 40;

/**
 * Draws only the rows of a scrolling list that are near the screen, once there are more than
 * `drawAllUpTo`. Shorter lists are drawn whole, so that the browser's own search finds everything.
 */
export function useRows(count: number, rowPx: number, drawAllUpTo: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const windowed = count > drawAllUpTo;
  const top = windowed ? Math.min(topRow, count) : 0;
  const first = Math.max(0, top - MARGIN_ROWS);
  const end = windowed ? Math.min(count, top + Math.ceil(innerHeight / rowPx) + MARGIN_ROWS) : count;

  const onScroll = () => {
    if (windowed) setTopRow(Math.floor((scroller.current?.scrollTop ?? 0) / rowPx));
  };
  useLayoutEffect(onScroll, [windowed]);

  /** Scrolls a row into view, with `context` rows around it if it was not. */
  const reveal = (row: number, context = 0) => {
    const element = scroller.current;
    if (!element) return;
    const y = row * rowPx;
    const below = y + rowPx > element.scrollTop + element.clientHeight;
    if (y >= element.scrollTop && !below) return;
    element.scrollTop = below && context === 0 ? y + 2 * rowPx - element.clientHeight : y - context * rowPx;
    onScroll();
  };

  const style = { "--row": `${rowPx}px`, height: `${count * rowPx}px`, paddingTop: `${first * rowPx}px` };
  return { scroller, first, end, style, onScroll, reveal };
}
