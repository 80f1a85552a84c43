// The stretch of time in view, and the ways to move it.
import { formatDuration } from "../../../toolchain/api";

/** In nanoseconds since the process started. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

const SHORTEST_NS = 100;

export function lengthOf({ from, to }: Span): number {
  return to - from;
}

function within(from: number, length: number, whole: Span): Span {
  const kept = Math.min(Math.max(length, SHORTEST_NS), lengthOf(whole));
  const start = Math.min(Math.max(from, whole.from), whole.to - kept);
  return { from: start, to: start + kept };
}

/** The moment `anchor` stays where it is on the screen. A factor above 1 zooms in. */
export function zoom(view: Span, factor: number, anchor: number, whole: Span): Span {
  const length = Math.max(lengthOf(view) / factor, SHORTEST_NS);
  return within(anchor - ((anchor - view.from) / lengthOf(view)) * length, length, whole);
}

export function pan(view: Span, ns: number, whole: Span): Span {
  return within(view.from + ns, lengthOf(view), whole);
}

/** A view of `span` with `margin` of its length to spare on each side. */
export function frame(span: Span, margin: number, whole: Span): Span {
  return within(span.from - lengthOf(span) * margin, lengthOf(span) * (1 + 2 * margin), whole);
}

/** Moves the view only if `span` is out of sight. */
export function reveal(view: Span, span: Span, whole: Span): Span {
  return span.to > view.from && span.from < view.to
    ? view
    : within(span.from - lengthOf(view) / 2, lengthOf(view), whole);
}

export interface Tick {
  readonly ns: number;
  readonly label: string;
}

/** Round moments. The first is named in full and the others by their distance from it, which keeps labels short. */
export function ticksOf(view: Span, most: number): Tick[] {
  const least = lengthOf(view) / most;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= least)!;
  const first = Math.ceil(view.from / step) * step;
  return Array.from({ length: Math.floor((view.to - first) / step) + 1 }, (_, index) => ({
    ns: first + index * step,
    label: index === 0 ? formatMoment(first) : `${first ? "+" : ""}${formatDuration(index * step)}`,
  }));
}

/** In milliseconds, to the nanosecond. */
export function formatMoment(ns: number): string {
  return `${(ns / 1e6).toFixed(6).replace(/\.?0+$/, "")} ms`;
}
