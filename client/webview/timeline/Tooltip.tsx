import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Trace } from "../../../toolchain/api";
import { EventCard } from "./EventCard";
import { eventAt, STRIP_HEIGHT, type Layout, type Spot } from "./layout";

const WIDTH = 300;

interface TooltipProps {
  readonly trace: Trace;
  readonly layout: Layout;
  readonly spot: Spot;
  /** Of the pointer; absent where the keyboard chose the event. */
  readonly x?: number;
}

export function Tooltip({ trace, layout, spot, x }: TooltipProps): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // The arrow keys can lead to a row that is scrolled out of a short side bar.
    if (x === undefined) element.current?.scrollIntoView({ block: "nearest" });
  }, [spot, x]);
  const left = Math.max(Math.min(x === undefined ? layout.left : x - 24, layout.width - WIDTH), 0);
  const top = layout.strips[spot.strip]!.top + STRIP_HEIGHT + 6;
  return (
    <div class="tooltip" role="tooltip" ref={element} style={{ left: `${left}px`, top: `${top}px` }}>
      <EventCard trace={trace} event={eventAt(layout, spot)} />
    </div>
  );
}
