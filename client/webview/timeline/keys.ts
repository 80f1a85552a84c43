// What each key does on the timeline.
import type { Layout, Spot } from "./layout";
import { nearestIn } from "./tracks";
import { frame, lengthOf, pan, reveal, zoom, type Span } from "./viewport";

export interface Position {
  readonly view: Span;
  readonly selected?: Spot;
}

export interface Bounds {
  readonly layout: Layout;
  readonly whole: Span;
  /** The view that the timeline opens with. */
  readonly home: Span;
}

const PAN_SHARE = 0.2;

function spanAt({ strips }: Layout, { strip, position }: Spot): Span {
  const { starts, busyBefore } = strips[strip]!.strip;
  return { from: starts[position]!, to: starts[position]! + busyBefore[position + 1]! - busyBefore[position]! };
}

function step({ view, selected }: Position, { layout, whole }: Bounds, across: number, down: number): Position {
  const clamp = (index: number, count: number): number => Math.min(Math.max(index, 0), count - 1);
  const index = selected ? clamp(selected.strip + down, layout.strips.length) : 0;
  const { strip } = layout.strips[index]!;
  let position: number;
  if (!selected) position = nearestIn(strip, view.from).position;
  else if (index === selected.strip) position = clamp(selected.position + across, strip.events.length);
  else position = nearestIn(strip, Math.max(spanAt(layout, selected).from, view.from)).position;
  const next = { strip: index, position };
  return { selected: next, view: reveal(view, spanAt(layout, next), whole) };
}

/** Zooms about the selected event while that is in sight, and else about the middle. */
export function zoomBy({ view, selected }: Position, { layout, whole }: Bounds, factor: number): Position {
  const middle = ({ from, to }: Span): number => (from + to) / 2;
  const wanted = middle(selected ? spanAt(layout, selected) : view);
  return { selected, view: zoom(view, factor, wanted > view.from && wanted < view.to ? wanted : middle(view), whole) };
}

/** Undefined for a key that is not the timeline's. */
export function afterKey(
  event: Pick<KeyboardEvent, "key" | "shiftKey">,
  at: Position,
  bounds: Bounds,
): Position | undefined {
  const { view, selected } = at;
  const panBy = (share: number): Position => ({ selected, view: pan(view, share * lengthOf(view), bounds.whole) });
  switch (event.key) {
    case "ArrowLeft":
      return event.shiftKey ? panBy(-PAN_SHARE) : step(at, bounds, -1, 0);
    case "ArrowRight":
      return event.shiftKey ? panBy(PAN_SHARE) : step(at, bounds, 1, 0);
    case "ArrowUp":
      return step(at, bounds, 0, -1);
    case "ArrowDown":
      return step(at, bounds, 0, 1);
    case "Home":
      return step(at, bounds, -Infinity, 0);
    case "End":
      return step(at, bounds, Infinity, 0);
    case "+":
    case "=":
      return zoomBy(at, bounds, 2);
    case "-":
      return zoomBy(at, bounds, 0.5);
    case "f":
    case "F":
      return selected && { selected, view: frame(spanAt(bounds.layout, selected), 0.5, bounds.whole) };
    case "0":
      return { selected, view: bounds.home };
    case "Escape":
      return selected && { view };
    default:
      return undefined;
  }
}
